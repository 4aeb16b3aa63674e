"""The _handoff/ folder: its file names, its signals, and reads and writes that never follow a link."""

import hashlib
import os
import re
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hqbot import files, limits, project_files
from hqbot.errors import HqError
from hqbot.locales import t

_SIGNAL = re.compile(r"(.+?)(?:\.md)?\.DONE", re.IGNORECASE)
_WIDE_SPACE = re.compile("[\u00a0\u202f\u3000]")
_COMPANIONS = (".manifest", ".reply", ".brief", ".ruling")


@dataclass(frozen=True)
class Signal:
    name: str
    path: Path
    at: float
    identity: str  # unlike files.stamp, it survives a rename


@dataclass(frozen=True)
class Content:
    result: str
    manifest: str

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{len(self.result)}:{self.result}{self.manifest}".encode()).hexdigest()[:16]


class Queue:
    def __init__(self, project: Path) -> None:
        self.project, self.root = project, project / project_files.HANDOFF
        self.out, self.reviews, self.inbox = self.trays = self.root / "out", self.root / "review", self.root / "inbox"

    @classmethod
    def around(cls, place: Path) -> "Queue":
        """Found by files alone, since a sandbox may hide HQBOT_HOME."""
        for queue in map(cls, [place, *place.parents]):
            if queue.is_on:
                return queue
        raise HqError(t("handoff.not_on"))

    @property
    def is_on(self) -> bool:
        """Through a link, the bot would read and write outside the project."""
        return os.path.isdir(self.root) and not any(map(os.path.islink, (self.root, *self.trays)))

    def result(self, name: str) -> Path:
        return self.out / f"{name}.md"

    def manifest(self, name: str) -> Path:
        return self.out / f"{name}.manifest.md"

    def reply(self, name: str) -> Path:
        return self.out / f"{name}.reply.md"

    def review(self, name: str) -> Path:
        return self.reviews / f"{name}.md"

    def brief(self, name: str) -> Path:
        return self.reviews / f"{name}.brief.md"

    def content(self, name: str) -> Content:
        return Content(read(self.result(name)), read_note(self.manifest(name)))

    def digest(self, name: str) -> str:
        """Empty if the delivery cannot be read."""
        try:
            return self.content(name).digest
        except HqError:
            return ""

    def stamps(self, name: str) -> str:
        return files.stamp(self.result(name)) + files.stamp(self.manifest(name))


def is_name(name: str) -> bool:
    is_plain = _WIDE_SPACE.sub(" ", name).isprintable() and "/" not in name and not name.startswith(".")
    return is_plain and 0 < len(name.encode()) <= limits.HANDOFF_NAME_BYTES and not name.endswith(_COMPANIONS)


def listing(tray: Path) -> list[str]:
    try:
        return sorted(os.listdir(tray))
    except OSError:
        return []


def names(tray: Path, suffix: str) -> list[str]:
    stems = (file.removesuffix(suffix) for file in listing(tray) if file.endswith(suffix))
    return list(filter(is_name, stems))


def modified(path: Path) -> float:
    """0 if there is no such file."""
    try:
        return path.lstat().st_mtime
    except OSError:
        return 0


def signals(tray: Path) -> list[Signal]:
    found = []
    for file in listing(tray):
        if (match := _SIGNAL.fullmatch(file)) and is_name(match[1]) and (identity := _identity(tray / file)):
            found.append(Signal(match[1], tray / file, modified(tray / file), identity))
    return sorted(found, key=lambda signal: signal.at)


def acked(tray: Path, name: str) -> Path:
    return tray / f"{name}.DONE.acked"


def acknowledge(signal: Signal) -> None:
    handled = acked(signal.path.parent, signal.name)
    with suppress(FileNotFoundError):
        if _identity(signal.path) == signal.identity:
            signal.path.replace(handled)
            if _identity(handled) != signal.identity:  # signalled anew in that instant
                handled.replace(signal.path)


def _identity(path: Path) -> str:
    try:
        status = path.lstat()
    except OSError:
        return ""
    return "" if stat.S_ISDIR(status.st_mode) else f"{status.st_ino}:{status.st_mtime_ns}"


def read(path: Path) -> str:
    if path.is_symlink():
        raise HqError(t("handoff.is_link", name=path.name))
    text = files.read(path)
    if not text or not text.replace("\ufeff", "").strip():
        raise HqError(t("handoff.missing_file", name=path.name))
    return text


def read_note(path: Path) -> str:
    text = read(path)
    if len(text) > limits.HANDOFF_NOTE_CHARACTERS:
        raise HqError(t("handoff.too_long", name=path.name, limit=limits.HANDOFF_NOTE_CHARACTERS))
    return text


def write(path: Path, text: str) -> None:
    """A file that already says this is left alone, since writing it would wake the watcher again."""
    text = text.rstrip() + "\n"
    if path.is_symlink():
        path.unlink()
    with suppress(HqError):
        if files.read(path) == text:
            return
    path.parent.mkdir(exist_ok=True)
    files.write(path, text)
