"""A warm render from Node beside a compiled dotprompt template."""

import json
import re
import subprocess
from pathlib import Path

from context import Context
from python_workloads import every_workload

PACKAGE = Path(__file__).resolve().parent.parent / "js"

# The workloads' Jinja, in Handlebars. `place` is a helper of bench.mjs.
HANDLEBARS = {
    r"(?s){% if (\w+) == ('\w+') %}(.*?){% endif %}": r"{{#ifEquals \1 \2}}\3{{/ifEquals}}",
    r"{% if (\w+) %}": r"{{#if \1}}",
    r"{% else %}": "{{else}}",
    r"{% endif %}": "{{/if}}",
    r"{% for (\w+) in (\w+) %}": r"{{#each \2 as |\1|}}",
    r"{% endfor %}": "{{/each}}",
    r"{{ loop.index }}": "{{place @index}}",
    r'{% include "parts/(\w+).j2" %}': r"{{> \1}}",
    r"\n\Z": "",
}


def in_handlebars(template: str) -> str:
    for pattern, replacement in HANDLEBARS.items():
        template = re.sub(pattern, replacement, template)
    return template


def write_workloads(path: Path) -> None:
    workloads = [
        {
            "name": one.name,
            "files": one.files,
            "templates": {Path(name).stem: in_handlebars(it) for name, it in one.templates.items()},
            "requests": one.requests,
        }
        for one in every_workload()
    ]
    path.write_text(json.dumps(workloads))


def run(context: Context) -> None:
    if context.quick:
        return
    write_workloads(context.scratch / "workloads.json")
    subprocess.run(["npm", "ci", "--silent"], cwd=PACKAGE, check=True)
    subprocess.run(["npm", "run", "--silent", "build"], cwd=PACKAGE, check=True)
    subprocess.run(["node", PACKAGE / "bench.mjs", context.scratch / "workloads.json"], check=True)
