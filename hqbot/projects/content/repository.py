"""Reading the user's own repository."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hqbot import limits
from hqbot.projects.content import stamps
from hqbot.projects.content.git import Git
from hqbot.projects.worktrees import Checkout

_INDEX_ENTRY = re.compile(
    rb"(.) \d+ (\w+) 0\t([^\0]+)\0  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+)\t"
)


@dataclass
class Repository:
    """One commit, seen from `folder`. Paths are relative to that folder."""

    checkout: Checkout
    folder: Path
    commit: str = "HEAD"

    @property
    def git(self) -> Git:
        return Git(self.checkout.git_dir, self.checkout.root, self.folder)

    @cached_property
    def entries(self) -> dict[bytes, tuple[str, str]]:
        """Each path's mode and object."""
        tree = self.git.run("rev-parse", "--quiet", "--verify", self.commit + "^{tree}").strip()
        found = {}
        for record in self.git.records("ls-tree", "-r", tree) if tree else []:
            description, _, path = record.partition(b"\t")
            mode, _, name = description.decode().split()
            found[path] = mode, name
        return found

    @cached_property
    def _index(self) -> tuple[int, dict[bytes, tuple[bytes, ...]]]:
        status = stamps.lstat(os.fsencode(self.git.index))
        listed = _INDEX_ENTRY.findall(self.git.run("ls-files", "-z", "-t", "--stage", "--debug"))
        return status.st_mtime_ns if status else 0, {fields[2]: fields for fields in listed}

    def is_sparse(self, path: bytes) -> bool:
        return self._index[1].get(path, (b"",))[0] == b"S"

    def vouches_for(self, path: bytes, status: os.stat_result) -> bool:
        """Whether the file is, by git's own record, an untouched checkout of the committed blob.

        Asking git instead would run the user's filters and believe assume-unchanged.
        """
        written, index = self._index
        if path not in index or path not in self.entries:
            return False
        _, blob, _, ctime, ctime_ns, mtime, mtime_ns, size = index[path]
        return (
            blob.decode() == self.entries[path][1]
            and int(ctime) * stamps.SECOND + int(ctime_ns) == status.st_ctime_ns < written
            and int(mtime) * stamps.SECOND + int(mtime_ns) == status.st_mtime_ns
            and int(size) == status.st_size % 2**32
        )

    def blobs(self, names: list[bytes]) -> Iterator[bytes | None]:
        """Each blob's content in turn, or None if it is missing or over the limit."""
        question = b"".join(name + b"\n" for name in names)
        headers = self.git.run("cat-file", "--batch-check", "--buffer", stdin=question).splitlines()
        with self.git.start("cat-file", "--batch", "--no-buffer") as child:
            assert child.stdin and child.stdout
            for header in headers:
                found = re.fullmatch(rb"(\w+) blob (\d+)", header)
                if found is None or int(found[2]) > limits.SNAPSHOT_FILE_BYTES:
                    yield None
                    continue
                with suppress(BrokenPipeError):
                    os.write(child.stdin.fileno(), found[1] + b"\n")
                yield child.stdout.read(int(found[2]) + 1)[:-1] if child.stdout.readline() else None

    def checked_out(self, path: bytes) -> bytes:
        """The file with the line ends that a checkout would give it, and no filter program run."""
        return self.git.run("cat-file", "--filters", self.commit.encode() + b":./" + path, settings=self._no_filters)

    @cached_property
    def _no_filters(self) -> tuple[str, ...]:
        keys = self.git.records("config", "--name-only", "--get-regexp", r"^filter\.")
        return tuple(os.fsdecode(key) + "=" for key in keys)
