"""Moving a task. Every change of stage passes through `move`, and so through the table."""

import time
from collections import Counter
from collections.abc import Set
from dataclasses import replace

from hqbot.asks import mail
from hqbot.documents.message import Block
from hqbot.documents.task import Draft
from hqbot.errors import HqError
from hqbot.gate import declared
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.store import facts
from hqbot.tasks import asking, record, stages, task_file, tickets
from hqbot.tasks.record import Task
from hqbot.tasks.stages import Move, Stage
from hqbot.tasks.work import named

PULSE = "task_pulse"


def move(folder: Folder, task: Task, how: Move, reason: str = "", held: Set[str] = frozenset()) -> None:
    stage = stages.after(task.stage, how, task.left_at, held)
    if stage is None or (task.is_releasing and how is not Move.FORWARD):
        raise HqError(t("task_cards.releasing" if stage else "task_cards.no_such_move", stage=task.stage))
    with folder.db.transaction():
        if how is not Move.FORWARD:
            task.round, task.is_approved = task.round + 1, False
        if stage in stages.PLANNING and how is not Move.FORWARD and task.terms:
            task.frozen, task.terms = task.snapshot, ""
        task.stage, task.lacks = stage, {}
        task.left_at = stage if stage in stages.LINE else task.left_at
        task.history.append((stage, time.time(), reason))
        record.save(folder.db, task)
        folder.remember(PULSE, None)
        folder.remember(facts.HALTED, stage in stages.HALTED or None)
        outdated = [kind for kind in asking.ALL if kind != asking.GOAL or task.is_over]
        asking.withdraw(folder, outdated, reason or t("task_cards.moved_on", stage=stage))
        _arrive(folder, task)


def send_back(folder: Folder, task: Task, to: Stage, reason: str) -> None:
    """To that stage, or to where the task stands if that is earlier. Something must then change before it goes on."""
    move(folder, task, Move.REJECT, reason)
    return_to(folder, task, to, reason)


def return_to(folder: Folder, task: Task, to: Stage, reason: str) -> None:
    task.left_at = stages.earlier(task.left_at, to)
    draft = task_file.parse(task.text)
    task.sent_back = {"reason": reason, "plan": task_file.plan(draft), "work": task_file.digest(task.snapshot, draft)}
    task.unwanted = task.snapshot
    if to is not Stage.INTENT_LOCKED:
        del task.sent_back["plan"]
    move(folder, task, Move.RESUME, reason)


def declare_scope(folder: Folder, task: Task) -> None:
    """For edit_scope_guard."""
    with folder.db.transaction():
        if task.locked and (known := declared.of(folder)).scope != task.locked.scope:
            declared.save(folder, replace(known, scope=task.locked.scope))


def declare_plan(folder: Folder, draft: Draft, *, is_approved: bool) -> None:
    """For command_guard. Risky commands count only under the plan that named them."""
    risky = task_file.risky_commands(draft)
    declared.save(folder, replace(declared.of(folder), risky_commands=risky, is_approved=is_approved))


def ask_review(folder: Folder, task: Task, *lead: Block) -> None:
    blocks = [*lead, *(Block(**block) for block in task.evidence)]
    asking.ask(folder, task, asking.REVIEW, task.snapshot, blocks, old=task.baseline, new=task.snapshot)


def ask_rollback(folder: Folder, task: Task) -> None:
    paths = changed_paths(folder, task)
    blocks = [Block(t("task_cards.rollback_lead", n=len(paths), paths=named(paths)))]
    asking.ask(folder, task, asking.ROLLBACK, task.snapshot, blocks, old=task.snapshot, new=task.baseline, paths=paths)


def changed_paths(folder: Folder, task: Task) -> list[str]:
    touched = set(task.touched)
    return [one.path for one in folder.snapshots.changes(task.baseline, task.snapshot) if one.path in touched]


def _arrive(folder: Folder, task: Task) -> None:
    if task.stage in stages.PLANNING:
        declared.save(folder, None)
    declare_scope(folder, task)
    if task.stage is Stage.HUMAN_REVIEW:
        ask_review(folder, task)
    elif task.stage is Stage.ROLLBACK:
        ask_rollback(folder, task)
    elif task.stage is Stage.PAUSED:
        asking.ask(folder, task, asking.PAUSED, "", [Block(task.reason), Block(t("task_cards.paused_lead"))])
    elif task.stage is Stage.FAILED:
        asking.ask(folder, task, asking.FAILED, "", [Block(t("task_cards.failed_lead")), Block(task.reason, "output")])
        mail.send(folder, t("tasks.failed", cause=task.reason), session=task.session)
    if task.is_over:
        declared.save(folder, None)
        tickets.keep_catches(folder.db, task)


def archive(folder: Folder, task: Task) -> None:
    """From RELEASED."""
    tickets.keep_catches(folder.db, task)
    catches = Counter(one.guard for one in tickets.of_task(folder.db, task) if one.outcome == "block")
    summary = t(
        "task_cards.retrospective",
        minutes=round((time.time() - task.opened_at) / 60),
        returns=sum(stage in (Stage.REJECTED, Stage.ROLLBACK) for stage, _, _ in task.history),
        catches=", ".join(f"{guard} ×{n}" for guard, n in catches.most_common()) or "0",
    )
    task.retrospective = "\n".join(filter(None, [summary, task_file.parse(task.text).retrospective]))
    tickets.issue(folder, task, "retrospective", task.snapshot, detail=task.retrospective)
    if asking.waiting(folder, [asking.GOAL]):  # the agent has stopped for an answer that will not come
        mail.send(folder, t("tasks.tell_next"), session=task.session)
    move(folder, task, Move.FORWARD, held=tickets.held(folder.db, task, task.snapshot).keys())
