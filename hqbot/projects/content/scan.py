"""A folder's content as last seen, and bringing that up to date."""

import os
import stat
from contextlib import suppress

from hqbot import files, limits
from hqbot.projects.content import stamps
from hqbot.projects.content.listing import Listing
from hqbot.projects.content.objects import Objects
from hqbot.projects.content.repository import Repository
from hqbot.projects.content.scope import Scope
from hqbot.projects.content.trees import Tree, object_of
from hqbot.projects.content.watchlist import Watchlist

# Below these, own copies are quick to make, and nothing that happens to the repository can take them away.
BORROW_ABOVE_FILES = 500
_BORROW_ABOVE_BYTES = 16 * limits.MIB


class Scan:
    def __init__(self, scope: Scope, objects: Objects) -> None:
        self.scope = scope
        self.objects = objects
        self.tree = Tree()
        self.listing = Listing(scope, objects.git_dir)
        self._stamps: dict[bytes, int | None] = dict.fromkeys(self.listing.paths())
        self._watchlist = Watchlist(objects.git_dir, scope.folder)
        self._borrowed: set[bytes] = set()
        self._packs_stamp = ""

    def update(self) -> float:
        """Return roughly what share of a scan from nothing this one had to do."""
        relisted = self._relist()
        checked = self._recall_lost_blobs()
        prefix, known, lstat, stamp_of = self.scope.prefix, self._stamps, stamps.lstat, stamps.of
        suspects = self._watchlist.suspects()
        paths = known if suspects is None else suspects & known.keys()
        changed = [path for path in paths if stamp_of(lstat(prefix + path)) != known[path]]
        self._borrowed.difference_update(changed)
        for path in self._borrow(changed):
            status = lstat(prefix + path)
            known[path] = stamps.settled(status)
            self.tree.set(path, self._store(prefix + path, status) if status else "")
        renewed = self._watchlist.renew(prefix, known)
        return 1 if renewed or checked else (relisted + len(changed)) / (len(known) + 1)

    def _relist(self) -> int:
        """Return for how many paths the answer is new."""
        state = self.listing.refresh()
        if state == "same":
            return 0
        if state == "outdated":
            self.listing = Listing(self.scope, self.objects.git_dir)
        paths = self.listing.paths()
        removed = self._stamps.keys() - paths
        for path in removed:
            del self._stamps[path]
            self._borrowed.discard(path)
            self.tree.set(path, "")
        for path in paths - self._stamps.keys():
            self._forget(path)
        return len(paths) + 1 if state == "outdated" else len(removed)

    def _forget(self, path: bytes) -> None:
        self._stamps[path] = None
        self._watchlist.unlisted.add(path)

    def _store(self, path: bytes, status: os.stat_result) -> str:
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)):
            return ""
        data = _content(path, status)
        if data is None:
            blob = self.objects.put_stand_in(f"{status.st_size} bytes, {status.st_mtime_ns}, {status.st_ctime_ns}")
        else:
            blob = self.objects.put(b"blob", data)
        return f"{stamps.git_mode(status):o}:{blob}"

    def _borrow(self, changed: list[bytes]) -> list[bytes]:
        """Take what the repository already holds from there, and return the paths that must still be read."""
        checkout, prefix = self.listing.checkout, self.scope.prefix
        found = {path: status for path in changed if (status := stamps.lstat(prefix + path))}
        small = {path: status for path, status in found.items() if status.st_size <= limits.SNAPSHOT_FILE_BYTES}
        size = sum(status.st_size for status in small.values())
        if checkout is None or (len(small) <= BORROW_ABOVE_FILES and size <= _BORROW_ABOVE_BYTES):
            return changed
        settled = {path: stamps.settled(status) for path, status in small.items()}
        repository = Repository(checkout, self.scope.folder)
        blobs = {path: repository.entries[path][1] for path in small if repository.vouches_for(path, small[path])}
        if any(len(blob) != 40 for blob in blobs.values()):  # snapshots are SHA-1, whatever the repository is
            return changed
        self.objects.borrow_from(checkout.common_dir / "objects")
        for (path, blob), blob_size in zip(blobs.items(), self.objects.sizes(list(blobs.values())), strict=True):
            if blob_size == small[path].st_size:  # or else git converted the file on its way in
                self.tree.set(path, f"{stamps.git_mode(small[path]):o}:{blob}")
                self._stamps[path] = settled[path]
                self._borrowed.add(path)
        return [path for path in changed if path not in self._borrowed]

    def _recall_lost_blobs(self) -> bool:
        """After a garbage collection, or with the repository gone, read again what can no longer be borrowed."""
        checkout = self.listing.checkout
        stamp = files.stamp(checkout.common_dir / "objects/pack") if checkout else ""
        if stamp == self._packs_stamp:
            return False
        self._packs_stamp = stamp
        paths = list(self._borrowed)
        sizes = self.objects.sizes([object_of(self.tree.get(path)) for path in paths]) if paths else []
        for path, size in zip(paths, sizes, strict=True):
            if size is None:
                self._forget(path)
        return True


def _content(path: bytes, status: os.stat_result) -> bytes | None:
    if status.st_size > limits.SNAPSHOT_FILE_BYTES:
        return None
    with suppress(OSError):
        if stat.S_ISLNK(status.st_mode):
            return os.readlink(path)
        # The flags matter if a pipe or a link has taken the file's place since the lstat.
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb") as file:
            return file.read(status.st_size)
    return None
