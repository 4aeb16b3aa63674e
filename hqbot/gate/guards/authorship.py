"""Tells an agent's own changes from those that a pull, a merge or a checkout brought in."""

import math
import os
from collections.abc import Sequence

from hqbot.gate.rule import Scene
from hqbot.projects import worktrees
from hqbot.projects.content.git import Git, GitFailed
from hqbot.projects.content.repository import Repository
from hqbot.projects.snapshots import Change


def own(scene: Scene, changes: Sequence[Change]) -> list[Change]:
    """Leaves out files that are just as a commit from before the turn has them. It runs git, so ask it last."""
    folder, baseline = scene.folder, scene.session.baseline
    checkout = worktrees.checkout_of(folder.path)
    if not changes or not checkout or not baseline:
        return list(changes)
    git, start = Git(checkout.git_dir, checkout.root, folder.path), math.floor(baseline.at)
    try:
        written = _committed_since(git, start)
        tracked = Repository(checkout, folder.path, _head_at(git, start)).entries
    except GitFailed:  # nothing is committed yet
        return list(changes)
    written |= {change.path for change in folder.snapshots.changes(folder.snapshots.committed(), scene.snapshot)}
    # Deleting an untracked file also leaves the folder just as the commit has it.
    return [one for one in changes if one.path in written or not (one.new or os.fsencode(one.path) in tracked)]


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
            paths.add(record.removeprefix(b"\n").decode(errors="backslashreplace"))
    return paths
