"""Git trees: building, reading and comparing them. An entry is "mode:object", and "" means absent."""

import re
from collections.abc import Iterator

from hqbot.projects.content.objects import EMPTY_TREE, Objects

_FOLDER = "40000:"
_RECORD = re.compile(rb"(\d+) ([^\0]+)\0(.{20})", re.DOTALL)


def object_of(entry: str) -> str:
    return entry.partition(":")[2]


class Tree:
    """A tree under construction. Writing it again costs only the folders that changed."""

    def __init__(self) -> None:
        # A subfolder's name ends in a slash, which is also how git sorts it.
        self._folders: dict[bytes, dict[bytes, str]] = {}
        self._changed: set[bytes] = set()
        self._name = EMPTY_TREE

    def get(self, path: bytes) -> str:
        folder, _, name = path.rpartition(b"/")
        return self._folders.get(folder, {}).get(name, "")

    def set(self, path: bytes, entry: str) -> None:
        folder, _, name = path.rpartition(b"/")
        self._set(folder, name, entry)

    def write(self, objects: Objects) -> str:
        while self._changed:
            deepest = max(map(_depth, self._changed))
            for folder in [folder for folder in self._changed if _depth(folder) == deepest]:
                self._changed.remove(folder)
                entries = self._folders[folder]
                written = objects.put(b"tree", b"".join(_record(*item) for item in sorted(entries.items())))
                if not entries:
                    del self._folders[folder]
                if folder:
                    parent, _, name = folder.rpartition(b"/")
                    self._set(parent, name + b"/", _FOLDER + written if entries else "")
                else:
                    self._name = written
        return self._name

    def _set(self, folder: bytes, name: bytes, entry: str) -> None:
        if self._folders.get(folder, {}).get(name, "") == entry:
            return
        self._changed.add(folder)
        if entry:
            self._folders.setdefault(folder, {})[name] = entry
        else:
            del self._folders[folder][name]


def read(objects: Objects, tree: str) -> dict[bytes, str]:
    """A tree's own entries, with a slash after each subfolder's name."""
    records = _RECORD.findall(objects.get(tree))
    return {name + b"/" * (mode == b"40000"): f"{mode.decode()}:{raw.hex()}" for mode, name, raw in records}


def compare(objects: Objects, old: str, new: str, prefix: bytes = b"") -> Iterator[tuple[bytes, str, str]]:
    if old == new:
        return
    before, after = read(objects, old), read(objects, new)
    for name in sorted({name for name, _ in before.items() ^ after.items()}):
        was, now = before.get(name, ""), after.get(name, "")
        if name.endswith(b"/"):
            yield from compare(objects, object_of(was) or EMPTY_TREE, object_of(now) or EMPTY_TREE, prefix + name)
        else:
            yield prefix + name, was, now


def mark(objects: Objects, tree: str, needed: set[str]) -> None:
    """Add the tree and everything in it to `needed`."""
    if tree not in needed:
        needed.add(tree)
        for name, entry in read(objects, tree).items():
            if name.endswith(b"/"):
                mark(objects, object_of(entry), needed)
            else:
                needed.add(object_of(entry))


def _depth(folder: bytes) -> int:
    return folder.count(b"/") + bool(folder)


def _record(name: bytes, entry: str) -> bytes:
    mode, _, target = entry.partition(":")
    return b"%s %s\0%s" % (mode.encode(), name.rstrip(b"/"), bytes.fromhex(target))
