#!/usr/bin/env python3
"""Time a release build of promptc, whole process, side by side with `cat`.

Needs hyperfine and GNU time. `aichat` is compared too if it is on the PATH.
"""

import argparse
import importlib
import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

import workloads
from context import Context

Command = list[str]
ROUNDS = 5
SCALES = (1, 10, 100)


def seconds(commands: list[Command], folder: Path, runs: int, rounds: int = ROUNDS) -> list[float]:
    """Each command's median time. They take turns, so a slow spell hits them all alike."""
    medians: list[list[float]] = []
    with tempfile.NamedTemporaryFile() as export:
        for _ in range(rounds):
            subprocess.run(
                ["hyperfine", "--shell=none", "--ignore-failure", "--output=pipe", f"--runs={runs}",
                 f"--warmup={max(1, runs // 10)}", f"--export-json={export.name}", *map(shlex.join, commands)],
                cwd=folder, check=True, capture_output=True)
            medians.append([result["median"] for result in json.loads(Path(export.name).read_text())["results"]])
    return [median(column) for column in zip(*medians)]


def peak_mb(command: Command, folder: Path) -> float:
    """Also the proof that the command works: hyperfine must ignore `diff`'s exit status."""
    done = subprocess.run(["time", "--format=%M", *command], cwd=folder, stdin=subprocess.DEVNULL,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode > (1 if "diff" in command else 0):
        raise SystemExit(f"{shlex.join(command)} failed:\n{done.stderr}")
    return int(done.stderr.splitlines()[-1]) * 1024 / 1e6


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def table(title: str, *headings: str) -> None:
    print(f"\n{title}\n")
    row(*headings)
    row(*["---"] * len(headings))


def against_cat(promptc: str, folder: Path, persona: str, other: str | None, rival: Command | None) -> None:
    explained = subprocess.run([promptc, "explain", "--cfg", persona, "--format=json"], cwd=folder,
                               check=True, capture_output=True)
    files = list(dict.fromkeys(layer["path"] for layer in json.loads(explained.stdout)["layers"]))
    size = sum((folder / file).stat().st_size for file in files)
    commands = {"cat": ["cat", *files], "render": [promptc, "render", "--cfg", persona]}
    if other:
        commands |= {"diff": [promptc, "diff", persona, other], "check": [promptc, "check"]}
    if rival:
        commands[rival[0]] = rival
    times = dict(zip(commands, seconds(list(commands.values()), folder, runs=200)))
    table(f"{persona}: {len(files)} files, {size / 1000:.0f} KB", "Command", "ms", "× cat", "× render", "Peak MB")
    for name, time in times.items():
        row(name, f"{time * 1000:.2f}", f"{time / times['cat']:.2f}", f"{time / times['render']:.2f}",
            f"{peak_mb(commands[name], folder):.1f}")


def growth(promptc: str, scratch: Path, what: str, make: Callable[[Path, int], None]) -> None:
    commands = [[promptc, *words] for words in
                (["render", "-c", "a"], ["diff", "a", "b"], ["explain", "-c", "a"], ["check"])]
    table(f"More {what}: ms / peak MB", "Scale", "Input MB", *(command[1] for command in commands))
    for scale in SCALES:
        folder = scratch / f"{what}-{scale}"
        make(folder, scale)
        size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file() and file.stem != "b")
        times = seconds(commands, folder, runs=max(3, 30 // scale), rounds=1)
        row(f"{scale}×", f"{size / 1e6:.2f}",
            *(f"{time * 1000:.1f} / {peak_mb(command, folder):.1f}" for command, time in zip(commands, times)))
        shutil.rmtree(folder)


def migration(promptc: str, scratch: Path) -> None:
    table("migrate --write, conversations of 500 KB", "Conversations", "Seconds", "Peak MB")
    for count in (10, 100, 1000):
        folder = scratch / f"conversations-{count}"
        workloads.conversations(folder, count)
        started = os.times().elapsed
        peak = peak_mb([promptc, "migrate", "--write", "."], folder)
        row(f"{count:,}", f"{os.times().elapsed - started:.2f}", f"{peak:.1f}")
        shutil.rmtree(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("promptc", type=Path, help="the release binary")
    parser.add_argument("workspace", type=Path, nargs="?", help="time this workspace too")
    parser.add_argument("personas", nargs="*", help="the one to render, and one to diff it with")
    parser.add_argument("--quick", action="store_true", help="leave out the large inputs")
    given = parser.parse_args()
    promptc = str(given.promptc.resolve())
    for tool in ("hyperfine", "time"):
        if not shutil.which(tool):
            raise SystemExit(f"the benchmark needs `{tool}` on the PATH")

    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        os.environ |= {"PROMPTC_CONFIG_DIR": str(scratch / "none"), "AICHAT_CONFIG_DIR": str(scratch / "aichat")}
        personas = [(scratch / "markdown", "notes")]
        if given.workspace:
            listed = subprocess.run([promptc, "list", "--format=json"], cwd=given.workspace, check=True, capture_output=True)
            found = [one["name"] for one in json.loads(listed.stdout)["overlays"] if one["persona"]]
            persona, other, *_ = [*given.personas, *found, None]
            against_cat(promptc, given.workspace, persona, other, None)
            personas.insert(0, (given.workspace, persona))
        workloads.markdown(scratch / "markdown", scratch / "aichat")
        rival = ["aichat", "--dry-run", "--role", "notes", "hello"] if shutil.which("aichat") else None
        against_cat(promptc, scratch / "markdown", "notes", None, rival)
        for section in sorted(Path(__file__).parent.glob("section_*.py")):
            importlib.import_module(section.stem).run(Context(promptc, scratch, personas, given.quick))
        if not given.quick:
            growth(promptc, scratch, "files", workloads.many_files)
            growth(promptc, scratch, "entries", workloads.many_entries)
            growth(promptc, scratch, "bytes", workloads.many_bytes)
            migration(promptc, scratch)


if __name__ == "__main__":
    main()
