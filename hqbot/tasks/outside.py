"""Code that agents change while no task is open. What the gate lets go of falls to the next task."""

from dataclasses import dataclass, field

from hqbot.gate.rule import Scene
from hqbot.projects.home import Folder
from hqbot.tasks.record import Task

FACT = "outside_tasks"


@dataclass(frozen=True)
class Strays:
    since: str = ""  # the code before them
    contents: dict[str, str] = field(default_factory=dict)  # by path


def of_turn(scene: Scene, last: Task | None) -> Strays:
    """A task may have ended in mid-turn, and what it had changed by then was planned."""
    baseline = scene.session.baseline
    if not (baseline and scene.session.worked):
        return Strays()
    own = {change.path: change.new for change in scene.changes}
    if not last or last.history[-1][1] <= baseline.at:
        return Strays(baseline.snapshot, own)
    later = scene.folder.snapshots.changes(last.snapshot, scene.snapshot)
    return Strays(last.snapshot, {change.path: change.new for change in later if change.path in own})


def kept(folder: Folder) -> Strays:
    return Strays(**folder.recall(FACT, {}))


def with_earlier(scene: Scene, now: Strays) -> Strays:
    """Adds what earlier turns left, unless it has been undone or the owner has since made the file their own."""
    earlier = kept(scene.folder)
    changes = scene.folder.snapshots.changes(earlier.since, scene.snapshot) if earlier.contents else []
    contents = earlier.contents | now.contents
    left = {one.path: one.new for one in changes if one.path in earlier.contents and one.new == contents[one.path]}
    return Strays(earlier.since, left | now.contents) if left else now


def keep(scene: Scene, now: Strays) -> None:
    strays = with_earlier(scene, now)
    scene.folder.remember(FACT, vars(strays) if strays.contents else None)
