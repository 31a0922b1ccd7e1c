import builtins
from collections.abc import Mapping, Sequence
from datetime import datetime
from os import PathLike
from typing import Any, ClassVar, NoReturn, Protocol, TypeAlias, TypedDict, final

from typing_extensions import Unpack

from promptc._records import Diagnostic, Dropped, Entry, Format, Message

__all__ = ["Prompt", "Workspace", "_panic", "_unpickled"]

_Overlay: TypeAlias = str | Mapping[str, Any]

class _Dataclass(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]

class _Model(Protocol):
    def model_dump(self) -> object: ...

_Vars: TypeAlias = Mapping[str, Any] | _Dataclass | _Model

class _Request(TypedDict, total=False):
    cfg: _Overlay | Sequence[_Overlay] | None
    vars: _Vars | None
    without: str | Sequence[str] | None
    max_tokens: int | None
    tools: Sequence[Mapping[str, Any] | _Model] | Mapping[str, Any] | _Model | None
    now: datetime | str | None
    key: str | None

@final
class Workspace:
    """A folder of prompt files, opened once and rendered many times. Threads may share it."""

    def __new__(
        cls,
        path: str | PathLike[str],
        rev: str | None = None,
        *,
        user_root: str | PathLike[str] | None = None,
        private_root: bool = False,
    ) -> Workspace: ...
    def render(
        self,
        *overlays: _Overlay | Sequence[_Overlay],
        cfg: _Overlay | Sequence[_Overlay] | None = None,
        vars: _Vars | None = None,
        without: str | Sequence[str] | None = None,
        max_tokens: int | None = None,
        tools: Sequence[Mapping[str, Any] | _Model] | Mapping[str, Any] | _Model | None = None,
        now: datetime | str | None = None,
        key: str | None = None,
    ) -> Prompt:
        """Builds one prompt from the base and the overlays. A str is a name, a dict a layer."""

    def check(self) -> builtins.list[Diagnostic]:
        """The errors and warnings that `promptc check` finds."""

    def list(self, pattern: str | None = None) -> dict[str, Any]:
        """What `promptc list --format json` prints."""

    def explain(
        self,
        *overlays: _Overlay | Sequence[_Overlay],
        pattern: str | None = None,
        **request: Unpack[_Request],
    ) -> dict[str, Any]:
        """What `promptc explain --format json` prints."""

    def diff(
        self,
        left: str | Sequence[str],
        right: str | Sequence[str],
        **request: Unpack[_Request],
    ) -> dict[str, Any]:
        """What `promptc diff --format json` prints for two stacks of overlays."""

    def reload(self) -> None:
        """Reads the files again. If an edit has broken one, it raises, and keeps the old files."""

    def __copy__(self) -> Workspace: ...
    def __deepcopy__(self, memo: object) -> Workspace: ...
    def __reduce__(self) -> NoReturn: ...

@final
class Prompt:
    """A rendered system prompt."""

    @property
    def text(self) -> str: ...
    @property
    def messages(self) -> list[Message]: ...
    @property
    def tokens(self) -> int: ...
    @property
    def fingerprint(self) -> str: ...
    @property
    def dropped(self) -> list[Dropped]: ...
    @property
    def warnings(self) -> list[Diagnostic]: ...
    @property
    def entries(self) -> list[Entry]: ...
    def body(self, format: Format, request: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Puts the prompt into a copy of `request`, a body for the API that `format` names."""

def _panic() -> None: ...
def _unpickled(copy: str, attributes: dict[str, Any]) -> Prompt: ...
