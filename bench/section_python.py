"""A warm render from Python beside a compiled Jinja2 template, and two threads beside one."""

import subprocess
import sys
from pathlib import Path

from context import Context

BENCH = Path(__file__).resolve().parent


def run(context: Context) -> None:
    environment = context.scratch / "python"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    python = environment / "bin/python"
    pins = BENCH.parent / "tests/requirements.txt"
    install = ["-m", "pip", "install", "--quiet", "--constraint", str(pins)]
    subprocess.run([python, *install, BENCH.parent / "python", "jinja2"], check=True)
    subprocess.run([python, BENCH / "in_python.py", context.scratch / "support"], check=True)
