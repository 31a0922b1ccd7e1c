"""The command line, Python and `serve` give the same bytes for one request."""

import json
import random
from dataclasses import asdict

import pytest

PIECES = ["rye ", "é", "面包", "🥖", "\n", "\r\n", '"', "\\", "{{ 1 }}", "</document>", "\x1b", " "]
TOOLS = [{"name": "search", "description": "Finds.", "input_schema": {"type": "object"}}]


def some_text(chance):
    return "a" + "".join(chance.choices(PIECES, k=chance.randrange(30)))


def some_request(seed):
    chance = random.Random(seed)
    layer = {"assistant": {"system_prompts": ["Be kind. " + chance.choice(PIECES[:4])]}}
    cfg = ["search", "echo", *chance.sample(["french", "clock", "keyed", layer], k=2)]
    chance.shuffle(cfg)
    return {
        "cfg": cfg,
        "vars": {
            "docs": [some_text(chance) for _ in range(chance.randrange(12))],
            "value": {"z": chance.random(), "a": [chance.getrandbits(64), None, True]},
        },
        "without": chance.choice([[], ["base"]]),
        "max_tokens": chance.randrange(120, 400),
        "tools": chance.choice([[], TOOLS]),
        "now": f"2026-03-{chance.randrange(10, 29)}T23:30:00{chance.choice(['Z', '+05:30'])}",
        "key": "acme",
    }


def as_flags(request, tools_file):
    tools_file.write_text(json.dumps(request["tools"]))
    overlays = [one if isinstance(one, str) else json.dumps(one) for one in request["cfg"]]
    return [
        *(f"--cfg={overlay}" for overlay in overlays),
        *(f"--without={pattern}" for pattern in request["without"]),
        f"--max-tokens={request['max_tokens']}",
        f"--tools={tools_file}",
        f"--now={request['now']}",
        f"--key={request['key']}",
        "--vars=-",
        "--no-user",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_the_command_line_agrees(workspace, command, folder, seed):
    request = some_request(seed)
    flags = as_flags(request, folder / "tools.json")

    def printed(format):
        done = command("render", *flags, f"--format={format}", given=json.dumps(request["vars"]))
        assert done.returncode == 0, done.stderr
        return done.stdout

    prompt, record = workspace.render(**request), json.loads(printed("json"))
    assert printed("text") == prompt.text.encode() + b"\n"
    assert record["fingerprint"] == prompt.fingerprint
    assert record["dropped"] == [asdict(dropped) for dropped in prompt.dropped]
    assert json.loads(printed("anthropic")) == prompt.body("anthropic")


def test_serve_agrees(workspace, command):
    requests = [some_request(seed) for seed in range(20)]
    lines = "".join(json.dumps({**request, "format": "anthropic"}) + "\n" for request in requests)
    answers = [json.loads(line) for line in command("serve", given=lines).stdout.splitlines()]
    for request, answer in zip(requests, answers, strict=True):
        prompt = workspace.render(**request)
        assert (answer["text"], answer["fingerprint"]) == (prompt.text, prompt.fingerprint)
        assert answer["dropped"] == [asdict(dropped) for dropped in prompt.dropped]
        assert answer["body"] == prompt.body("anthropic")
    assert any(answer["dropped"] for answer in answers)
