"""A terminal that has handed its command to the bot."""

import io
import threading
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hqbot.projects.home import Home


class Output(io.StringIO):
    """Written by the command's thread, and emptied by the server as it goes."""

    def __init__(self) -> None:
        super().__init__()
        self._pieces: deque[str] = deque()

    def write(self, text: str) -> int:
        self._pieces.append(text)
        return len(text)

    def take(self) -> str:
        return "".join(self._pieces.popleft() for _ in range(len(self._pieces)))


@dataclass(frozen=True)
class Caller:
    arguments: list[str]
    key: str
    cwd: Path
    env: Mapping[str, str]
    columns: int
    out: Output = field(default_factory=Output)
    err: Output = field(default_factory=Output)
    has_left: threading.Event = field(default_factory=threading.Event)


# Returns the exit code, or None to leave the command to the caller.
RunCommand = Callable[[Home, Caller], int | None]
