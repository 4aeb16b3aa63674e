"""A task's tickets. Each is an event, and a copy that stays with the task."""

import time
from dataclasses import dataclass
from typing import Literal

from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.store import events
from hqbot.store.database import Database
from hqbot.tasks.record import Task

Outcome = Literal["pass", "warn", "off"]


@dataclass(frozen=True)
class Ticket:
    at: float
    guard: str
    outcome: str
    content: str
    detail: str


def held(db: Database, task: Task, content: str) -> dict[str, str]:
    """The outcome, by guard, of each ticket that counts for this content now."""
    rows = db.rows(
        "SELECT guard, outcome FROM task_tickets WHERE task_id = ? AND round = ? AND content = ? ORDER BY id",
        *(task.id, task.round, content),
    )
    return {row["guard"]: row["outcome"] for row in rows}


def issue(folder: Folder, task: Task, guard: str, content: str, outcome: Outcome = "pass", detail: str = "") -> bool:
    """False if the task already holds it."""
    db = folder.db
    if held(db, task, content).get(guard) == outcome:
        return False
    detail = t("tasks.ticket_off") if outcome == "off" else detail
    row = {"task_id": task.id, "round": task.round, "guard": guard, "content": content, "detail": detail}
    db.insert("task_tickets", **row, outcome=outcome, at=time.time())
    shown = " · ".join(filter(None, [t("tasks.name", number=task.number), detail]))
    events.record(db, folder.id, guard, "warn" if outcome == "warn" else "pass", shown, task.session, content)
    return True


def keep_catches(db: Database, task: Task) -> None:
    """Copy what any rule caught while the task was open. Round -1 counts for no move."""
    db.run("DELETE FROM task_tickets WHERE task_id = ? AND round = -1", task.id)
    db.run(
        """INSERT INTO task_tickets (task_id, round, guard, outcome, content, detail, at)
           SELECT ?, -1, rule, outcome, snapshot, detail, at FROM events
           WHERE folder_id = ? AND at >= ? AND outcome IN ('block', 'override', 'gave-up')""",
        *(task.id, task.folder_id, task.opened_at),
    )


def of_task(db: Database, task: Task) -> list[Ticket]:
    rows = db.rows(
        "SELECT at, guard, outcome, content, detail FROM task_tickets WHERE task_id = ? ORDER BY at, id", task.id
    )
    return [Ticket(**row) for row in rows]
