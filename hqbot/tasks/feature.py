from collections.abc import Iterator

from hqbot.gate.feature import Feature
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.tasks import decisions, hooks, line, outside, owner, record, release, report
from hqbot.tasks.guards import peer_review
from hqbot.tasks.stages import Move, Stage
from hqbot.tasks.work import Work


def _scan(folder: Folder) -> bool:
    task, policy = record.latest(folder), folder.project.policy
    if task is None or task.is_over or task.is_releasing:
        return False
    if policy.level != "tasks":
        line.move(folder, task, Move.END, t("task_cards.level_lowered"))
    elif peer_review.has_news(Work(folder, task, task.text)):
        owner.catch_up(folder)
    return False


def _snapshots(folder: Folder) -> Iterator[str]:
    """The archive keeps the diff's summary, not the diff."""
    task = record.latest(folder)
    if task and task.stage not in (Stage.ARCHIVED, Stage.ENDED):
        yield from (task.baseline, task.snapshot, task.frozen)
    if since := outside.kept(folder).since:
        yield since


FEATURE = Feature(
    rules=hooks.RULES,
    kinds=decisions.KINDS,
    progress=report.progress,
    scan=_scan,
    snapshots_in_use=_snapshots,
    on_tick=release.start_due,
)
