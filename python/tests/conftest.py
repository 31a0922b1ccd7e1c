import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

import promptc

REPOSITORY = Path(__file__).resolve().parents[2]

FILES = {
    "promptc.toml": "",
    "personas/default.toml": """
[[assistant.system_prompts]]
id = "base"
cache = true
content = "Be brief."
""",
    "personas/french.md": "Answer in French.\n",
    "personas/echo.toml": """
inputs.value = { type = "data", example = 1 }
assistant.system_prompts = [{ template = true, content = "{{ value | tojson }}" }]
""",
    "personas/clock.toml": """
assistant.system_prompts = [{ template = true, content = "{{ now.iso }} {{ now.zone }}" }]
""",
    "personas/search.toml": """
inputs.docs = { type = "data", per_request = true, example = [] }

[[assistant.system_prompts]]
id = "doc"
for_each = "docs"
drop_order = 1
tag = "document"
template = true
content = "{{ item }}"

[[assistant.system_prompts]]
when = "has_tool('search')"
content = "You can search."
""",
    "personas/examples.toml": """
assistant.system_prompts = [
  { turn = "user", content = "Is it raining?" },
  { turn = "assistant", content = "Yes [1].", cache = true },
]
""",
    "personas/keyed.toml": """
assistant.system_prompts = [{ template = true, content = "For {{ key }}." }]
""",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def commit(folder):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "prompts"]):
        subprocess.run(git + command, cwd=folder, env={"PATH": os.environ["PATH"]}, check=True)


def codes(call, *arguments, **keywords):
    with pytest.raises(promptc.Error) as raised:
        call(*arguments, **keywords)
    return [one.code for one in raised.value.diagnostics if one.severity == "error"]


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "prompts", FILES)
    return tmp_path / "prompts"


@pytest.fixture
def workspace(folder):
    return promptc.Workspace(folder)


@pytest.fixture
def command(folder):
    """Runs the program that the wheel installed."""
    program = Path(sysconfig.get_path("scripts"), "promptc")

    def run(*arguments, given=""):
        line = [program, *arguments]
        return subprocess.run(line, cwd=folder, env={}, input=given.encode(), capture_output=True)

    return run
