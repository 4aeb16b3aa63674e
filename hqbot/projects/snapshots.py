"""An identity for the content of a working folder, and the difference between two.

A snapshot is a git tree of the files' exact bytes, kept in a private store. The user's repository is only read.
"""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from hqbot import files
from hqbot.locales import t
from hqbot.projects import worktrees
from hqbot.projects.content import committed, trees
from hqbot.projects.content.git import GitFailed
from hqbot.projects.content.objects import EMPTY_TREE, STAND_IN, SnapshotGone
from hqbot.projects.content.repository import Repository
from hqbot.projects.content.scope import Scope
from hqbot.projects.content.store import Store

__all__ = ["EMPTY_TREE", "Change", "ContentNotKept", "DiffSummary", "SnapshotGone", "Snapshots"]


class ContentNotKept(SnapshotGone):
    """The file was over the limit or unreadable, so the snapshot knows only its size and time."""


@dataclass(frozen=True)
class Change:
    """`old` and `new` are "mode:blob", or empty where the file is absent."""

    path: str
    old: str
    new: str


@dataclass(frozen=True)
class DiffSummary:
    files: int
    added: int
    removed: int


class Snapshots:
    def __init__(self, folder: Path, store: Path, not_code: Collection[Path] = ()) -> None:
        self._folder, store = files.real(folder), files.real(store)
        self._scope = Scope.of(self._folder, [store, *map(files.real, not_code)])
        self._store = Store(self._scope, store)
        self._objects = self._store.objects

    def may_hold(self, path: Path) -> bool:
        """Whether a write to this path is one to the folder's code, unless git ignores it."""
        path = files.real(path)
        return path.is_relative_to(self._folder) and self._scope.holds(os.fsencode(path.relative_to(self._folder)))

    def take(self) -> str:
        with self._store.locked():
            return self._store.record(self._store.scan().tree)

    def committed(self, commit: str = "HEAD") -> str:
        """The snapshot that a clean checkout of the commit would have."""
        with self._store.locked():
            scan, tree = self._store.scan(), trees.Tree()
            if scan.listing.checkout:
                repository = Repository(scan.listing.checkout, self._folder, commit)
                for path, entry in committed.entries(repository, scan.scope, scan.tree, self._objects):
                    tree.set(path, entry)
            return self._store.record(tree)

    def committed_text(self, path: str, commit: str = "HEAD") -> str | None:
        checkout = worktrees.checkout_of(self._folder)
        if checkout is None or "\n" in path or not self._folder.is_dir():
            return None
        (data,) = Repository(checkout, self._folder).blobs([os.fsencode(f"{commit}:./{path}")])
        return None if data is None else data.decode(errors="replace")

    def changes(self, old: str, new: str) -> list[Change]:
        return [Change(shown(path), was, now) for path, was, now in trees.compare(self._objects, old, new)]

    def read(self, snapshot: str, path: str) -> bytes | None:
        """A file's bytes or a link's target; None if the snapshot has no such file."""
        *folders, name = path.split("/")
        target = snapshot
        for step in (*(folder + "/" for folder in folders), name):
            entries = trees.read(self._objects, target)
            target = next((trees.object_of(entry) for key, entry in entries.items() if shown(key) == step), "")
            if not target:
                return None
        data = self._objects.get(target)
        if data.startswith(STAND_IN):
            raise ContentNotKept(t("snapshots.not_kept", path=path))
        return data

    def patch(self, old: str, new: str, paths: Collection[str] | None = None) -> str:
        """A unified diff, of the given files only if `paths` is not None."""
        return self._diff("--patch", old, new, paths).decode(errors="replace")

    def summary(self, old: str, new: str) -> DiffSummary:
        rows = [line.split(b"\t") for line in self._diff("--numstat", old, new).splitlines()]
        counted = [row for row in rows if row[0] != b"-"]  # a binary file has no lines
        return DiffSummary(len(rows), sum(int(row[0]) for row in counted), sum(int(row[1]) for row in counted))

    def prune(self, keep: Collection[str]) -> None:
        """Drop what neither `keep`, the latest state nor the last day's snapshots need."""
        with self._store.locked():
            self._store.prune(keep)

    def _diff(self, form: str, old: str, new: str, paths: Collection[str] | None = None) -> bytes:
        wanted = None if paths is None else set(paths)
        before, after = trees.Tree(), trees.Tree()
        for path, was, now in trees.compare(self._objects, old, new):
            if wanted is None or shown(path) in wanted:
                before.set(path, was)
                after.set(path, now)
        with self._store.locked():
            old, new = before.write(self._objects), after.write(self._objects)
            try:
                return b"" if old == new else self._objects.git.run("diff-tree", "-r", form, old, new)
            except GitFailed as error:
                raise SnapshotGone(t("snapshots.gone")) from error


def shown(path: bytes) -> str:
    """A path as changes name it."""
    return path.decode(errors="backslashreplace")
