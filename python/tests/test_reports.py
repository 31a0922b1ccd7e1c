import json

import pytest
from conftest import codes, write

import promptc


@pytest.mark.parametrize(
    ("call", "line"),
    [
        (lambda workspace: workspace.list("e"), ["list", "e"]),
        (lambda workspace: workspace.explain("french"), ["explain", "--cfg=french"]),
        (
            lambda workspace: workspace.explain(cfg="keyed", key="acme", tools=None, max_tokens=99),
            ["explain", "--cfg=keyed", "--key=acme", "--max-tokens=99"],
        ),
        (lambda workspace: workspace.diff("french", "echo"), ["diff", "french", "echo"]),
    ],
)
def test_a_report_is_what_the_command_prints(workspace, command, call, line):
    assert call(workspace) == json.loads(command(*line, "--no-user", "--format=json").stdout)


def test_a_report_names_only_what_a_request_may(folder):
    write(folder, {"notes.md": "Our margin is 40%."})
    workspace = promptc.Workspace(folder)
    assert codes(workspace.diff, "french", "notes") == ["unknown-name"]
    assert codes(workspace.diff, [], "./notes.md") == ["unknown-name"]
    assert codes(workspace.explain, pattern="notes") == ["unknown-name"]


def test_a_report_refuses_an_unknown_argument(workspace):
    with pytest.raises(TypeError, match="varz"):
        workspace.explain(varz={})
