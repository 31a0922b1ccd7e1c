import copy
import pickle
import typing
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from conftest import codes

import promptc

LAYER = {"assistant": {"system_prompts": ["Be kind."]}}


def test_overlays_come_alone_in_a_row_or_in_a_list(workspace):
    assert workspace.render().text == "Be brief."
    assert str(workspace.render("french")) == "Be brief.\n\nAnswer in French."
    for prompt in (
        workspace.render("french", LAYER),
        workspace.render(["french", LAYER]),
        workspace.render(cfg=("french", LAYER)),
        workspace.render("french", cfg=LAYER),
    ):
        assert prompt.text == "Be brief.\n\nAnswer in French.\n\nBe kind."


@pytest.mark.parametrize("name", ["../outside.md", '{"assistant": {}}', "assistant.name=x", "a\0"])
def test_a_string_is_only_a_name(workspace, folder, name):
    (folder.parent / "outside.md").write_text("Secret.")
    assert codes(workspace.render, name) == ["unknown-name"]


def test_an_inline_layer_reads_no_file(workspace):
    layer = {"assistant": {"system_prompts": [{"file": "personas/french.md"}]}}
    assert len(codes(workspace.render, layer)) == 1


def test_without_tools_and_key(workspace):
    for without in ("base", ["base"]):
        assert workspace.render("keyed", without=without, key="acme").text == "For acme."
    tools = [{"name": "search", "description": "Finds.", "input_schema": {"type": "object"}}]
    assert workspace.render("search", vars={"docs": []}, tools=tools).text.endswith("can search.")


def test_the_time_is_the_present_in_utc_unless_given(workspace):
    def seen(now):
        return workspace.render("clock", without="base", now=now).text.split()

    time, zone = seen(None)
    present = datetime.fromisoformat(time.replace("Z", "+00:00"))
    assert abs(datetime.now(timezone.utc) - present) < timedelta(minutes=1)
    assert zone == "UTC"
    assert seen("2026-03-01T09:30:00+01:00")[0] == "2026-03-01T09:30:00+01:00"
    tokyo = datetime(2026, 3, 1, 9, 30, tzinfo=ZoneInfo("Asia/Tokyo"))
    assert seen(tokyo) == ["2026-03-01T09:30:00+09:00", "Asia/Tokyo"]
    for now in (datetime(2026, 3, 1), "soon", 1700000000):
        assert codes(workspace.render, now=now) == ["invalid-time"]


def test_a_budget_drops_and_says_so(workspace):
    whole = workspace.render("search", vars={"docs": ["short"]})
    fitted = workspace.render("search", vars={"docs": ["short", "long " * 99]}, max_tokens=50)
    assert (fitted.text, fitted.fingerprint) == (whole.text, whole.fingerprint)
    assert [dropped.index for dropped in fitted.dropped] == [1]
    assert [warning.severity for warning in fitted.warnings] == ["warning"]
    assert whole.dropped == whole.warnings == []
    assert codes(workspace.render, max_tokens=1) == ["over-budget"]


def test_entries_say_where_they_are_written(workspace):
    base, french = workspace.render("french").entries
    assert (base.id, base.text, base.path) == ("base", "Be brief.", "personas/default.toml")
    assert (len(base.prefix_hash), french.prefix_hash) == (64, None)


def test_turns_are_messages_and_not_text(workspace):
    prompt = workspace.render("examples")
    assert prompt.text == "Be brief."
    assert prompt.messages == [
        {"role": "user", "content": "Is it raining?"},
        {"role": "assistant", "content": "Yes [1]."},
    ]
    assert [entry.turn for entry in prompt.entries] == [None, "user", "assistant"]


def test_a_pickled_prompt_is_whole_without_its_workspace(workspace):
    documents = {"docs": ["short 🥖", "long " * 99]}
    prompt = workspace.render("search", "examples", vars=documents, max_tokens=60)
    again = pickle.loads(pickle.dumps(copy.deepcopy(prompt)))
    for name in ("text", "messages", "tokens", "fingerprint", "dropped", "warnings", "entries"):
        assert getattr(again, name) == getattr(prompt, name) != []
    for format in typing.get_args(promptc.Format):
        assert again.body(format) == prompt.body(format)


def test_an_error_teaches_and_crosses_processes(workspace):
    with pytest.raises(promptc.Error, match=r"(?s)error\[unknown-name\].*french") as raised:
        workspace.render("frenhc")
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == raised.value.diagnostics


def test_a_panic_is_an_error():
    assert codes(promptc._native._panic) == ["internal"]
