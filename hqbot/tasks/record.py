"""A task as the database holds it: the locked copy, the stage, and how it got there."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from hqbot.documents.task import Intent
from hqbot.projects.home import Folder
from hqbot.store.database import Database, Row
from hqbot.tasks.stages import OVER, Stage

_ATTEMPTS = 5
_IN_PROJECT = "folder_id IN (SELECT id FROM folders WHERE project_id = ?)"


class Stale(Exception):
    """Another hook, or the owner, moved the task after this copy was read."""


@dataclass
class Task:
    id: int
    folder_id: int
    stage: Stage
    version: int
    number: int
    baseline: str  # the code before the task
    snapshot: str  # the code as last seen; from SELF_VERIFIED on, as verified
    frozen: str  # the code when planning last began
    opened_at: float
    left_at: Stage = Stage.HOLDING  # its latest stage on the line
    round: int = 0  # each step back starts a new one, in which no earlier ticket counts
    history: list[tuple[str, float, str]] = field(default_factory=list)  # stage, time, reason
    title: str = ""
    session: str = ""
    read: str = ""  # the digest of TASK.md as last read
    text: str = ""  # TASK.md when it last described this task
    locked: Intent | None = None
    refused: str = ""  # the digest of a change to it that the owner turned down
    terms: str = ""  # the digest of what the approved plan binds
    promised: list[str] = field(default_factory=list)  # every check that an approved plan has had
    touched: list[str] = field(default_factory=list)  # paths that agents answer for
    old_review: dict[str, str] = field(default_factory=dict)  # the last task's answers, if the file began with them
    sent_back: dict[str, str] = field(default_factory=dict)
    unwanted: str = ""  # the code that the owner last sent back
    lacks: dict[str, list[str]] = field(default_factory=dict)
    evidence: list[dict[str, Any]] = field(default_factory=list)  # the review card's blocks
    halted_by: str = ""  # the guard that paused it, if one did
    is_approved: bool = False
    is_releasing: bool = False
    retrospective: str = ""

    @property
    def is_over(self) -> bool:
        return self.stage in OVER

    @property
    def reason(self) -> str:
        return self.history[-1][2]


def create(folder: Folder, baseline: str, after: Task | None) -> Task:
    """`after` is the folder's latest task as the caller saw it."""
    db, now = folder.db, time.time()
    with db.transaction():
        if db.value("SELECT max(id) FROM tasks WHERE folder_id = ?", folder.id) != (after and after.id):
            raise Stale
        count = db.value(f"SELECT count(*) FROM tasks WHERE {_IN_PROJECT}", folder.project.id)
        task_id = db.insert("tasks", folder_id=folder.id, stage=Stage.HOLDING, version=0, state="")
        task = Task(task_id, folder.id, Stage.HOLDING, 0, count + 1, baseline, baseline, baseline, now)
        task.history.append((task.stage, now, ""))
        save(db, task)
    return task


def save(db: Database, task: Task) -> None:
    state = json.dumps({name: value for name, value in vars(task).items() if name != "version"}, default=vars)
    with db.transaction():
        stored = db.value("SELECT state FROM tasks WHERE id = ? AND version = ?", task.id, task.version)
        if stored is None:
            raise Stale
        if stored != state:
            task.version += 1
            db.run(
                "UPDATE tasks SET stage = ?, version = ?, state = ? WHERE id = ?",
                task.stage,
                task.version,
                state,
                task.id,
            )


def retrying(attempt: Callable[[], object]) -> None:
    """`attempt` reads the task afresh each time."""
    for _ in range(_ATTEMPTS - 1):
        with suppress(Stale):
            attempt()
            return
    attempt()


def latest(folder: Folder) -> Task | None:
    row = folder.db.row("SELECT * FROM tasks WHERE folder_id = ? ORDER BY id DESC LIMIT 1", folder.id)
    return _task(row) if row else None


def select(db: Database, where: str, *values: object) -> list[Task]:
    return [_task(row) for row in db.rows(f"SELECT * FROM tasks WHERE {where} ORDER BY id", *values)]


def of_project(folder: Folder) -> list[Task]:
    return select(folder.db, _IN_PROJECT, folder.project.id)


def with_goal(folder: Folder, goal: str) -> list[Task]:
    return select(folder.db, f"{_IN_PROJECT} AND json_extract(state, '$.locked.goal') = ?", folder.project.id, goal)


def _task(row: Row) -> Task:
    state = json.loads(row["state"])
    stages = {name: Stage(state[name]) for name in ("stage", "left_at")}
    return Task(**state | stages | {"locked": state["locked"] and Intent(**state["locked"])}, version=row["version"])
