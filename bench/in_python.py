"""The timing of section_python.py, for a Python that has promptc and Jinja2: in_python.py FOLDER"""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import jinja2
from python_workloads import Values, Workload, every_workload
from run import row, table

import promptc

ROUNDS = 31
PASSES = 10

Render = Callable[[Values], str]


def seconds_each(render: Render, requests: list[Values], threads: int = 1) -> float:
    def repeat(_: int) -> None:
        for values in requests * PASSES:
            render(values)

    with ThreadPoolExecutor(threads) as pool:
        start = time.perf_counter()
        list(pool.map(repeat, range(threads)))
        return (time.perf_counter() - start) / (len(requests) * PASSES * threads)


def in_turns(requests: list[Values], *ways: tuple[Render, int]) -> list[float]:
    """Each way has its number of threads. They take turns, so a slow spell hits them all alike."""
    rounds = [
        [seconds_each(render, requests, threads) for render, threads in ways] for _ in range(ROUNDS)
    ]
    return [median(column) for column in zip(*rounds, strict=True)]


def with_promptc(workload: Workload, folder: Path, max_tokens: int | None = None) -> Render:
    workload.write(folder)
    workspace = promptc.Workspace(folder)
    return lambda values: workspace.render("main", vars=values, max_tokens=max_tokens).text


def with_jinja(workload: Workload) -> Render:
    environment = jinja2.Environment(
        loader=jinja2.DictLoader(workload.templates),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    template = environment.get_template("main.j2")
    return lambda values: template.render(values)


def main(folder: Path) -> None:
    workloads = every_workload()
    table("A warm render from Python", "Prompt", "KB", "promptc, µs", "Jinja2, µs", "× Jinja2")
    for number, workload in enumerate(workloads):
        render, jinja = with_promptc(workload, folder / str(number)), with_jinja(workload)
        if any(render(values) != jinja(values) for values in workload.requests):
            sys.exit(f"The outputs differ: {workload.name}")
        ours, theirs = in_turns(workload.requests, (render, 1), (jinja, 1))
        size = median(len(render(values)) for values in workload.requests) / 1000
        times = f"{ours * 1e6:.1f}", f"{theirs * 1e6:.1f}", f"{ours / theirs:.2f}"
        row(workload.name, f"{size:.1f}", *times)

    # Under the size in bytes, so the tokens must be counted.
    counted = with_promptc(workloads[-1], folder / "counted", max_tokens=8000)
    one, two = in_turns(workloads[-1].requests, (counted, 1), (counted, 2))
    table("Python threads, with a budget", "Threads", "Renders a second", "× one")
    row("1", f"{1 / one:.0f}", "1.00")
    row("2", f"{1 / two:.0f}", f"{one / two:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
