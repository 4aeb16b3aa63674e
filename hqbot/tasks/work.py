"""What a task's guards look at, and what a guard is."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from hqbot.documents.config import Mode, Policy
from hqbot.documents.task import Draft
from hqbot.gate import changes, rule
from hqbot.projects import sessions
from hqbot.projects.home import Folder
from hqbot.projects.snapshots import Change
from hqbot.tasks import task_file
from hqbot.tasks.record import Task
from hqbot.tasks.stages import HALTED, PLANNING, VERIFIED, Stage, earlier

_PATHS_NAMED = 8


@dataclass
class Work:
    folder: Folder
    task: Task
    text: str
    problem: str = ""  # why TASK.md cannot be read
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    is_acting: bool = False  # the agent is using a tool that may change code
    is_stopping: bool = False
    is_briefed: bool = True
    warnings: list[str] = field(default_factory=list)  # from guards that only warn

    @property
    def policy(self) -> Policy:
        return self.folder.project.policy

    @property
    def draft(self) -> Draft:
        return task_file.parse(self.text)

    @property
    def is_edited(self) -> bool:
        return task_file.digest(self.text) != self.task.read

    @cached_property
    def snapshot(self) -> str:
        """The code now. Whoever runs checks sets it to what they left behind."""
        return self.folder.snapshots.take()

    @property
    def changes(self) -> list[Change]:
        return self.folder.snapshots.changes(self.task.baseline, self.snapshot)

    @cached_property
    def own_paths(self) -> list[str]:
        """The changed files that agents answer for. The owner may have edited others between turns."""
        touched = self._note_touched()
        return [change.path for change in self.changes if change.path in touched]

    def take_stock(self) -> None:
        """Before a move off the line, which can take no snapshot inside its transaction."""
        task = self.task
        self._note_touched()
        if task.snapshot != self.snapshot and task.stage in HALTED:
            task.left_at = earlier(task.left_at, Stage.EXECUTING)
        if task.stage not in VERIFIED:
            task.snapshot = self.snapshot

    def _note_touched(self) -> set[str]:
        folder, touched = self.folder, set(self.task.touched)
        for session in sessions.recent(folder.db, folder.project.id):
            if session.folder_id == folder.id and session.worked and session.baseline:
                touched |= {change.path for change in changes.of_session(folder, session, self.snapshot)}
        self.task.touched = sorted(touched)
        return touched

    @property
    def content(self) -> str:
        """What the tickets of the present stage are good for."""
        if self.task.stage in (*PLANNING, Stage.PLAN_APPROVED):
            return task_file.digest(self.draft.intent, task_file.plan(self.draft))
        return self.snapshot


@dataclass(frozen=True)
class Guard:
    """`lacks` says, in sentences for the agent, what stands between the task and this guard's ticket."""

    name: str
    lacks: Callable[[Work], Iterable[str]]
    is_wanted: Callable[[Policy], bool] | None = None
    comes_last: bool = False  # it troubles someone else, so it is asked only once nothing else is lacking

    def mode(self, policy: Policy) -> Mode:
        return "off" if self.is_wanted and not self.is_wanted(policy) else rule.mode(policy, self.name, "tasks")


def named(paths: Iterable[str]) -> str:
    listed = list(paths)
    return ", ".join(listed[:_PATHS_NAMED]) + (f" (+{len(listed) - _PATHS_NAMED})" if listed[_PATHS_NAMED:] else "")
