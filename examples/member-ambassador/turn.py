"""Serves one turn in process and logs it, or replays a turn from its log.

python turn.py serve "When is the rye loaf baked?" 2> turn.log
python turn.py replay < turn.log
"""

import json
import re
import subprocess
import sys
from dataclasses import asdict
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

import promptc

HERE = Path(__file__).resolve().parent
BUDGET = 540

# Both are found once, when the application starts.
WORKSPACE = promptc.Workspace(HERE)
REVISION = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=HERE, text=True).strip()


def retrieve(question: str) -> list[str]:
    """Stands in for a search: the passages that share the most words with the question first."""
    passages: list[str] = json.loads((HERE / "data/passages.json").read_text(encoding="utf-8"))
    asked = set(re.findall(r"\w+", question.lower()))
    return sorted(passages, key=lambda text: -len(asked & set(re.findall(r"\w+", text.lower()))))


def serve(question: str) -> dict[str, Any]:
    """The body to send: `client.messages.create(model=…, **serve(question))`."""
    request: dict[str, Any] = {
        "vars": {"passages": retrieve(question)},
        "max_tokens": BUDGET,
        # A replay needs the time too, so it is part of the request.
        "now": datetime.now(timezone.utc).isoformat(),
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
        case ["serve", question]:
            print(json.dumps(serve(question), indent=2))
        case ["replay"]:
            print(replay(json.load(sys.stdin)))
        case _:
            sys.exit(__doc__)
