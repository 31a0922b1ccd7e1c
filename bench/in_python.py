"""The timing of section_python.py, for a Python that has promptc and Jinja2: in_python.py FOLDER"""

import json
import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import jinja2
from run import row, table

import promptc

ROUNDS = 15
WORDS = "the an order refund parcel customer within days must never ask for their number".split()
TEMPLATE = """\
{% for doc in docs %}
<document id="{{ doc.id }}" title="{{ doc.title }}">
{{ doc.text }}
</document>
{% endfor %}
The customer is {{ customer }}."""


def prose(chance: random.Random, sentences: int) -> str:
    return " ".join(" ".join(chance.choices(WORDS, k=12)) + "." for _ in range(sentences))


def seconds_each(work: Callable[[], object], calls: int, threads: int = 1) -> float:
    def repeat(_: int) -> None:
        for _ in range(calls):
            work()

    with ThreadPoolExecutor(threads) as pool:
        start = time.perf_counter()
        list(pool.map(repeat, range(threads)))
        return (time.perf_counter() - start) / (calls * threads)


def in_turns(*timings: Callable[[], float]) -> list[float]:
    """They take turns, so a slow spell hits them all alike."""
    rounds = [[timing() for timing in timings] for _ in range(ROUNDS)]
    return [median(column) for column in zip(*rounds, strict=True)]


def main(folder: Path) -> None:
    chance = random.Random(1)
    fixed = [prose(chance, 5) for _ in range(12)]
    entries: list[object] = [{"id": f"rule{at}", "content": text} for at, text in enumerate(fixed)]
    persona = {
        "inputs": {"docs": {"type": "data"}, "customer": {"type": "string"}},
        "assistant": {"system_prompts": [*entries, {"template": True, "content": TEMPLATE}]},
    }
    (folder / "personas").mkdir(parents=True, exist_ok=True)
    (folder / "personas/support.json").write_text(json.dumps(persona))
    docs = [{"id": at, "title": f"Page {at}", "text": prose(chance, 12)} for at in range(8)]
    values = {"docs": docs, "customer": "Ada"}
    workspace = promptc.Workspace(folder)
    template = jinja2.Environment(trim_blocks=True).from_string("\n\n".join([*fixed, TEMPLATE]))

    def render() -> str:
        return workspace.render("support", vars=values).text

    def counted() -> str:
        # Under the size in bytes, so the tokens must be counted.
        return workspace.render("support", vars=values, max_tokens=4000).text

    def jinja() -> str:
        return template.render(values)

    if not render() == counted() == jinja():
        sys.exit("The outputs differ.")

    ours, theirs = in_turns(lambda: seconds_each(render, 1000), lambda: seconds_each(jinja, 1000))
    table(f"A warm render from Python: {len(render()) / 1000:.0f} KB", "Way", "µs", "× Jinja2")
    row("promptc", f"{ours * 1e6:.1f}", f"{ours / theirs:.2f}")
    row("Jinja2", f"{theirs * 1e6:.1f}", "1.00")

    one, two = in_turns(lambda: seconds_each(counted, 300), lambda: seconds_each(counted, 300, 2))
    table("Python threads, with a budget", "Threads", "Renders a second", "× one")
    row("1", f"{1 / one:.0f}", "1.00")
    row("2", f"{1 / two:.0f}", f"{one / two:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
