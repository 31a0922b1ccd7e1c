"""What a Jinja file needs to know of an object, besides the data that it stands for."""

import dataclasses
import datetime
import enum
import sys
from collections.abc import Callable, Iterable
from typing import Any

# In the order of `HostObject`'s fields: names, data, attributes, text, rank, truth and extends.
Described = tuple[str, object, dict[str, object], str | None, object, bool | None, bool]
Describer = Callable[[Any], Described]

OF_DATE = ("year", "month", "day")
OF_TIME = ("hour", "minute", "second", "microsecond")
PLAIN_ATTRIBUTES: dict[type, tuple[str, ...]] = {
    datetime.date: OF_DATE,
    datetime.time: OF_TIME,
    datetime.datetime: OF_DATE + OF_TIME,
    datetime.timedelta: ("days", "seconds", "microseconds"),
}
MICROSECOND = datetime.timedelta(microseconds=1)


def names_of(kind: type, taken: Iterable[str]) -> str:
    """The class, and the attributes that are not taken. `*` stands for any."""
    names = {name for base in kind.__mro__ for name in vars(base) if not name.startswith("__")}
    if is_own_code(kind, "__getattr__") or is_own_code(kind, "__getitem__"):
        names.add("*")
    title = kind.__name__.replace(" ", "_")
    title = f"datetime.{title}" if kind in PLAIN_ATTRIBUTES else title
    return " ".join([title, *sorted(names.difference(taken))])


def is_own_code(kind: type, method: str) -> bool:
    """Whether the application wrote it. A method of a built-in type has no module."""
    found = next((vars(base)[method] for base in kind.__mro__ if method in vars(base)), None)
    module = getattr(found, "__module__", None) or "builtins"
    package = module.partition(".")[0]
    return package not in ("pydantic", "pydantic_core", *sys.stdlib_module_names)


def has_own_truth(kind: type) -> bool:
    return is_own_code(kind, "__bool__") or is_own_code(kind, "__len__")


def with_others(names: str, value: object, taken: dict[str, object]) -> str:
    """Adds what is set on this one object, as by `__post_init__`."""
    others = getattr(value, "__dict__", taken).keys() - taken.keys()
    return " ".join([names, *map(str, others)]) if others else names


def of_dataclass(kind: type) -> Describer:
    fields = [field.name for field in dataclasses.fields(kind)]
    names, truth = names_of(kind, fields), None if has_own_truth(kind) else True

    def describe(value: object) -> Described:
        taken = {name: getattr(value, name) for name in fields}
        return with_others(names, value, taken), taken, taken, None, None, truth, False

    return describe


def of_model(kind: type, dump: Callable[[Any], object]) -> Describer:
    """A field is an attribute as the model holds it, and only if its dump has it too."""
    private = getattr(kind, "__private_attributes__", ())
    names = " ".join([names_of(kind, ()), *private])
    truth = None if has_own_truth(kind) else True

    def describe(value: object) -> Described:
        data = dump(value)
        held = {**getattr(value, "__dict__", {}), **(getattr(value, "model_extra", None) or {})}
        dumped = data if isinstance(data, dict) else {}
        taken = {name: held.get(name, it) for name, it in dumped.items()}
        return with_others(names, value, taken), data, taken, None, None, truth, False

    return describe


def of_named_tuple(kind: type, fields: tuple[str, ...]) -> Describer:
    names, is_known = names_of(kind, fields), not has_own_truth(kind)

    def describe(value: tuple[object, ...]) -> Described:
        taken = dict(zip(fields, value, strict=False))
        truth = bool(taken) if is_known else None
        return with_others(names, value, taken), tuple(value), taken, None, None, truth, True

    return describe


def of_enum(kind: type[enum.Enum]) -> Describer:
    names = " ".join([names_of(kind, ("name", "value")), *kind.__members__])
    is_printed = not is_own_code(kind, "__str__")
    is_known, extends = not has_own_truth(kind), issubclass(kind, (str, int, float))

    def describe(value: enum.Enum) -> Described:
        taken: dict[str, object] = {"name": value._name_, "value": value._value_}
        text, truth = str(value) if is_printed else None, bool(value) if is_known else None
        # A dict can be equal to another, but has no order.
        return with_others(names, value, taken), value._value_, taken, text, taken, truth, extends

    return describe


def of_printed(kind: type, printed: Callable[[Any], object]) -> Describer:
    """For what stands for its text, such as a date or a path."""
    plain = PLAIN_ATTRIBUTES.get(kind, ())
    names, is_known = names_of(kind, plain), not has_own_truth(kind)
    is_printed = printed is str or kind.__module__.startswith("pathlib")

    def describe(value: object) -> Described:
        data, taken = printed(value), {name: getattr(value, name) for name in plain}
        text = data if is_printed and isinstance(data, str) else None
        truth = bool(value) if is_known else None
        return with_others(names, value, taken), data, taken, text, rank_of(value), truth, False

    return describe


def rank_of(value: object) -> object:
    """A value that compares as the object does. One with a time zone differs in type from one
    without, as Python cannot order them either."""
    if isinstance(value, datetime.datetime) and value.utcoffset() is not None:
        return (value - datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)) // MICROSECOND
    if isinstance(value, datetime.timedelta):
        return value.days, value.seconds, value.microseconds
    if isinstance(value, datetime.date) or type(value).__module__ == "uuid":
        return str(value)
    return str(value) if isinstance(value, datetime.time) and value.tzinfo is None else None
