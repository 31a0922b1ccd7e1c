"""Serves one turn in process and logs it, or replays a turn from its log.

python turn.py serve bakery "When is the rye loaf baked?" 2> turn.log
python turn.py replay < turn.log
"""

import json
import re
import subprocess
import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

import promptc

HERE = Path(__file__).resolve().parent
BUDGET = 880

# These are found once, when the application starts.
WORKSPACE = promptc.Workspace(HERE)
REVISION = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=HERE, text=True).strip()
MEMBERS = {file.parent.name: file.parent for file in HERE.glob("members/*/vars.json")}


def read(member: str, name: str) -> str:
    """Stands in for the application's database."""
    return (MEMBERS[member] / name).read_text(encoding="utf-8")


def retrieve(member: str, question: str) -> list[str]:
    """Stands in for a search: the passages that share the most words with the question first."""
    passages: list[str] = json.loads(read(member, "passages.json"))
    asked = set(re.findall(r"\w+", question.lower()))
    return sorted(passages, key=lambda text: -len(asked & set(re.findall(r"\w+", text.lower()))))


def serve(member: str, question: str, visitor_time: datetime) -> dict[str, Any]:
    """The body to send: `client.messages.create(model=…, **serve(…))`."""
    request: dict[str, Any] = {
        # One name picks both the generated layer and the data, so they belong to the same member.
        "key": member,
        "vars": {**json.loads(read(member, "vars.json")), "passages": retrieve(member, question)},
        "max_tokens": BUDGET,
        # A replay needs the time too, so it is part of the request.
        "now": visitor_time.isoformat(),
    }
    prompt = WORKSPACE.render(**request)
    record = {
        "revision": REVISION,
        "fingerprint": prompt.fingerprint,
        "dropped": [asdict(dropped) for dropped in prompt.dropped],
        "request": request,
    }
    print(json.dumps(record), file=sys.stderr)
    messages = [{"role": "user", "content": question}]
    return prompt.body("anthropic", {"max_tokens": 1024, "messages": messages})


def replay(record: dict[str, Any]) -> str:
    """The prompt that was sent, whatever has become of the files since."""
    prompt = promptc.Workspace(HERE, rev=record["revision"]).render(**record["request"])
    if prompt.fingerprint != record["fingerprint"]:
        sys.exit("That turn was served from files that differ from its revision.")
    return prompt.text


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["serve", member, question] if member in MEMBERS:
            print(json.dumps(serve(member, question, datetime.now().astimezone()), indent=2))
        case ["serve", member, _]:
            sys.exit(f"No member is named {member!r}. Choose from: {', '.join(sorted(MEMBERS))}.")
        case ["replay"]:
            print(replay(json.load(sys.stdin)))
        case _:
            sys.exit(__doc__)
