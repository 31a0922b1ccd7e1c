"""Builds the wheel with maturin, and puts the `promptc` program into it.

maturin takes an extension or a program, but not both. So Cargo builds the program first, in this
crate's workspace, where the two share the compiled library.
"""

import argparse
import json
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin
from maturin import build_sdist as build_sdist
from maturin import prepare_metadata_for_build_wheel as prepare_metadata_for_build_wheel

Settings = Mapping[str, Any] | None

# maturin looks for this folder by the module's name. What is in its `scripts` goes on the PATH.
WHEEL_DATA = Path("promptc._native.data")


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    if not shutil.which("cargo"):
        raise SystemExit("promptc is built with Rust, and `cargo` is not on the PATH: install Rust")
    return []


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with program_in_wheel(config_settings):
        return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with program_in_wheel(config_settings):
        return str(maturin.build_editable(wheel_directory, config_settings, metadata_directory))


@contextmanager
def program_in_wheel(settings: Settings) -> Iterator[None]:
    program, scripts = build_program(settings), WHEEL_DATA / "scripts"
    scripts.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(program, scripts)
        yield
    finally:
        shutil.rmtree(WHEEL_DATA)


def build_program(settings: Settings) -> str:
    line = ["cargo", "build", "--package=promptc", "--bin=promptc", *cargo_flags(settings)]
    built = subprocess.run(
        [*line, "--message-format=json-render-diagnostics"], stdout=subprocess.PIPE, check=True
    )
    paths = (json.loads(message).get("executable") for message in built.stdout.splitlines())
    return str(next(filter(None, paths)))


def cargo_flags(settings: Settings) -> list[str]:
    """Those of maturin's arguments that decide what Cargo builds, and where."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--manifest-path", default=maturin.get_config().get("manifest-path"))
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    parser.add_argument("--target-dir")
    given, others = parser.parse_known_args(maturin.get_maturin_pep517_args(settings))
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in vars(given).items() if value]
    return flags + [flag for flag in others if flag in ("--locked", "--frozen", "--offline")]
