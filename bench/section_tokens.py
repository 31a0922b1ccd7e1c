"""What a token budget costs: a count beside none, and fitting beside one count."""

import json
import subprocess

import workloads
from context import Context
from run import row, seconds, table

DOCUMENTS = """inputs.docs.type = "data"

[[assistant.system_prompts]]
for_each = "docs"
drop_order = 1
tag = "document"
template = true
content = "{{ item }}"
"""


def run(context: Context) -> None:
    table("A budget that needs a count", "Persona", "No budget, ms", "Budget, ms", "×")
    for folder, persona in context.personas:
        render = [context.promptc, "render", "--cfg", persona]
        # A budget of as many tokens as bytes would need no count.
        budget = len(subprocess.check_output(render, cwd=folder)) - 2
        counting = [*render, f"--max-tokens={budget}"]
        subprocess.run(counting, cwd=folder, check=True, capture_output=True)
        plain, counted = seconds([render, counting], folder, runs=50)
        row(persona, f"{plain * 1000:.2f}", f"{counted * 1000:.2f}", f"{counted / plain:.2f}")

    folder = context.scratch / "fitting"
    documents = [workloads.prose(number, 4000) for number in range(50)]
    workloads.write(folder / "promptc.toml", "")
    workloads.write(folder / "personas/a.toml", DOCUMENTS)
    workloads.write(folder / "vars.json", json.dumps({"docs": documents}))
    render = [context.promptc, "render", "--cfg=a", "--vars=vars.json"]
    commands = [[*render, f"--max-tokens={budget}"] for budget in (100_000, 8000)]
    for command, should_drop in zip(commands, (False, True), strict=True):
        done = subprocess.run(
            [*command, "--format=json"], cwd=folder, check=True, capture_output=True
        )
        if bool(json.loads(done.stdout).get("dropped")) != should_drop:
            raise SystemExit("only the smaller budget should drop documents")
    whole, fitted = seconds(commands, folder, runs=50)
    table("Fitting 50 documents", "One count, ms", "Fitting, ms", "×")
    row(f"{whole * 1000:.2f}", f"{fitted * 1000:.2f}", f"{fitted / whole:.2f}")
