"""The official SDKs send example turns and documents, and then run a tool loop, against a mock."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer

import anthropic
import openai
import pytest
from conftest import write
from google import genai
from google.genai import types

import promptc

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

CITING = """
inputs.docs = { type = "data", per_request = true, example = [] }

[[assistant.system_prompts]]
for_each = "docs"
tag = "document"
attributes = { index = "{{ loop.index }}", source = "{{ item.url }}" }
template = true
content = "{{ item.text }}"
"""
SYSTEM = 'Be brief.\n\n<document index="1" source="a?b&amp;c">\nIt rains.\n</document>'
OPENING = ["Is it raining?", "Yes [1].", "And in Oslo?"]
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
OSLO = {"city": "Oslo"}


@dataclass
class Document:
    url: str
    text: str


@pytest.fixture
def prompt(folder):
    write(folder, {"personas/citing.toml": CITING})
    documents = [Document("a?b&c", "It rains.")]
    return promptc.Workspace(folder).render("citing", "examples", vars={"docs": documents})


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.heard.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        answer = json.dumps(self.server.answers.pop(0)).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", len(answer))
        self.end_headers()
        self.wfile.write(answer)


@pytest.fixture
def mock(monkeypatch):
    """Gives its `answers` in order, and keeps the bodies that it has `heard`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Model) as server:
        server.heard, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def text_in(content):
    return content if isinstance(content, str) else "\n\n".join(part["text"] for part in content)


def test_anthropic(prompt, mock):
    call = {"type": "tool_use", "id": "t1", "name": "weather", "input": OSLO}
    mock.answers = [
        {"role": "assistant", "content": [call], "stop_reason": "tool_use"},
        {"role": "assistant", "content": [{"type": "text", "text": "Snow."}]},
    ]
    client = anthropic.Anthropic(base_url=mock.url, api_key="none")
    messages = [{"role": "user", "content": "And in Oslo?"}]
    request = {"model": "m", "max_tokens": 9, "messages": messages, "system": anthropic.omit}
    request["tools"] = [{"name": "weather", "input_schema": SCHEMA}]
    while (reply := client.messages.create(**prompt.body("anthropic", request))).stop_reason:
        result = {"type": "tool_result", "tool_use_id": reply.content[0].id, "content": "snow"}
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": [result]})

    first, second = mock.heard
    assert text_in(first["system"]) == SYSTEM and second["system"] == first["system"]
    assert [text_in(message["content"]) for message in first["messages"]] == OPENING
    assert second["messages"][:3] == first["messages"]
    assert [message["content"] for message in second["messages"][3:]] == [[call], [result]]


@pytest.mark.parametrize("format", ["openai", "openai-compatible"])
def test_openai_chat(prompt, mock, format):
    function = {"name": "weather", "arguments": json.dumps(OSLO)}
    call = {"id": "t1", "type": "function", "function": function}
    calling = {"role": "assistant", "tool_calls": [call]}
    done = {"role": "assistant", "content": "Snow."}
    mock.answers = [{"choices": [{"message": message}]} for message in (calling, done)]
    create = openai.OpenAI(base_url=mock.url, api_key="none").chat.completions.create
    messages = [{"role": "user", "content": "And in Oslo?"}]
    request = {"model": "m", "messages": messages, "seed": openai.NOT_GIVEN}
    request["tools"] = [{"type": "function", "function": {"name": "weather", "parameters": SCHEMA}}]
    while (reply := create(**prompt.body(format, request)).choices[0].message).tool_calls:
        result = {"role": "tool", "tool_call_id": reply.tool_calls[0].id, "content": "snow"}
        messages += [reply, result]

    first, second = mock.heard
    assert [text_in(message["content"]) for message in first["messages"]] == [SYSTEM, *OPENING]
    assert second["messages"] == [*first["messages"], calling, result]


def test_openai_responses(prompt, mock):
    call = {"type": "function_call", "call_id": "t1", "name": "weather", "arguments": "{}"}
    mock.answers = [{"output": [call]}, {"output": []}]
    create = openai.OpenAI(base_url=mock.url, api_key="none").responses.create
    items = [{"role": "user", "content": "And in Oslo?"}]
    request = {"model": "m", "input": items, "instructions": openai.omit}
    request["tools"] = [{"type": "function", "name": "weather", "parameters": SCHEMA}]
    while output := create(**prompt.body("openai-responses", request)).output:
        result = {"type": "function_call_output", "call_id": output[0].call_id, "output": "snow"}
        items += [*output, result]

    first, second = mock.heard
    assert first["instructions"] == second["instructions"] == SYSTEM
    assert [item["content"] for item in first["input"]] == OPENING
    assert second["input"] == [*first["input"], call, result]


def weather(city: str) -> str:
    """Tells the weather."""
    return f"snow in {city}"


@pytest.mark.parametrize("own", [None, "Own.", types.Content(parts=[types.Part(text="Own.")])])
@pytest.mark.parametrize("settings", [dict, types.GenerateContentConfig])
@pytest.mark.parametrize("loops_by_hand", [True, False])
def test_google(prompt, mock, own, settings, loops_by_hand):
    calling = {"role": "model", "parts": [{"functionCall": {"name": "weather", "args": OSLO}}]}
    done = {"role": "model", "parts": [{"text": "Snow."}]}
    mock.answers = [{"candidates": [{"content": content}]} for content in (calling, done)]
    client = genai.Client(vertexai=False, api_key="none", http_options={"base_url": mock.url})
    config = settings(
        system_instruction=own,
        tools=[weather],
        automatic_function_calling={"disable": loops_by_hand},
    )
    contents = ["And in Oslo?", types.Part.from_bytes(data=b"\x89PNG", mime_type="image/png")]
    request = {"model": "m", "contents": contents, "config": config}
    while (
        reply := client.models.generate_content(**prompt.body("gemini", request))
    ).function_calls:
        result = {"result": weather(**reply.function_calls[0].args)}
        answer = types.Part.from_function_response(name="weather", response=result)
        contents += [reply.candidates[0].content, types.Content(role="user", parts=[answer])]

    first, second = mock.heard
    assert dict(config)["system_instruction"] is own
    assert text_in(first["systemInstruction"]["parts"]) == SYSTEM + ("\n\nOwn." if own else "")
    assert second["systemInstruction"] == first["systemInstruction"]
    assert [content["parts"][0]["text"] for content in first["contents"]] == OPENING
    assert first["contents"][2]["parts"][1]["inlineData"]["data"] == "iVBORw=="
    *earlier, last = second["contents"]
    assert earlier == [*first["contents"], calling]
    assert last["parts"][0]["functionResponse"]["response"] == {"result": "snow in Oslo"}
