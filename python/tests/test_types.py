"""The stubs catch a user's slips."""

import re
import typing

import pytest
from mypy import api

import promptc

PROGRAM = """\
import dataclasses, promptc
@dataclasses.dataclass
class Order:
    total: int
workspace = promptc.Workspace(".")
prompt = workspace.render("a", vars=Order(1))
question: str = prompt.messages[0]["content"]
prompt.body("openai-responses", {"input": object()})
workspace.explain("a", max_tokens=9)
prompt.body("antropic")  # wrong
workspace.explain("a", max_token=9)  # wrong
"""


def test_mypy_finds_the_wrong_lines_and_no_others(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said, _, _ = api.run(["--strict", "-c", PROGRAM])
    assert re.findall(r"<string>:(\d+): error", said) == ["10", "11"], said


def test_the_type_names_every_format(workspace):
    with pytest.raises(promptc.Error) as raised:
        workspace.render().body("antropic")
    known = re.findall(r"`(.*?)`", raised.value.diagnostics[0].help)
    assert known == list(typing.get_args(promptc.Format))
