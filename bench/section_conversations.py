"""How `apply`, `history` and wildcard removals grow at ten times the size."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from context import Context
from run import row, table

Workload = Callable[[Path, int], list[str]]


def write(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def entry(number: int) -> dict[str, str]:
    return {"id": f"rule-{number}-of-many", "content": f"Rule {number} says to be brief."}


def switches(folder: Path, count: int) -> None:
    """Each adds an entry and patches the first."""
    write(folder / "chat/base_config.json", {"assistant": {"system_prompts": [entry(0)]}})
    steps = [[entry(n), {**entry(0), "content": f"Version {n}."}] for n in range(1, count)]
    write(
        folder / "chat/events.json",
        [
            {"type": "config_delta", "delta": {"assistant": {"system_prompts": step}}}
            for step in steps
        ],
    )


def history(folder: Path, count: int) -> list[str]:
    switches(folder, count)
    return ["history", "--conversation", "chat"]


def apply(folder: Path, count: int) -> list[str]:
    """As many joined lines as the conversation has plain texts."""
    stored = [
        {"id": f"text.{n}", "content": f"Stored text {n}, which is the longer."}
        for n in range(count)
    ]
    write(folder / "chat/base_config.json", {"assistant": {"system_prompts": stored}})
    lines = [f"New line {n}." for n in range(count)]
    write(
        folder / "more.json",
        {"assistant": {"system_prompts": {"separator": "line", "value": lines}}},
    )
    return ["apply", "--conversation", "chat", "--cfg", "more.json"]


def apply_late(folder: Path, count: int) -> list[str]:
    switches(folder, count)
    return ["apply", "--conversation", "chat", "--cfg", "assistant.system_prompts+=One more."]


def remove(folder: Path, count: int) -> list[str]:
    write(folder / "all.json", {"assistant": {"system_prompts": [entry(n) for n in range(count)]}})
    write(folder / "less.json", {"assistant": {"remove": [f"*-{n}-*" for n in range(0, count, 2)]}})
    return ["render", "--cfg", "all.json", "--cfg", "less.json"]


WORKLOADS: dict[str, Workload] = {
    "`history`, of N switches": history,
    "`apply`, of N entries on N": apply,
    "`apply`, after N switches": apply_late,
    "N / 2 wildcards on N entries": remove,
}


def time_of(context: Context, workload: Workload, count: int) -> float:
    folder = context.scratch / f"conversations-{workload.__name__}-{count}"
    command = [context.promptc, *workload(folder, count)]
    (folder / "promptc.toml").touch()
    times = []
    for _ in range(5):
        # `apply` changes its input, so each run starts from the same files.
        shutil.rmtree(folder / "chat", ignore_errors=True)
        workload(folder, count)
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return median(times)


def run(context: Context) -> None:
    small = 200 if context.quick else 2000
    table(
        "Conversations and wildcards",
        "Work",
        f"N = {small:,}, ms",
        f"N = {small * 10:,}, ms",
        "Ratio",
    )
    for name, workload in WORKLOADS.items():
        before, after = (time_of(context, workload, count) for count in (small, small * 10))
        row(name, f"{before * 1000:.1f}", f"{after * 1000:.1f}", f"{after / before:.1f}")
