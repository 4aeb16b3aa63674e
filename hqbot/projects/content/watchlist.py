"""Comparing tens of thousands of files with their last lstat, which git does several times faster than Python.

The list is a git index that holds times and sizes only. git compares whole seconds, so a file goes on it only once
its times are seconds old; the caller looks at all others itself.
"""

import hashlib
import os
import stat
import struct
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from hqbot import files
from hqbot.projects.content import objects, stamps
from hqbot.projects.content.git import Git, GitFailed

WORTHWHILE_FILES = 2500
_AGE = 2 * stamps.SECOND
_ENTRY = struct.Struct(">10L20sH")
# git takes an empty file for changed unless its entry names the empty blob. For other files any name does.
_EMPTY_BLOB = hashlib.sha1(b"blob 0\0", usedforsecurity=False).digest()
_LOW_BITS = 0xFFFFFFFF


class Watchlist:
    def __init__(self, git_dir: Path, folder: Path) -> None:
        self._git = Git(git_dir, folder, folder, user_settings=False, index_name="watchlist")
        self._file_stamp = ""
        self._not_before = 0
        self._unfit = 0
        self.unlisted: set[bytes] = set()

    def suspects(self) -> set[bytes] | None:
        """The paths that may have changed, or None if any may have."""
        if self._file_stamp and files.stamp(self._git.index) == self._file_stamp:
            with suppress(GitFailed):
                self.unlisted.update(self._git.records("diff-files", "--name-only"))
                return self.unlisted
        self._file_stamp = ""
        return None

    def renew(self, prefix: bytes, known: Mapping[bytes, int | None]) -> bool:
        """Write the list anew if too many files are off it, and return whether it did."""
        now = time.time_ns()
        off_list = len(self.unlisted) - self._unfit if self._file_stamp else len(known)
        if off_list < WORTHWHILE_FILES or (self._file_stamp and now < self._not_before):
            return False
        entries, self.unlisted, self._unfit = [], set(), 0
        for path in sorted(known):
            status = stamps.lstat(prefix + path)
            if status is None or stat.S_ISDIR(status.st_mode) or status.st_mtime_ns > now + _AGE:
                self._unfit += 1
            elif stamps.of(status) == known[path] and max(status.st_ctime_ns, status.st_mtime_ns) < now - _AGE:
                entries.append(_entry(path, status))
                continue
            self.unlisted.add(path)
        body = b"DIRC" + struct.pack(">LL", 2, len(entries)) + b"".join(entries)
        index = self._git.index
        objects.replace(index, body + hashlib.sha1(body, usedforsecurity=False).digest())
        self._file_stamp, self._not_before = files.stamp(index), now + _AGE
        return True


def _entry(path: bytes, status: os.stat_result) -> bytes:
    mode = stamps.git_mode(status)
    times = *divmod(status.st_ctime_ns, stamps.SECOND), *divmod(status.st_mtime_ns, stamps.SECOND)
    numbers = *times, status.st_dev, status.st_ino, mode, status.st_uid, status.st_gid, status.st_size
    entry = _ENTRY.pack(*[number & _LOW_BITS for number in numbers], _EMPTY_BLOB, min(len(path), 0xFFF)) + path
    return entry + b"\0" * (8 - len(entry) % 8)
