"""`body` gives what the program gives, and leaves the caller's own objects as they are."""

import copy
import json
import typing
import warnings
from collections import UserDict

import pytest
from conftest import codes

import promptc

FORMATS = typing.get_args(promptc.Format)


def chat(*said):
    return [{"role": role, "content": text} for role, text in said]


HISTORY = [("user", "é" * 500), ("assistant", "b"), ("user", "c"), ("assistant", "d")] * 3
CHAT = chat(*HISTORY)
MIXED = chat(("system", "First."), *HISTORY, ("developer", "Late."), ("user", "Is it raining?"))
BLOCKS = [{"role": role, "content": [{"text": text}]} for role, text in HISTORY]
CONTENTS = [{"role": "user", "parts": [{"text": text}]} for _, text in HISTORY]
IMAGE = {"inline_data": {"mime_type": "image/png", "data": "AAAA" * 500}}
REQUESTS = [
    *((format, {}) for format in FORMATS),
    ("anthropic", {"temperature": 0.9121047622937451, "system": "Own.", "messages": CHAT}),
    ("anthropic", {"system": [{"type": "text", "text": "Own."}], "messages": []}),
    ("anthropic", {"messages": chat(("user", "Is it raining?"))}),
    ("openai", {"messages": MIXED, "prompt_cache_options": {}}),
    ("openai-compatible", {"messages": MIXED}),
    ("openai-responses", {"input": "Hello", "instructions": "Own."}),
    ("openai-responses", {"input": MIXED}),
    ("ollama", {"messages": MIXED}),
    ("bedrock", {"messages": BLOCKS, "system": [{"text": "Own."}]}),
    ("gemini", {"contents": CONTENTS, "systemInstruction": {"parts": [{"text": "Own."}]}}),
    ("gemini", {"model": "m", "contents": "Hello"}),
    ("gemini", {"model": "m", "contents": CONTENTS[0], "config": None}),
    ("gemini", {"contents": ["a" * 500, IMAGE] * 4, "config": {"system_instruction": "Own."}}),
]


@pytest.mark.parametrize("cfg", ["french", "examples"])
@pytest.mark.parametrize(("format", "request_"), REQUESTS)
def test_a_body_is_the_one_that_the_program_writes(workspace, command, cfg, format, request_):
    line = json.dumps({"cfg": cfg, "format": format, "request": request_}) + "\n"
    expected = json.loads(command("serve", given=line).stdout)["body"]
    prompt, before = workspace.render(cfg), copy.deepcopy(request_)
    body = prompt.body(format, request_)
    assert (body, request_) == (expected, before)
    assert prompt.body(format, body) == body


@pytest.mark.parametrize("format", ["anthropic", "openai", "openai-compatible", "ollama"])
def test_the_callers_objects_pass_through(workspace, format):
    messages = (object(), {"role": "user", "content": [object(), "\ud800"]}, *CHAT, object())
    request = {"messages": messages, "timeout": object(), "seed": 2**70}
    body = workspace.render("examples").body(format, request)
    assert list(map(id, body["messages"][-len(messages) :])) == list(map(id, messages))
    assert body["timeout"] is request["timeout"] and body["seed"] is request["seed"]


@pytest.mark.parametrize("format", ["anthropic", "openai", "ollama"])
def test_a_long_history_is_not_read(workspace, format):
    read = set()

    class Watched(UserDict):
        def __getitem__(self, key):
            read.add(id(self))
            return self.data[key]

    messages = [Watched(message) for message in CHAT * 100]
    body = workspace.render("examples").body(format, {"messages": messages})
    assert (len(read), body["messages"][-1] is messages[-1]) == (4, True)


def test_a_request_that_cannot_take_the_prompt_is_refused(workspace):
    body = workspace.render().body
    assert codes(body, "anthropic", {"contents": []}) == ["wrong-api"]
    assert codes(body, "anthropic", []) == ["invalid-value"]
    assert codes(body, "openai", {"messages": iter(CHAT)}) == ["invalid-value"]
    assert codes(body, "gemini", {"config": object()}) == ["invalid-value"]


def test_a_warning_points_at_the_caller(workspace):
    request = {"messages": [{"role": "system", "name": "n", "content": "x"}]}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        workspace.render().body("openai-compatible", request)
    [warning] = caught
    assert (warning.category, warning.filename) == (UserWarning, __file__)
    assert "ignored-key" in str(warning.message) and "--" not in str(warning.message)
