"""Tells an agent's own changes from those that a pull, a merge or a checkout brought in."""

from collections.abc import Sequence

from hqbot.gate.rule import Scene
from hqbot.projects import history
from hqbot.projects.snapshots import Change


def own(scene: Scene, changes: Sequence[Change]) -> list[Change]:
    """Leaves out files that are just as a commit from before the turn has them. It runs git, so ask it last."""
    snapshots, baseline = scene.folder.snapshots, scene.session.baseline
    past = history.since(scene.folder.path, baseline.at) if changes and baseline else None
    if past is None:
        return list(changes)
    written = past.committed_since | {one.path for one in snapshots.changes(snapshots.committed(), scene.snapshot)}
    # Deleting an untracked file also leaves the folder just as the commit has it.
    return [one for one in changes if one.path in written or not (one.new or one.path in past.tracked_then)]
