"""Which paths of a folder are code. Only folders that changed are read again, and git is asked only about new names."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from hqbot.projects import worktrees
from hqbot.projects.content import stamps
from hqbot.projects.content.git import Git
from hqbot.projects.content.ignores import Ignores
from hqbot.projects.content.scope import Scope, is_litter

_GIT = frozenset({b".git", b".git/"})


@dataclass
class _Folder:
    stamp: int | None
    names: set[bytes]  # a subfolder's ends in a slash
    is_code: dict[bytes, bool] = field(default_factory=dict)


class Listing:
    """Folders are keyed by their path with a final slash; the top one is b""."""

    def __init__(self, scope: Scope, private_git_dir: Path) -> None:
        self._scope = scope
        self._prefix = scope.prefix
        self._found = self.checkout = worktrees.checkout_of(scope.folder)
        self._folders: dict[bytes, _Folder] = {}
        self._nested: dict[bytes, worktrees.Checkout | None] = {}
        self._ignores: dict[bytes, Ignores] = {}
        if self.checkout:
            self._ignores[b""] = _ignores_of(self.checkout, scope.folder)
            if self.checkout.root != scope.folder and _disowned(self._ignores[b""]):
                self.checkout = None
        if self.checkout is None:
            self._ignores[b""] = Ignores(Git(private_git_dir, scope.folder, scope.folder), private_git_dir)

    def refresh(self) -> Literal["same", "changed", "outdated"]:
        """Say whether paths() may have changed, or the rules have, so that only a new Listing will do."""
        if (
            worktrees.checkout_of(self._scope.folder) != self._found
            or any(worktrees.checkout_at(self._path(top)) != found for top, found in self._nested.items())
            or any(ignores.rules_changed() for ignores in self._ignores.values())
        ):
            return "outdated"
        changed = False
        for path, folder in self._folders.items():
            if stamps.of(stamps.lstat(self._prefix + path)) != folder.stamp:
                before = folder.names
                folder.stamp, folder.names = self._read(path)
                if (folder.names ^ before) & {b".gitignore", *_GIT}:
                    return "outdated"
                if folder.names != before:
                    changed = True
                    folder.is_code = {name: is_code for name, is_code in folder.is_code.items() if name in folder.names}
        for ignores in self._ignores.values():
            changed |= ignores.refresh_tracked()
        return "changed" if changed else "same"

    def paths(self) -> set[bytes]:
        found: set[bytes] = set()
        known, self._folders = self._folders, {}
        level = {b"": b""}  # each folder, and the top of the repository that it belongs to
        while level:
            for path in level:
                self._folders[path] = known.get(path) or _Folder(*self._read(path))
            level = {path: top for path, above in level.items() if (top := self._top_of(path, above)) is not None}
            self._judge_new_names(level)
            below = {}
            for path, top in level.items():
                tracked = self._ignores[top].tracked_anyway
                for name, is_code in self._folders[path].is_code.items():
                    if name.endswith(b"/"):
                        if is_code or (path + name)[len(top) : -1] in tracked:  # the latter is a submodule
                            below[path + name] = top
                    elif is_code:
                        found.add(path + name)
            level = below
        for top, ignores in self._ignores.items():
            found.update(filter(self._scope.holds, (top + path for path in ignores.tracked_anyway)))
        return found

    def _read(self, path: bytes) -> tuple[int | None, set[bytes]]:
        stamp = stamps.settled(stamps.lstat(self._prefix + path))
        with suppress(OSError), os.scandir(self._prefix + path) as entries:
            kept = (entry for entry in entries if not self._scope.skips(path + entry.name))
            return stamp, {entry.name + b"/" * entry.is_dir(follow_symlinks=False) for entry in kept}
        return stamp, set()

    def _top_of(self, path: bytes, above: bytes) -> bytes | None:
        """None for another worktree of the project's own repository, which is not this folder's code."""
        if not path or self._folders[path].names.isdisjoint(_GIT):
            return above
        nested = self._nested[path] = worktrees.checkout_at(self._path(path))
        if nested is None:
            return above
        if self._found and nested.common_dir == self._found.common_dir:
            return None
        if path not in self._ignores:
            self._ignores[path] = _ignores_of(nested, nested.root)
        return path

    def _judge_new_names(self, level: dict[bytes, bytes]) -> None:
        questions: dict[bytes, list[tuple[_Folder, bytes, bytes]]] = defaultdict(list)
        for path, top in level.items():
            folder = self._folders[path]
            for name in folder.names - folder.is_code.keys():
                if name == b".gitignore":
                    self._ignores[top].watch(self._prefix + path + name)
                if name in _GIT or is_litter(name.rstrip(b"/")):
                    folder.is_code[name] = False
                else:
                    questions[top].append((folder, name, path[len(top) :] + name.rstrip(b"/")))
        for top, asked in questions.items():
            ignored = self._ignores[top].ignored([path for _, _, path in asked])
            for folder, name, path in asked:
                folder.is_code[name] = path not in ignored

    def _path(self, path: bytes) -> Path:
        return self._scope.folder / os.fsdecode(path)


def _ignores_of(checkout: worktrees.Checkout, folder: Path) -> Ignores:
    return Ignores(Git(checkout.git_dir, checkout.root, folder), checkout.common_dir)


def _disowned(ignores: Ignores) -> bool:
    """A project that the repository around it ignores whole, as a dotfiles repository does, would have no code."""
    git = ignores.git
    itself = os.fsencode(git.cwd.relative_to(git.work_tree))
    question = b"./%s\0" % itself
    from_top = Git(git.git_dir, git.work_tree, git.work_tree)
    return not ignores.tracked_anyway and bool(
        from_top.run("check-ignore", "--no-index", "-z", "--stdin", stdin=question)
    )
