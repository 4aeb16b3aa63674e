"""Where a folder lies in git's checkouts, learned from files alone because the hook waits for it.

Folders are given with their links resolved.
"""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from hqbot import files


@dataclass(frozen=True)
class Checkout:
    root: Path
    git_dir: Path
    common_dir: Path

    @property
    def is_linked(self) -> bool:
        return self.git_dir != self.common_dir


def checkout_at(root: Path) -> Checkout | None:
    """The checkout whose top is exactly this folder."""
    dot_git = os.path.join(root, ".git")
    if os.path.isdir(f"{dot_git}/objects") and os.path.isfile(f"{dot_git}/HEAD"):
        return _plain_checkout(root)
    if not os.path.isfile(dot_git):
        return None
    git_dir = files.real(root / _text(root / ".git").removeprefix("gitdir: "))
    shared = _text(git_dir / "commondir")
    common_dir = files.real(git_dir / shared) if shared else git_dir
    is_whole = os.path.isfile(f"{git_dir}/HEAD") and os.path.isdir(f"{common_dir}/objects")
    return Checkout(root, git_dir, common_dir) if is_whole else None


@lru_cache(maxsize=1024)
def _plain_checkout(root: Path) -> Checkout:
    """Building the paths costs more than the file system calls, and the board asks for every project."""
    return Checkout(root, root / ".git", root / ".git")


def checkout_of(folder: Path) -> Checkout | None:
    return checkout_at(folder) or next(filter(None, map(checkout_at, folder.parents)), None)


def checkout_root(folder: Path) -> Path | None:
    checkout = checkout_of(folder)
    return checkout.root if checkout else None


def linked(root: Path) -> list[Path]:
    """The folder's existing counterparts in the repository's other worktrees."""
    checkout = checkout_of(root)
    if checkout is None or not os.path.isdir(f"{checkout.common_dir}/worktrees"):
        return []
    records = sorted(checkout.common_dir.glob("worktrees/*/gitdir"))
    tops = [_main_root(checkout), *(files.real(record.parent / _text(record)).parent for record in records)]
    others = (checkout_at(top) for top in tops if top and top != checkout.root)
    inside = root.relative_to(checkout.root)
    # A worktree that was deleted by hand leaves its record, and another repository may have taken its place.
    folders = (other.root / inside for other in others if other and other.common_dir == checkout.common_dir)
    return [folder for folder in folders if os.path.isdir(folder)]


def main_counterpart(folder: Path) -> Path | None:
    """For a folder inside a linked worktree, the same folder in the main checkout."""
    checkout = checkout_of(folder)
    if checkout is None or not checkout.is_linked:
        return None
    main = _main_root(checkout)
    return main / folder.relative_to(checkout.root) if main else None


def born_at(folder: Path) -> float:
    """When the linked worktree was added; 0 for any other folder."""
    if checkout := checkout_of(folder):
        with suppress(OSError):
            return (checkout.git_dir / "commondir").stat().st_mtime
    return 0


def first_commit(folder: Path) -> str:
    """The commit that a linked worktree began at, as far as its reflog tells; otherwise HEAD."""
    checkout = checkout_of(folder)
    entry = _text(checkout.git_dir / "logs" / "HEAD").split(" ", 2) if checkout and checkout.is_linked else []
    return entry[1] if len(entry) == 3 and entry[1].isalnum() else "HEAD"


def _main_root(checkout: Checkout) -> Path | None:
    if checkout.common_dir.name == ".git":
        return checkout.common_dir.parent
    for line in _text(checkout.common_dir / "config").splitlines():  # a submodule's git folder lies elsewhere
        key, _, value = line.partition("=")
        if key.strip() == "worktree":
            return files.real(checkout.common_dir / value.strip().strip('"'))
    return None


def _text(path: Path) -> str:
    with suppress(OSError), open(path, "rb") as file:
        return os.fsdecode(file.read(65536).partition(b"\0")[0]).rstrip("\r\n")
    return ""
