"""A process that renders for ever does not grow."""

import contextlib
import os
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pytest

import promptc

MEMORY = Path("/proc/self/statm")


@dataclass
class Order:
    note: str
    total: Decimal


def resident_bytes():
    return int(MEMORY.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


@pytest.mark.skipif(not MEMORY.exists(), reason="only Linux tells its memory in this way")
def test_memory_is_flat_over_100_000_renders(workspace):
    def serve(numbers):
        for number in numbers:
            order = Order(f"note {number}", Decimal(number) / 100)
            prompt = workspace.render("echo", "examples", vars={"value": [order]})
            assert order.note in prompt.text
            if number % 10 == 0:
                prompt.body("openai", {"messages": [{"role": "user", "content": [order]}]})
                with contextlib.suppress(promptc.Error):
                    workspace.render("echo", vars={"value": {number}})

    serve(range(5_000))
    before = resident_bytes()
    serve(range(5_000, 105_000))
    # The smallest object, if each render kept one, would be 1.6 MB.
    assert resident_bytes() - before < 1_000_000
