"""A compiler for LLM system prompts, in process.

Open a `Workspace` once, and call its `render` for each request.
"""

from promptc._native import Prompt, Workspace
from promptc._records import Diagnostic, Dropped, Entry, Error, Format, Location, Message

__all__ = [
    "Diagnostic",
    "Dropped",
    "Entry",
    "Error",
    "Format",
    "Location",
    "Message",
    "Prompt",
    "Workspace",
]
