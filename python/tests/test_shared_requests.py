"""The requests on which every binding must agree with the program."""

import json
import re

import pytest
from conftest import REPOSITORY, write

import promptc

SHARED = json.loads((REPOSITORY / "tests/requests.json").read_text(encoding="utf-8"))


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, SHARED["files"])
    return tmp_path


def from_python(diagnostics, severity):
    found = [one for one in diagnostics if one.severity == severity]
    return [
        (one.code, one.message, one.help, in_file(one.location and vars(one.location)))
        for one in found
    ]


def from_program(found):
    return [(one["code"], one["message"], one["help"], in_file(one["source"])) for one in found]


def in_file(place):
    return place if place and place["path"] in SHARED["files"] else None


@pytest.mark.parametrize("name", SHARED["requests"])
def test_a_request_gives_what_the_program_gives(workspace, command, name):
    request = SHARED["requests"][name]
    answer = json.loads(command("serve", given=json.dumps(request) + "\n").stdout)
    if "errors" in answer:
        with pytest.raises(promptc.Error) as raised:
            workspace.render(**request)
        assert from_python(raised.value.diagnostics, "error") == from_program(answer["errors"])
        assert not re.search(r"--[a-z]|private words", str(raised.value))
    else:
        prompt = workspace.render(**request)
        assert (prompt.text, prompt.fingerprint) == (answer["text"], answer["fingerprint"])
        assert prompt.messages == answer.get("messages", [])
        assert from_python(prompt.warnings, "warning") == from_program(answer["warnings"])
