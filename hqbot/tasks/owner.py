"""What the owner can do to a task, from a card or from the terminal."""

from contextlib import suppress
from functools import partial

from hqbot import files, project_files
from hqbot.asks import mail
from hqbot.errors import HqError
from hqbot.gate import journal
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.store import events
from hqbot.tasks import advance, line, record, stages, task_file
from hqbot.tasks.record import Task
from hqbot.tasks.stages import Move, Stage
from hqbot.tasks.work import Work

PATCH = f"{project_files.JOURNAL}/rollback.patch"


def catch_up(folder: Folder) -> None:
    """Bring the task into line with the files, so that a decision is about what is really there."""
    record.retrying(partial(_catch_up, folder))


def _catch_up(folder: Folder) -> None:
    task = record.latest(folder)
    if task is None or task.is_releasing or task.stage in (Stage.ARCHIVED, Stage.ENDED) or not folder.path.is_dir():
        return
    work, was = Work(folder, task, *task_file.read(folder)), task.stage
    if task.stage is not Stage.HOLDING:  # the file may be half-typed, and only an agent's hook locks it
        advance.advance(work)
    work.take_stock()
    with folder.db.transaction():
        record.save(folder.db, task)
        if was in stages.VERIFIED and task.stage is Stage.EXECUTING:
            mail.send(folder, t("tasks.voided"), session=task.session)
        if task.stage is Stage.ROLLBACK:
            line.ask_rollback(folder, task)
    if task.stage is Stage.ROLLBACK:
        _write_patch(folder, task)


def decide(folder: Folder, task: Task, choice: str, text: str) -> None:
    """Inside a transaction, after `catch_up`."""
    reason, halted_by, task.halted_by = text or t("task_cards.no_reason"), task.halted_by, ""
    if choice == "resume" and halted_by:
        events.record(folder.db, folder.id, halted_by, "override", task.reason, task.session)
    if choice in ("rework", "replan"):
        line.send_back(folder, task, Stage.EXECUTING if choice == "rework" else Stage.INTENT_LOCKED, reason)
    elif choice == "rollback" and not line.changed_paths(folder, task):
        raise HqError(t("task_cards.nothing_to_roll_back"))
    else:
        how = {"pause": Move.PAUSE, "resume": Move.RESUME, "rollback": Move.ROLL_BACK, "end": Move.END}[choice]
        line.move(folder, task, how, text or t(f"task_cards.by_owner_{choice}"))


def command(folder: Folder, choice: str, text: str, key: str) -> None:
    """A decision that no card asked for. `key` makes a repeated request act once."""
    catch_up(folder)
    with folder.db.transaction(durable=True):
        task = record.latest(folder)
        if task is None:
            raise HqError(t("task_cards.no_task", project=folder.label))
        if folder.db.first_time(key):
            decide(folder, task, choice, text)
            if words := letter(choice, text):
                mail.send(folder, words, session=task.session)
    catch_up(folder)


def letter(choice: str, text: str) -> str:
    """What the agent is told of a decision. A letter wakes it, so one is sent only when there is work to do."""
    if choice in ("pause", "rollback", "approve", "dismiss"):
        return ""
    return " ".join(filter(None, [t(f"tasks.tell_{choice}"), text and t("tasks.owner_says", text=text)]))


def reverse_patch(folder: Folder, task: Task) -> str:
    return folder.snapshots.patch(task.snapshot, task.baseline, line.changed_paths(folder, task))


def _write_patch(folder: Folder, task: Task) -> None:
    path = folder.path / PATCH
    if journal.directory(folder.path).is_symlink():
        raise HqError(t("task_cards.patch_unwritable"))
    with suppress(FileNotFoundError):
        path.unlink()  # it may be a link that an agent left
    files.write(path, reverse_patch(folder, task))
