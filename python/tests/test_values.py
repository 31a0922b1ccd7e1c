"""A value reaches the prompt as it is, or is refused."""

import enum
import json
import random
import traceback
from collections import OrderedDict, UserDict, deque
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from http import HTTPStatus
from pathlib import PurePosixPath
from types import MappingProxyType
from uuid import UUID

import pydantic
import pytest
from conftest import codes, write

import promptc


def nested(depth, wrap):
    value = None
    for _ in range(depth):
        value = wrap(value)
    return value


def holding_itself():
    value = []
    value.append(value)
    return value


def echoed(workspace, value):
    return json.loads(workspace.render("echo", vars={"value": value}, without="base").text)


def printed(workspace, template, variables):
    layer = {"assistant": {"system_prompts": [{"template": True, "content": template}]}}
    return workspace.render(layer, vars=variables, without="base").text


class Plan(enum.Enum):
    PAID = "paid"


@dataclass(slots=True)
class Order:
    plan: Plan
    total: Decimal


class Customer(pydantic.BaseModel):
    first_name: str = pydantic.Field(alias="firstName")
    site: pydantic.HttpUrl
    orders: list[Order]
    password: pydantic.SecretStr
    note: str = pydantic.Field("internal", exclude=True)

    @pydantic.computed_field
    def initial(self) -> str:
        return self.first_name[0]


TOO_DEEP = {
    "a list that holds itself": holding_itself,
    "deep lists": lambda: nested(100_000, lambda inner: [inner]),
    "deep dicts": lambda: nested(100_000, lambda inner: {"a": inner}),
}
REFUSED = TOO_DEEP | {
    "NaN": lambda: float("nan"),
    "infinity": lambda: [float("-inf")],
    "a lone surrogate": lambda: "a\ud800",
    "a lone surrogate in a key": lambda: {"\udfff": 1},
    "too large an integer": lambda: 2**64,
    "too small an integer": lambda: -(2**63) - 1,
    "an endless integer": lambda: 10**10_000,
    "a fraction as a key": lambda: {0.5: "a"},
    "None as a key": lambda: {None: "a"},
    "bytes": lambda: b"a",
    "a set": lambda: {1},
    "a decimal that is no number": lambda: Decimal("NaN"),
    "a class": lambda: Order,
    "an iterator": lambda: iter([1]),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_what_is_not_data_is_refused_everywhere(workspace, kind):
    value, code = REFUSED[kind](), "too-deep" if kind in TOO_DEEP else "invalid-value"
    assert codes(workspace.render, "echo", vars={"value": value}) == [code]
    assert codes(workspace.render, {"vars": {"value": value}}) == [code]
    assert codes(workspace.render, tools=[value]) == [code]
    assert workspace.render().body("anthropic", {"a": value})["a"] is value
    assert workspace.render().text == "Be brief."


def test_a_small_value_that_is_endless_as_text_is_refused(workspace):
    doubled = nested(60, lambda inner: [inner, inner])
    assert codes(workspace.render, "echo", vars={"value": doubled}) == ["too-large"]
    repeated = ["a" * 1_000_000] * 100_000
    assert codes(workspace.render, "echo", vars={"value": repeated}) == ["too-large"]


@pytest.mark.parametrize(
    "request_",
    [
        {"cfg": 1},
        {"cfg": "\ud800"},
        {"cfg": holding_itself()},
        {"vars": []},
        {"vars": {1: 2}},
        {"vars": {"": 2}},
        {"without": [None]},
        {"max_tokens": -1},
        {"max_tokens": 2**64},
        {"max_tokens": True},
        {"max_tokens": "9"},
        {"key": b"a"},
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused(workspace, request_):
    assert codes(workspace.render, **request_) == ["invalid-value"]


def test_values_stay_exact(workspace):
    chance = random.Random(1)
    floats = [chance.random() * 10.0 ** chance.randint(-300, 300) for _ in range(500)]
    values = [2**64 - 1, -(2**63), True, None, 1.0, -0.0, '{{ 1 }}\0\r\n"\\\ufeff🥖', *floats]
    assert repr(echoed(workspace, values)) == repr(values)


def test_the_usual_relatives_of_dict_list_and_int_are_taken(workspace):
    ordered = OrderedDict(a=1, b=2)
    ordered.move_to_end("a")
    assert list(echoed(workspace, ordered)) == ["b", "a"]
    assert echoed(workspace, (MappingProxyType({"a": HTTPStatus.OK}),)) == [{"a": 200}]


def test_a_dict_that_changes_while_it_is_read_counts_as_it_was(workspace):
    class Meddler(UserDict):
        def items(self):
            outer["late"] = 1
            return []

    outer = {"a": Meddler(), "b": 2}
    assert echoed(workspace, outer) == {"a": {}, "b": 2}


@pytest.mark.parametrize(
    "value",
    [
        date(2026, 3, 1),
        datetime(2026, 3, 1, 9, 30, tzinfo=timezone.utc),
        time(9, 30),
        timedelta(hours=2),
        Decimal("19.90"),
        Decimal("-0.000"),
        Decimal("12345678901234567890123.45"),
        UUID(int=7),
        PurePosixPath("a/b"),
    ],
)
def test_a_value_prints_as_in_python(workspace, value):
    assert printed(workspace, "{{ value }}", {"value": value}) == str(value)


def test_a_jinja_file_prints_a_tuple_and_a_decimal_as_jinja2_does(folder):
    write(folder, {"personas/shop.j2": "{{ pair }} {{ pair == (1, 'a') }} {{ total }}"})
    variables = {"pair": (1, "a"), "total": Decimal("19.90")}
    prompt = promptc.Workspace(folder).render("shop", vars=variables, without="base")
    assert prompt.text == "(1, 'a') True 19.90"


def test_a_tuple_serves_as_a_list(workspace):
    one, other = (workspace.render("search", vars={"docs": kind("ab")}) for kind in (tuple, list))
    assert one.text == other.text and one.text.count("<document>") == 2


def test_models_dataclasses_and_enums_are_data(workspace):
    order = Order(Plan.PAID, Decimal("19.90"))
    ada = Customer(firstName="Ada", site="https://example.com/a", orders=[order], password="x")
    assert echoed(workspace, [ada, deque([1]), {"a": 1}.keys()]) == [
        {
            "first_name": "Ada",
            "site": "https://example.com/a",
            "orders": [{"plan": "paid", "total": 19.9}],
            "password": "**********",
            "initial": "A",
        },
        [1],
        ["a"],
    ]
    template = "{{ plan }} {{ total }} {{ 'high' if total > 19 }}"
    assert printed(workspace, template, order) == "paid 19.90 high"
    assert printed(workspace, "{{ initial }} {{ orders[0].total }}", ada) == "A 19.90"


class Raising(UserDict):
    def items(self):
        raise self.data["error"]


@pytest.mark.parametrize(
    "faulty",
    [b"private", {"private"}, "private\ud800", Raising(error=ValueError("private"))],
    ids=["bytes", "set", "surrogate", "exception"],
)
def test_an_error_names_the_path_and_never_the_value(workspace, faulty):
    with pytest.raises(promptc.Error) as raised:
        workspace.render("echo", vars={"value": {"orders": [1, Order(Plan.PAID, faulty)]}})
    assert raised.value.diagnostics[0].message.startswith("`value.orders[1].total` ")
    assert "private" not in "".join(traceback.format_exception(raised.value))


def test_an_interrupt_while_a_value_is_read_stays_one(workspace):
    interrupting = Raising(error=KeyboardInterrupt())
    for variables in (interrupting, {"value": [interrupting]}):
        with pytest.raises(KeyboardInterrupt):
            workspace.render("echo", vars=variables)
