"""The tree that a clean checkout of a commit would have."""

import os
from collections.abc import Iterator

from hqbot.projects import worktrees
from hqbot.projects.content import stamps
from hqbot.projects.content.objects import Objects
from hqbot.projects.content.repository import Repository
from hqbot.projects.content.scope import Scope
from hqbot.projects.content.trees import Tree, object_of

_SUBMODULE = "160000"


def entries(
    repository: Repository, scope: Scope, current: Tree, objects: Objects, top: bytes = b""
) -> Iterator[tuple[bytes, str]]:
    """Files that are as committed keep their `current` entry, so that filtered and huge files compare equal."""
    prefix, differing = scope.prefix + top, []
    for path, (mode, name) in repository.entries.items():
        if not scope.holds(top + path):
            continue
        entry = current.get(top + path)
        if mode == _SUBMODULE:
            if nested := worktrees.checkout_at(repository.folder / os.fsdecode(path)):
                yield from entries(Repository(nested, nested.root, name), scope, current, objects, top + path + b"/")
        elif entry == f"{mode}:{name}" or (
            (status := stamps.lstat(prefix + path)) and repository.vouches_for(path, status)
        ):
            yield top + path, entry
        elif entry or not repository.is_sparse(path):
            differing.append((path, mode, name, entry))
    blobs = repository.blobs([name.encode() for _, _, name, _ in differing]) if differing else iter(())
    for (path, mode, name, entry), data in zip(differing, blobs, strict=True):
        if data is None:
            yield top + path, f"{mode}:{objects.put_stand_in(name)}"
            continue
        if entry and b"\r\n" not in data and b"\r\n" in objects.get(object_of(entry)):
            data = repository.checked_out(path)
        yield top + path, f"{mode}:{objects.put(b'blob', data)}"
