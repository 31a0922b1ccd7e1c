"""A value reaches the prompt as it is, or is refused."""

import json
import random
from collections import OrderedDict, UserDict
from decimal import Decimal
from http import HTTPStatus
from types import MappingProxyType

import pytest
from conftest import codes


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


REFUSED = {
    "a list that holds itself": holding_itself,
    "deep lists": lambda: nested(100_000, lambda inner: [inner]),
    "deep dicts": lambda: nested(100_000, lambda inner: {"a": inner}),
    "NaN": lambda: float("nan"),
    "infinity": lambda: [float("-inf")],
    "a lone surrogate": lambda: "a\ud800",
    "a lone surrogate in a key": lambda: {"\udfff": 1},
    "too large an integer": lambda: 2**64,
    "too small an integer": lambda: -(2**63) - 1,
    "an endless integer": lambda: 10**10_000,
    "a number as a key": lambda: {1: "a"},
    "None as a key": lambda: {None: "a"},
    "bytes": lambda: b"a",
    "a set": lambda: {1},
    "a decimal": lambda: Decimal("0.1"),
    "an iterator": lambda: iter([1]),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_what_json_cannot_hold_is_refused_everywhere(workspace, kind):
    value = REFUSED[kind]()
    assert codes(workspace.render, "echo", vars={"value": value}) == ["invalid-value"]
    assert codes(workspace.render, {"vars": {"value": value}}) == ["invalid-value"]
    assert codes(workspace.render, tools=[value]) == ["invalid-value"]
    assert codes(workspace.render().body, "anthropic", {"a": value}) == ["invalid-value"]
    assert workspace.render().text == "Be brief."


def test_a_small_value_that_is_endless_as_text_is_refused(workspace):
    doubled = nested(60, lambda inner: [inner, inner])
    assert codes(workspace.render, "echo", vars={"value": doubled}) == ["invalid-value"]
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
