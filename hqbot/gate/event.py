"""What an agent does, and what it is answered, free of either client's dialect."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any, Protocol

from hqbot.asks.mail import Letter


class Moment(Enum):
    SESSION_START = auto()
    PROMPT = auto()
    BEFORE_TOOL = auto()
    PERMISSION = auto()
    AFTER_TOOL = auto()
    STOP = auto()
    WAKE = auto()  # Claude's second Stop hook, which may wait and then start a new turn
    INTERRUPTED = auto()  # the turn is over, without a stop to judge
    NOTIFICATION = auto()
    SESSION_END = auto()


@dataclass(frozen=True)
class Tool:
    name: str
    input: Mapping[str, Any]
    command: str = ""  # of a shell tool
    paths: tuple[Path, ...] = ()  # that an edit tool writes; absolute, but not resolved
    only_reads: bool = False
    output: str = ""  # after it ran
    failed: bool = False  # only Claude says


@dataclass(frozen=True)
class Event:
    moment: Moment
    client: str
    session: str
    cwd: Path
    turn: str = ""
    tool: Tool | None = None
    is_subagent: bool = False
    is_headless: bool = False
    is_continued: bool = False  # a stop that follows a rejected one, by the client's word
    has_running_subagent: bool = False
    last_words: str = ""
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    interrupted_at: Callable[[], float] = field(default=lambda: 0, repr=False, compare=False)  # 0 if unknown
    is_awaited: Callable[[], bool] = field(default=lambda: True, repr=False, compare=False)  # the hook is still there


class Wait(Protocol):
    """Holds the hook open without holding a thread."""

    def poll(self) -> "Verdict | None":
        """Called whenever the database has news, and every second, until it gives the verdict."""

    def abandon(self) -> None:
        """The hook has gone away without the verdict, even if `poll` has given one."""


@dataclass
class Verdict:
    refusal: str = ""  # rejects a stop, denies a tool or a permission; at WAKE, starts a turn
    context: str = ""
    letters: list[Letter] = field(default_factory=list)  # to be marked as told, once the hook has them
    allows: bool = False  # grants a permission
    tool_input: Mapping[str, Any] | None = None  # replaces the tool's, with `allows`
    wait: Wait | None = None
