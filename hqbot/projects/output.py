"""A command's output, bounded and made readable."""

import re
from contextlib import suppress
from pathlib import Path

from hqbot import files, limits
from hqbot.locales import t

_TERMINAL_CODES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]"
)
_ROOM_FOR_NOTICE = 100


class Capture:
    """Keeps the head and the tail of a stream of any length."""

    def __init__(self) -> None:
        self._half = (limits.CHECK_LOG_BYTES - _ROOM_FOR_NOTICE) // 2
        self._head = bytearray()
        self._tail = bytearray()
        self._total = 0

    def add(self, data: bytes) -> None:
        room = self._half - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        del self._tail[: -self._half]
        self._total += len(data)

    def text(self) -> str:
        if self._total > 2 * self._half:
            head, tail = _readable(self._head), _readable(self._tail)
        else:
            head = tail = _readable(self._head + self._tail)
            if len(head) <= limits.CHECK_LOG_BYTES:  # replacing undecodable bytes can lengthen it
                return head.decode()
        parts = head[: self._half], t("snapshots.omitted").encode(), tail[-self._half :]
        return b"\n".join(parts).decode(errors="ignore")


def save(log: Path, text: str) -> None:
    """Best effort. Unlike files.write, this replaces a link instead of writing to wherever it points."""
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with files.draft_of(log) as file:
            file.write(text.encode())


def _readable(data: bytearray) -> bytes:
    text = _TERMINAL_CODES.sub("", data.decode(errors="replace"))
    if "\r" in text:
        text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    return text.encode()
