"""A request to `serve` costs at most a tenth of a new process, and its memory stays flat."""

import json
import subprocess
import time

from context import Context
from run import row, seconds, table


def different(n: int) -> object:
    layer = {"assistant": {"system_prompts": [{"template": True, "content": f"{{{{ {n} }}}}"}]}}
    return [{"cfg": [f"name-{n}"]}, {"key": f"key-{n}"}, {"vars": {"who": n}}, {"cfg": [layer]}][
        n % 4
    ]


def run(context: Context) -> None:
    folder = context.scratch / "serve"
    folder.mkdir()
    (folder / "promptc.toml").write_text(
        "vars.who = 0\n"
        'assistant.system_prompts = [{ template = true, content = "Hello {{ who }}." }]\n'
    )
    with subprocess.Popen(
        [context.promptc, "serve"],
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        bufsize=1,
    ) as server:

        def ask(request: object) -> None:
            assert server.stdin and server.stdout
            server.stdin.write(json.dumps(request) + "\n")
            assert server.stdout.readline()

        start = time.perf_counter()
        for _ in range(2000):
            ask({})
        served = (time.perf_counter() - start) / 2000

        table("The memory of `serve`", "Different requests", "MB")
        total = 40_000 if context.quick else 1_000_000
        for n in range(1, total + 1):
            ask(different(n))
            if n % (total // 5) == 0:
                resident = subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)])
                row(f"{n:,}", f"{int(resident) / 1024:.0f}")
    [process] = seconds([[context.promptc, "render", "--format", "json"]], folder, runs=50)
    table("A request to `serve`, beside a new process", "ms", "× process")
    row(f"{served * 1000:.3f}", f"{served / process:.3f}")
