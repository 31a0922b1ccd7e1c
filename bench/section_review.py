"""`diff --rev` after one shared file is edited, beside `check`."""

import subprocess
from pathlib import Path

from context import Context
from run import peak_mb, row, seconds, table

# Four languages, three channels and one switch make 24 variants.
BASE = """\
inputs.lang = { choices = ["en", "de", "fr", "nl"], default = "en" }
inputs.channel = { choices = ["chat", "mail", "voice"], default = "chat" }
inputs.formal = { type = "bool", default = false }
vars.shop = "the shop"
assistant.system_prompts = [
  { id = "role", template = true, content = "You work for {{ shop }}. Answer in {{ lang }}." },
  { id = "voice", when = "channel == 'voice'", content = "Speak slowly, and spell out numbers." },
  { id = "formal", when = "formal", content = "Address the customer by their last name." },
]
"""


def rules(topic: str, count: int) -> str:
    return "".join(
        f"- Rule {n} about {topic} says to check the order before answering.\n"
        for n in range(count)
    )


def workspace(folder: Path, personas: int) -> None:
    for name in ("personas", "knowledge"):
        (folder / name).mkdir(parents=True)
    (folder / "promptc.toml").write_text(BASE)
    (folder / "knowledge/refunds.md").write_text(rules("refunds", 30))
    for n in range(personas):
        (folder / f"personas/shop-{n}.toml").write_text(
            f'extends = "../knowledge/refunds.md"\nvars.shop = "shop {n}"\n'
            'assistant.system_prompts = [{ id = "own", content = """\n'
            f'{rules(f"shop {n}", 10)}""" }}]\n'
        )
    author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for arguments in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Add the prompts"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True)
    (folder / "knowledge/refunds.md").write_text(rules("refunds", 31))


def run(context: Context) -> None:
    table(
        "A review of one edit to a shared file, with 24 variants",
        "Personas",
        "`check`, ms",
        "`diff --rev`, ms",
        "Ratio",
        "`diff --rev` a persona, ms",
        "Peak, MB",
    )
    for personas in (50, 200) if context.quick else (50, 200, 800):
        folder = context.scratch / f"review-{personas}"
        workspace(folder, personas)
        commands = [[context.promptc, "check"], [context.promptc, "diff", "--rev", "HEAD"]]
        _, peak = (peak_mb(command, folder) for command in commands)
        check, diff = seconds(commands, folder, runs=2, rounds=3)
        row(
            str(personas),
            f"{check * 1000:.0f}",
            f"{diff * 1000:.0f}",
            f"{diff / check:.2f}",
            f"{diff * 1000 / personas:.2f}",
            f"{peak:.0f}",
        )
