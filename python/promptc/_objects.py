"""What the native module does with an object that is not plain data. It imports no SDK."""

import dataclasses
import datetime
import enum
import functools
import numbers
import operator
import os
import sys
from collections.abc import Callable, Iterable, Mapping, MappingView, Sequence
from typing import Any

from . import _instances
from ._instances import Describer

# Anthropic's and OpenAI's SDKs have these for an argument that is left out.
NOT_GIVEN = ("NotGiven", "Omit")
# Addresses, and secrets, which print as stars.
PYDANTIC_TEXT = ("pydantic.networks", "pydantic.types", "pydantic_core")


def choose_reading(kind: type) -> tuple[Describer] | Callable[[Any], object] | str | None:
    """How a variable of this type is read.

    A function gives the value that it stands for, and one in a tuple describes it as an object.
    "numeral" is for a number that keeps its digits. With `None`, it is read as the built-in type
    that it extends.
    """
    if issubclass(kind, enum.Enum):
        return (_instances.of_enum(kind),)
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return (_instances.of_named_tuple(kind, kind._fields),)
    if issubclass(kind, (str, int, float, list, tuple, Mapping, bytes, bytearray, memoryview)):
        return None
    if any(base.__module__.startswith(PYDANTIC_TEXT) for base in kind.__mro__):
        return (_instances.of_printed(kind, str),)
    if dataclasses.is_dataclass(kind):
        return (_instances.of_dataclass(kind),)
    if hasattr(kind, "model_dump"):
        # Its warnings would quote the values.
        dump = operator.methodcaller("model_dump", by_alias=False, warnings=False)
        return (_instances.of_model(kind, dump),)
    if is_model(kind):
        return (_instances.of_model(kind, operator.methodcaller("dict")),)
    if extends(kind, "decimal", "Decimal"):
        return "numeral"
    printed = (datetime.date, datetime.time, datetime.timedelta)
    if issubclass(kind, printed) or extends(kind, "uuid", "UUID"):
        return (_instances.of_printed(kind, str),)
    if issubclass(kind, os.PathLike):
        return (_instances.of_printed(kind, os.fspath),)
    if issubclass(kind, numbers.Integral):
        return int
    return list if issubclass(kind, (Sequence, MappingView)) else None


reading_of: Callable[[type], object] = functools.lru_cache(maxsize=1024)(choose_reading)


def extends(kind: type, module: str, name: str) -> bool:
    """Without importing the module, which would slow the start of programs that do not use it."""
    return issubclass(kind, getattr(sys.modules.get(module), name, ()))


def is_model(kind: type) -> bool:
    """Of pydantic 1 or 2."""
    return hasattr(kind, "model_fields") or hasattr(kind, "__fields__")


def as_data(value: object) -> object:
    """One level of an object in a request body, as its SDK sends it, or else the object itself."""
    kind = type(value)
    if kind.__name__ in NOT_GIVEN:
        return None
    if isinstance(value, Mapping):
        return dict(value.items())
    if is_model(kind) and isinstance(value, Iterable):
        return {name: field for name, field in value if field is not None}
    if isinstance(value, Sequence) and not isinstance(value, (str, bytes, bytearray, memoryview)):
        return list(value)
    return value


def with_key(settings: Any, key: str, value: object) -> object:  # noqa: ANN401
    """A copy of a dict or of an SDK's settings, with one key set or, for `None`, taken out."""
    if isinstance(settings, Mapping):
        others = {name: it for name, it in settings.items() if name != key}
        return others if value is None else {**settings, key: value}
    # The model knows its own name for the key, and its own type for the value.
    changed = type(settings).model_validate({key: value})
    return settings.model_copy(
        update={name: getattr(changed, name) for name in changed.model_fields_set}
    )
