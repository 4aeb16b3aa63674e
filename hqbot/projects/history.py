"""What a folder's repository says happened since a moment. It runs git."""

import math
from dataclasses import dataclass
from pathlib import Path

from hqbot.projects import snapshots, worktrees
from hqbot.projects.content.git import Git, GitFailed
from hqbot.projects.content.repository import Repository


@dataclass(frozen=True)
class History:
    tracked_then: set[str]
    committed_since: set[str]


def since(folder: Path, moment: float) -> History | None:
    """None without a repository, or before its first commit."""
    checkout = worktrees.checkout_of(folder)
    if checkout is None:
        return None
    git, start = Git(checkout.git_dir, checkout.root, folder), math.floor(moment)
    try:
        tracked = Repository(checkout, folder, _head_at(git, start)).entries
        return History(set(map(snapshots.shown, tracked)), _committed_since(git, start))
    except GitFailed:
        return None


def _head_at(git: Git, start: int) -> str:
    reflog = ("rev-list", "--walk-reflogs", "HEAD")
    moves = git.run(*reflog, f"--since=@{start} +0000").split()
    commits = git.run(*reflog, f"--max-count={len(moves) + 1}").split()
    return commits[-1].decode() if commits else "HEAD"


def _committed_since(git: Git, start: int) -> set[str]:
    """By the author's date, which a rebase keeps."""
    options = ("--format=/%at", "--name-only", "--no-renames", "--relative", "--no-show-signature")
    paths, is_new = set(), False
    for record in git.records("log", *options, f"--since=@{start} +0000"):
        if record.startswith(b"/"):
            is_new = int(record[1:]) >= start
        elif is_new:
            paths.add(snapshots.shown(record.removeprefix(b"\n")))
    return paths
