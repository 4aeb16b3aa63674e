"""Opening and closing the asks that belong to a folder's task. decisions.py says what their answers do."""

from collections.abc import Sequence
from dataclasses import asdict

from hqbot.asks import ledger
from hqbot.documents.message import Block, shortened
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.tasks.record import Task

PLAN, GOAL, REVIEW, PAUSED, FAILED, ROLLBACK = ALL = (
    "task-plan",
    "task-goal",
    "task-review",
    "task-paused",
    "task-failed",
    "task-rollback",
)


def ask(folder: Folder, task: Task, kind: str, key: str, blocks: Sequence[Block], **data: object) -> None:
    """`key` names what is shown. An open ask about something else is revised, so that its buttons stop counting."""
    title = t(f"task_cards.title_{kind.removeprefix('task-')}", title=shortened(task.title, 80))
    data |= {"task": task.id, "blocks": [asdict(block) for block in blocks]}
    with folder.db.transaction():
        current = next(iter(ledger.open_in(folder, kind)), None)
        if current is None:
            ledger.create(folder, kind, title, data, key=key, session=task.session)
        elif current.key != key:
            ledger.revise(folder.db, current, title, data, key=key)


def waiting(folder: Folder, kinds: Sequence[str] = ALL) -> list[ledger.Ask]:
    marks = ", ".join("?" * len(kinds))
    return ledger.select(folder.db, f"a.state = 'open' AND a.folder_id = ? AND a.kind IN ({marks})", folder.id, *kinds)


def withdraw(folder: Folder, kinds: Sequence[str], why: str) -> None:
    for one in waiting(folder, kinds):
        if not ledger.answers(folder.db, one):  # else it is its own answer that is being applied
            ledger.close(folder.db, one.id, "withdrawn", why)


def labelled(label: str, *lines: str) -> list[Block]:
    return [Block(), Block(label, "heading"), *(Block(shortened(line, 600)) for line in lines)] if any(lines) else []
