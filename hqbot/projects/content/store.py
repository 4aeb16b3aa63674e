"""The private folder behind one project's snapshots, shared by threads and processes."""

import os
import pickle
import time
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hqbot import __version__, files
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.content import trees
from hqbot.projects.content.objects import Objects, SnapshotGone, replace
from hqbot.projects.content.scan import Scan
from hqbot.projects.content.scope import Scope

_RECENT_SECONDS = 24 * 3600
# The saved scan only spares a new process some work, and writing a large one costs more than redoing a few files.
_SAVE_ABOVE_SHARE = 0.002


class Store:
    def __init__(self, scope: Scope, path: Path) -> None:
        self.objects = Objects(path)
        self._scope = scope
        self._path = path
        self._saved = path / f"scan-{__version__}"
        self._saved_stamp = ""
        self._unsaved_share = 0.0
        self._recent, self._lock = path / "recent", path / "lock"
        self._scan: Scan | None = None

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            if not self._recent.is_dir():
                self._path.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._recent.mkdir(exist_ok=True)
            with files.locked(self._lock):
                yield
        except OSError as error:
            raise HqError(t("snapshots.store_failed", name=self._scope.folder.name, cause=error.strerror)) from error

    def scan(self) -> Scan:
        """The folder as it is now. Like all below, it needs the lock."""
        if not (os.path.isdir(self._scope.folder) and os.access(self._scope.folder, os.R_OK | os.X_OK)):
            raise HqError(t("snapshots.folder_missing", folder=self._scope.folder.name))
        scan = self._latest()
        self._scan = None  # one that fails half-way is not used again
        self._unsaved_share += scan.update()
        scan.tree.write(self.objects)
        if self._unsaved_share > _SAVE_ABOVE_SHARE or not self._saved_stamp:
            self._save(scan)
        self._scan = scan
        return scan

    def record(self, tree: trees.Tree) -> str:
        snapshot = tree.write(self.objects)
        (self._recent / snapshot).touch()
        return snapshot

    def prune(self, keep: Collection[str]) -> None:
        if not os.path.isdir(self._scope.folder):
            return  # it may be on a disk that comes back
        for marker in self._recent.iterdir():
            if marker.stat().st_mtime < time.time() - _RECENT_SECONDS:
                marker.unlink()
        for saved in self._path.glob("scan-*"):
            if saved != self._saved:
                saved.unlink()
        scan = self._latest()
        self._save(scan)  # makes other processes drop their own scans, whose objects may be about to go
        needed: set[str] = set()
        for snapshot in {*keep, *os.listdir(self._recent), scan.tree.write(self.objects)}:
            with suppress(SnapshotGone):
                trees.mark(self.objects, snapshot, needed)
        for name, path in self.objects.stored():
            if name not in needed:
                path.unlink()

    def _latest(self) -> Scan:
        if self._scan is None or files.stamp(self._saved) != self._saved_stamp:
            self._scan = self._load()
            self._saved_stamp = files.stamp(self._saved)
        return self._scan

    def _save(self, scan: Scan) -> None:
        data = pickle.dumps(scan)
        replace(self._saved, _checksum(data) + data)
        self._saved_stamp, self._unsaved_share = files.stamp(self._saved), 0

    def _load(self) -> Scan:
        with suppress(FileNotFoundError, EOFError, AttributeError, ImportError):  # the last two: saved by other code
            data = self._saved.read_bytes()
            if data[:4] == _checksum(data[4:]):
                scan: Scan = pickle.loads(data[4:])
                if (scan.scope, scan.objects.git_dir) == (self._scope, self._path):
                    return scan
        self._saved.unlink(missing_ok=True)
        self.objects.prepare()
        return Scan(self._scope, self.objects)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)
