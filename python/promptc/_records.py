"""The plain objects that the native module hands out, and the steps that are simpler in Python."""

import json
import warnings
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias, TypedDict

Format: TypeAlias = Literal[
    "anthropic", "openai", "openai-responses", "openai-compatible", "gemini", "ollama", "bedrock"
]


class Message(TypedDict):
    """One or more neighbouring entries with the same `turn`."""

    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True)
class Location:
    """A range in a file. Lines and columns count from 1."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. Match on its `code`, which never changes."""

    severity: Literal["error", "warning"]
    code: str
    message: str
    help: str | None = None
    location: Location | None = None
    related: tuple[Location, ...] = ()

    def __str__(self) -> str:
        at = self.location
        place = f"{at.path}:{at.line}:{at.column}: " if at else ""
        first = f"{self.severity}[{self.code}]: {place}{self.message}"
        return "\n  ".join(map(visible, [first, *(self.help or "").splitlines()]))


@dataclass(frozen=True)
class Dropped:
    """An entry that was left out to fit the budget. `index` is that of an item of `for_each`."""

    name: str
    index: int | None
    tokens: int


@dataclass(frozen=True)
class Entry:
    """A part of a prompt's text, and where it is written. A cache breakpoint has `prefix_hash`."""

    text: str
    id: str | None
    tag: str | None
    title: str | None
    position: int
    path: str
    line: int
    prefix_hash: str | None
    turn: Literal["user", "assistant"] | None = None


class Error(Exception):
    """Any failure of promptc. `diagnostics` has each error, and the warnings found beside them."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


Error.__module__ = "promptc"


def visible(text: str) -> str:
    """A message may quote a visitor's text, which must not forge a line of a log."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def diagnostic_in(record: str) -> Diagnostic:
    """Reads the form that `check --format json` and `serve` give too."""
    fields = json.loads(record)
    source, related = fields.pop("source"), fields.pop("related")
    return Diagnostic(
        **fields,
        location=Location(**source) if source else None,
        related=tuple(Location(**place) for place in related),
    )


def entries_in(record: str) -> list[Entry]:
    """Reads what `render --format json` prints."""
    return [
        Entry(
            text=entry["text"],
            id=entry["id"],
            tag=entry["tag"],
            title=entry["title"],
            position=entry["position"],
            path=entry["source"]["path"],
            line=entry["source"]["line"],
            prefix_hash=entry.get("prefix_hash"),
            turn=entry.get("turn"),
        )
        for entry in json.loads(record)["entries"]
    ]


def warn_of(found: list[Diagnostic]) -> None:
    """A body goes to an SDK as it is, so its warnings go through Python's own channel."""
    for warning in found:
        warnings.warn(str(warning), stacklevel=2)


def time_and_zone(now: object) -> tuple[str, str | None]:
    """RFC 3339 text, and the zone's name if it has one, as a `ZoneInfo` does."""
    if not isinstance(now, datetime) or now.utcoffset() is None:
        message = "`now` must be RFC 3339 text, or a datetime that has a time zone"
        advice = "for example, datetime.now(timezone.utc)"
        raise Error([Diagnostic("error", "invalid-time", message, advice)])
    return now.isoformat(), getattr(now.tzinfo, "key", None)
