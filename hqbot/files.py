"""Reading and writing files that people and agents also edit."""

import errno
import fcntl
import os
import stat
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from hqbot import limits
from hqbot.errors import HqError
from hqbot.locales import t

# A file younger than this can change again and keep its stamp.
CLOCK_TICK_SECONDS = 0.05
DRAFT_PREFIX, DRAFT_SUFFIX = ".hqbot-", ".tmp"
_EDIT_ATTEMPTS = 5


class ChangedMeanwhile(HqError):
    """Someone else saved the file between our read and our write."""


def read(path: Path) -> str | None:
    """The text exactly as saved, BOM and line ends included, or None if there is no such file."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise HqError(t("files.not_a_file", name=path.name))
        with path.open("rb") as file:
            data = file.read(limits.DOCUMENT_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise HqError(t("files.unreadable", name=path.name, cause=error.strerror)) from error
    if len(data) > limits.DOCUMENT_BYTES:
        raise HqError(t("files.too_large", name=path.name, mib=limits.DOCUMENT_BYTES // limits.MIB))
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        raise HqError(t("files.not_utf8", name=path.name, line=data.count(b"\n", 0, error.start) + 1)) from error


def write(path: Path, text: str, *, mode: int | None = None, replacing: str | None = None) -> None:
    """Replace the file in one step, keeping its mode and any link to it.

    With `replacing`, raise ChangedMeanwhile unless the file still holds that text.
    """
    target = real(path)
    try:
        kept_mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o644
        if not kept_mode & stat.S_IWUSR:  # a rename would go through, against the user's wish
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with draft_of(target) as file:
            file.write(text.encode())
            file.flush()
            os.fchmod(file.fileno(), mode or kept_mode)
            os.fsync(file.fileno())
            if replacing is not None and read(target) != replacing:
                raise ChangedMeanwhile(t("files.keeps_changing", name=path.name))
    except OSError as error:
        raise HqError(t("files.unwritable", name=path.name, cause=error.strerror)) from error


@contextmanager
def draft_of(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path`, or of a link there, unless the block raises."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{DRAFT_PREFIX}{path.name}-", suffix=DRAFT_SUFFIX)
    try:
        with open(descriptor, "wb") as file:
            yield file
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Clear away what a killed `write` left. The caller must be this file's only writer."""
    target = real(path)
    with suppress(OSError):
        for draft in target.parent.glob(f"{DRAFT_PREFIX}{target.name}-*{DRAFT_SUFFIX}"):
            draft.unlink()


def edit(path: Path, change: Callable[[str], str], *, mode: int | None = None) -> bool:
    """Apply `change` to the latest text (empty if the file is missing), and return whether that altered it."""
    for _ in range(_EDIT_ATTEMPTS):
        before = read(path)
        after = change(before or "")
        if after == (before or ""):
            return False
        try:
            write(path, after, mode=mode, replacing=before)
        except ChangedMeanwhile:
            continue
        return True
    raise ChangedMeanwhile(t("files.keeps_changing", name=path.name))


def real(path: Path) -> Path:
    """Unlike Path.resolve before Python 3.13, it takes a loop of links."""
    return Path(os.path.realpath(path))


def stamp(path: Path | str) -> str:
    """Differs whenever the file may have changed; empty if it is missing."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def age(path: Path) -> float:
    """Seconds since the file last changed; 0 if it is missing."""
    try:
        return abs(time.time() - os.stat(path).st_ctime)
    except OSError:
        return 0


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
    """Exclude other threads and processes. Without `wait`, raise BlockingIOError if one holds the lock."""
    with path.open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
