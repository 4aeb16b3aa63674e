"""A private git object folder, written directly: starting git would cost more than the work."""

import hashlib
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.content.git import Git, GitFailed

EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
STAND_IN = b"hqbot stand-in for a file that is too large or unreadable: "


class SnapshotGone(HqError):
    """The snapshot, or some of its content, can no longer be read."""


def replace(path: Path, data: bytes) -> None:
    """Whole or not at all. The store's lock makes one draft name enough."""
    draft = path.with_name("draft")
    draft.write_bytes(data)
    draft.replace(path)


class Objects:
    def __init__(self, git_dir: Path) -> None:
        self.git_dir = git_dir
        self.git = Git(git_dir, git_dir, git_dir, user_settings=False)
        self._folder = git_dir / "objects"

    def prepare(self) -> None:
        for name in ("objects/info", "refs"):
            (self.git_dir / name).mkdir(parents=True, exist_ok=True)
        replace(self.git_dir / "HEAD", b"ref: refs/heads/none\n")

    def borrow_from(self, objects: Path) -> None:
        replace(self._folder / "info/alternates", os.fsencode(objects) + b"\n")

    def put(self, kind: bytes, data: bytes) -> str:
        whole = b"%s %d\0%s" % (kind, len(data), data)
        name = hashlib.sha1(whole, usedforsecurity=False).hexdigest()
        path = self._path(name)
        with suppress(FileNotFoundError):
            if path.stat().st_size:  # a power cut can leave an empty file
                return name
        path.parent.mkdir(exist_ok=True)
        replace(path, zlib.compress(whole, 1))
        return name

    def put_stand_in(self, description: str) -> str:
        return self.put(b"blob", STAND_IN + description.encode() + b"\n")

    def get(self, name: str) -> bytes:
        if name == EMPTY_TREE:
            return b""
        if re.fullmatch("[0-9a-f]{40}", name):
            with suppress(OSError, zlib.error):
                return zlib.decompress(self._path(name).read_bytes()).partition(b"\0")[2]
            with suppress(GitFailed):
                header, _, data = self.git.run("cat-file", "--batch", stdin=name.encode()).partition(b"\n")
                if not header.endswith(b"missing"):
                    return data[:-1]
        raise SnapshotGone(t("snapshots.gone"))

    def sizes(self, names: list[str]) -> list[int | None]:
        """None for an object that is neither here nor in the folder borrowed from."""
        lines = self.git.run("cat-file", "--batch-check=%(objectsize)", "--buffer", stdin="\n".join(names).encode())
        return [int(line) if line.isdigit() else None for line in lines.splitlines()]

    def stored(self) -> Iterator[tuple[str, Path]]:
        return ((path.parent.name + path.name, path) for path in self._folder.glob("??/*"))

    def _path(self, name: str) -> Path:
        return self._folder / f"{name[:2]}/{name[2:]}"
