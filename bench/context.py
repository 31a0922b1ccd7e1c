"""What a section of the benchmark is given.

A section is a file `bench/section_NAME.py` with a function `run(context: Context) -> None`.
run.py finds it by its name, and has the helpers `seconds`, `peak_mb`, `table` and `row`.
"""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Context:
    promptc: str
    """The binary to time."""
    scratch: Path
    """A folder for generated inputs, removed at the end."""
    personas: list[tuple[Path, str]]
    """Each workspace that was compared with `cat`, and its persona."""
    quick: bool
    """Whether to leave out what takes long."""
