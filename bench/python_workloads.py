"""Prompts that promptc and Jinja2 both render, to the same text."""

import json
import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

WORDS = "the an order refund parcel customer within days must never ask for their number".split()
NAMES = ["Ada", "Grace", "Edsger", "Barbara", "Donald"]
REQUESTS = 50

Values = dict[str, object]


@dataclass(frozen=True)
class Workload:
    name: str
    files: Mapping[str, str]
    """The workspace, by path. The overlay to render is `personas/main`."""
    templates: Mapping[str, str]
    """Jinja2's files, by name. The one to render is `main.j2`."""
    requests: list[Values]
    """The variables, which differ from one render to the next."""

    def as_jinja_files(self) -> "Workload":
        """The same, with promptc reading Jinja2's own files."""
        files = {f"personas/{name}": text for name, text in self.templates.items()}
        files["promptc.toml"] = "jinja.trim_blocks = true\n"
        return replace(self, name=f"{self.name}, as .j2", files=files)

    def write(self, folder: Path) -> None:
        for name, text in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)


def prose(chance: random.Random, sentences: int) -> str:
    return " ".join(" ".join(chance.choices(WORDS, k=12)) + "." for _ in range(sentences))


def persona(inputs: Mapping[str, object], entries: list[object]) -> dict[str, str]:
    layer = {"inputs": inputs, "assistant": {"system_prompts": entries}}
    return {"personas/main.json": json.dumps(layer)}


def tiny(chance: random.Random) -> Workload:
    text = "You help {{ customer }} with their order. Be brief."
    files = persona({"customer": {"type": "string"}}, [{"template": True, "content": text}])
    requests: list[Values] = [{"customer": chance.choice(NAMES)} for _ in range(REQUESTS)]
    return Workload("A tiny prompt", files, {"main.j2": text}, requests)


def includes(chance: random.Random) -> Workload:
    """An agent's prompt: eight files with conditions, two of them included only in some modes."""
    parts = {
        f"parts/part{at}.j2": "\n".join([
            f"# Part {at}",
            *(f"- {prose(chance, 2)}" for _ in range(9)),
            "{% if mode == 'plan' %}",
            prose(chance, 5),
            "{% else %}",
            f"You work for {{{{ customer }}}} in {{{{ folder }}}}. {prose(chance, 4)}",
            "{% endif %}",
            *(f"- {prose(chance, 2)}" for _ in range(7)),
            "",
            "",
        ])
        for at in range(8)
    }  # fmt: skip
    tags = [f'{{% include "{name}" %}}' for name in parts]
    ending = [
        "{% if has_shell %}",
        tags[6],
        "{% endif %}",
        "{% if has_web %}",
        tags[7],
        "{% endif %}",
    ]
    main = "\n".join([*tags[:6], *ending, "Greet {{ customer }}."])
    inputs = {
        "customer": {"type": "string"},
        "folder": {"type": "string"},
        "mode": {"choices": ["plan", "act"]},
        "has_shell": {"type": "bool"},
        "has_web": {"type": "bool"},
    }
    requests: list[Values] = [
        {
            "customer": chance.choice(NAMES),
            "folder": f"/srv/project{at}",
            "mode": chance.choice(["plan", "act"]),
            "has_shell": chance.random() < 0.9,
            "has_web": chance.random() < 0.9,
        }
        for at in range(REQUESTS)
    ]
    templates = {"main.j2": main, **parts}
    own = persona(inputs, [{"template": True, "content": main.replace(".j2", ".md")}])
    own |= {f"personas/{name}".replace(".j2", ".md"): text for name, text in parts.items()}
    return Workload("Includes and conditions", own, templates, requests)


def entries(chance: random.Random) -> Workload:
    """Jinja2 has them as one template."""
    values = ["customer", "product", "plan", "account.region", "account.seats"]
    texts = [
        f"{prose(chance, 2)} {{{{ {values[at % 5]} }}}} {prose(chance, 2)} "
        + ("{% if is_trial %}It is a trial.{% else %}It is paid for.{% endif %} " * (at % 4 == 0))
        + f"Mention {{{{ {values[(at + 2) % 5]} }}}}."
        for at in range(13)
    ]
    inputs = {
        "customer": {"type": "string"},
        "product": {"default": "Parcels"},
        "plan": {"choices": ["free", "team"]},
        "account": {"type": "data"},
        "is_trial": {"type": "bool"},
    }
    requests: list[Values] = [
        {
            "customer": chance.choice(NAMES),
            "product": "Parcels",
            "plan": chance.choice(["free", "team"]),
            "account": {"region": chance.choice(["north", "south"]), "seats": at},
            "is_trial": chance.random() < 0.5,
        }
        for at in range(REQUESTS)
    ]
    listed: list[object] = [
        {"id": f"rule{at}", "template": True, "content": text} for at, text in enumerate(texts)
    ]
    templates = {"main.j2": "\n\n".join(texts)}
    return Workload("13 templated entries", persona(inputs, listed), templates, requests)


def documents(chance: random.Random) -> Workload:
    rules, ending = prose(chance, 10), "The customer is {{ customer }}."
    each = {
        "for_each": "docs",
        "drop_order": 1,
        "template": True,
        "tag": "document",
        "attributes": {"index": "{{ loop.index }}", "source": "{{ item.url }}"},
        "content": "{{ item.text }}",
    }
    inputs = {"docs": {"type": "data"}, "customer": {"type": "string"}}
    files = persona(inputs, [rules, each, {"template": True, "content": ending}])
    loop = (
        "{% for doc in docs %}\n"
        '<document index="{{ loop.index }}" source="{{ doc.url }}">\n'
        "{{ doc.text }}\n"
        "</document>\n\n"
        "{% endfor %}\n"
    )
    pages = [
        {"id": at, "url": f"https://example.com/help/{at}", "text": prose(chance, 12)}
        for at in range(200)
    ]
    requests: list[Values] = [
        {"docs": chance.sample(pages, 20), "customer": chance.choice(NAMES)}
        for _ in range(REQUESTS)
    ]
    return Workload("20 documents", files, {"main.j2": f"{rules}\n\n{loop}{ending}"}, requests)


def every_workload() -> list[Workload]:
    chance = random.Random(1)
    own = [tiny(chance), includes(chance), entries(chance), documents(chance)]
    return [*(workload.as_jinja_files() for workload in own), *own]
