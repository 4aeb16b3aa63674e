"""Where each task stands and what it lacks, for `hqbot task`, /tasks and the board."""

from collections.abc import Iterator
from typing import Any

from hqbot.documents.message import Block, Message, shortened
from hqbot.locales import t
from hqbot.projects.home import Folder, Home
from hqbot.projects.registry import Project
from hqbot.tasks import advance, asking, record, stages, task_file, tickets
from hqbot.tasks.record import Task
from hqbot.tasks.stages import Stage
from hqbot.tasks.work import Work

Listed = list[tuple[Folder, Task]]


def listing(home: Home, project: Project | None = None, *, with_past: bool = False) -> Listed:
    """Each folder's latest task, or all its tasks."""
    found = [(folder, record.select(home.db, "folder_id = ?", folder.id)) for folder in home.folders(project)]
    return [(folder, task) for folder, tasks in found for task in tasks[0 if with_past else -1 :]]


def lacks(folder: Folder, task: Task) -> list[str]:
    if task.is_over:
        return []
    waiting = [t("task_cards.waits_for", ask=ask.label) for ask in asking.waiting(folder)]
    if task.is_approved:
        return [t("task_cards.releasing" if task.is_releasing else "task_cards.release_due", stage=task.stage)]
    found = {name: texts for name, texts in task.lacks.items() if name != "plan_approval"}
    if task.stage is Stage.EXECUTING:
        # What only a stop can tell stands as the last stop left it.
        work = Work(folder, task, task.text)
        left = [one.title for one in work.draft.subtasks if not one.is_ticked]
        found = advance.holding(work, advance.lacks(work, ["goal_locker"])) | found
        if left and "test_trigger" not in found:
            found["test_trigger"] = [t("task_guards.queue_left", n=len(left), title=left[0])]
        found = found or {"": [t("task_cards.not_stopped")]}
    lines = [f"{name}: {text}".removeprefix(": ") for name, texts in found.items() for text in texts]
    return [*waiting, *lines]


def facts(folder: Folder, task: Task) -> dict[str, Any]:
    return {
        "project": folder.project.name,
        "folder": folder.path,
        "number": task.number,
        "title": task.title,
        "stage": task.stage,
        "reason": task.reason,
        "locked": task.locked and vars(task.locked),
        "lacks": lacks(folder, task),
        "history": [{"stage": stage, "at": at, "reason": reason} for stage, at, reason in task.history],
        "tickets": [vars(ticket) for ticket in tickets.of_task(folder.db, task)],
        "evidence": [block["text"] for block in task.evidence if block["text"]],
        "retrospective": task.retrospective,
    }


def overview(listed: Listed) -> Message:
    blocks = [block for folder, task in listed for block in (Block(), *_summary(folder, task))]
    return Message(blocks[1:] or [Block(t("task_cards.no_tasks"))])


def details(folder: Folder, task: Task) -> Message:
    entries = [(at, f"→ {stage} {reason}") for stage, at, reason in task.history]
    entries += [(one.at, f"{one.outcome} {one.guard} {one.detail}") for one in tickets.of_task(folder.db, task)]
    local = folder.home.settings.local
    trail = "\n".join(f"{local(at):%m-%d %H:%M} {shortened(text, 140)}" for at, text in sorted(entries))
    evidence = [Block(), *(Block(**block) for block in task.evidence)] if task.evidence else []
    return Message([*_summary(folder, task), *evidence, Block(), Block(trail, "code")])


def progress(folder: Folder) -> Iterator[str]:
    task = record.latest(folder) if folder.project.policy.level == "tasks" else None
    if task and task.stage not in (Stage.ARCHIVED, Stage.ENDED):
        yield f"📋 {_name(task)} · {task.stage}"


def _name(task: Task) -> str:
    return " · ".join(filter(None, [t("tasks.name", number=task.number), shortened(task.title, 80)]))


def _summary(folder: Folder, task: Task) -> list[Block]:
    reached = stages.LINE.index(task.left_at) + 1
    standing = f"{'●' * reached}{'○' * (len(stages.LINE) - reached)} {task.stage}"
    subtasks = task_file.parse(task.text).subtasks
    if subtasks and task.stage is Stage.EXECUTING:
        standing += f" · {sum(one.is_ticked for one in subtasks)}/{len(subtasks)}"
    notes = [task.reason if task.stage not in stages.LINE else "", task.retrospective]
    notes += [f"– {lack}" for lack in lacks(folder, task)]
    lines = [Block(shortened(note, 240)) for note in notes if note]
    return [Block(f"{folder.label} · {_name(task)}", "heading"), Block(standing), *lines]
