"""Renders drawn templates with promptc and with the real Jinja2, and compares the two.

`promptc` must be on the PATH. SEEDS=100-200 tries other seeds, and `-rP` shows what is refused.
"""

import copy
import json
import os
import random
import subprocess
import warnings

import jinja2
import pytest
from expressions import variables
from templates import files

FIRST, LAST = map(int, os.environ.get("SEEDS", "0-4").split("-"))
CASES = 500


def by_jinja2(settings, texts, name, values):
    """The text, or nothing if Jinja2 refuses it or prints an address in memory."""
    loader = jinja2.DictLoader(texts)
    environment = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined, **settings)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            result = environment.get_template(f"{name}.j2").render(copy.deepcopy(values))
    except Exception:
        return None
    return None if " at 0x" in result.lower() else result.strip()


def by_promptc(folder, settings, cases):
    lines = [f"jinja.{name} = {json.dumps(is_on)}\n" for name, is_on in settings.items()]
    (folder / "promptc.toml").write_text("".join(lines))
    requests = ""
    for texts, name, values in cases:
        # A computed include reads all files in and under its folder, so each case has its own.
        for path, text in texts.items():
            file = folder / "personas" / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode())
        requests += json.dumps({"cfg": [f"{name}/{name}"], "vars": values}) + "\n"
    command = ["promptc", "-C", folder, "serve"]
    served = subprocess.run(command, input=requests.encode(), stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in served.stdout.splitlines()]


def compared(seed, folder):
    """A report on each case, under its outcome."""
    draw = random.Random(seed)
    names = ["trim_blocks", "lstrip_blocks"]
    settings = {name: True for bit, name in enumerate(names) if seed >> bit & 1}
    cases = [(files(draw, f"t{at}"), f"t{at}", variables(draw)) for at in range(CASES)]
    outcomes = {"same": [], "both fail": [], "refused": [], "different": []}
    for (texts, name, values), answer in zip(
        cases, by_promptc(folder, settings, cases), strict=True
    ):
        expected, error = by_jinja2(settings, texts, name, values), answer.get("error")
        if error:
            outcome, got = "both fail" if expected is None else "refused", error["message"]
        else:
            outcome, got = "same" if answer["text"] == expected else "different", answer["text"]
        used = {name: value for name, value in values.items() if name in str(texts)}
        report = f"{texts}\n  with {used}\n  Jinja2:  {expected!r}\n  promptc: {got!r}"
        outcomes[outcome].append(report)
    return outcomes


@pytest.mark.parametrize("seed", range(FIRST, LAST))
def test_the_same_bytes_or_an_error(seed, tmp_path):
    outcomes = compared(seed, tmp_path)
    counts = {outcome: len(reports) for outcome, reports in outcomes.items()}
    print(counts, *outcomes["refused"], sep="\n")
    if outcomes["different"]:
        pytest.fail("\n".join(sorted(outcomes["different"], key=len)[:10]), pytrace=False)
    # Neither a promptc that refuses nor templates that are all wrong may pass.
    assert counts["same"] > CASES * 0.6
    assert counts["refused"] < CASES * 0.02
