"""Telling from lstat alone that a file is as it was."""

import os
import stat
import time

from hqbot import files

ABSENT = 0
SECOND = 1_000_000_000
# File times come from a clock that ticks up to 10 ms apart, or 2 s on file systems that keep whole seconds.
_FINE_TICK = int(files.CLOCK_TICK_SECONDS * SECOND)
_COARSE_TICK = 3 * SECOND


def lstat(path: bytes) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


def of(status: os.stat_result | None) -> int:
    if status is None:
        return ABSENT
    return hash((status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino, status.st_mode))


def settled(status: os.stat_result | None) -> int | None:
    """The stamp, or None while another write could still leave the same one. Call it before reading the content.

    It goes by ctime, which unlike mtime no program can put back.
    """
    if status is None:
        return ABSENT
    tick = _FINE_TICK if status.st_ctime_ns % SECOND else _COARSE_TICK
    return of(status) if abs(time.time_ns() - status.st_ctime_ns) > tick else None


def git_mode(status: os.stat_result) -> int:
    return 0o120000 if stat.S_ISLNK(status.st_mode) else 0o100755 if status.st_mode & stat.S_IXUSR else 0o100644
