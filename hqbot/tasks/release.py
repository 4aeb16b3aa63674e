"""From the owner's approval to the archive. The release command runs at most once for each approval."""

import logging
import threading
import time
from contextlib import suppress

from hqbot.documents.message import Block, Message, shortened
from hqbot.errors import HqError
from hqbot.gate import environment, verify
from hqbot.locales import t
from hqbot.projects import process
from hqbot.projects.home import Folder, Home
from hqbot.store import events, outbox
from hqbot.tasks import line, owner, record, tickets
from hqbot.tasks.record import Task
from hqbot.tasks.stages import Move, Stage

TIMEOUT_SECONDS = 3600
_RETRY_SECONDS = 60
log = logging.getLogger(__name__)
_threads: dict[tuple[Home, int], threading.Thread] = {}


def start_due(home: Home) -> None:
    for (folder_id,) in home.db.rows(
        "SELECT folder_id FROM tasks WHERE stage = ? AND json_extract(state, '$.is_approved')", Stage.HUMAN_REVIEW
    ):
        folder, running = home.folder_by_id(folder_id), _threads.get((home, folder_id))
        if folder and folder.path.is_dir() and not (running and running.is_alive()):
            _threads[home, folder_id] = threading.Thread(target=_in_background, args=[folder], daemon=True)
            _threads[home, folder_id].start()


def _in_background(folder: Folder) -> None:
    try:
        carry_out(folder)
    except Exception:
        log.exception("The release of %s failed", folder.label)
        time.sleep(_RETRY_SECONDS)


def carry_out(folder: Folder) -> None:
    """Release the folder's task if it is approved. A start that is on record is never repeated."""
    with suppress(process.Interrupted), folder.home.lock(f"release-{folder.id}"):
        owner.catch_up(folder)
        with folder.db.transaction(durable=True):
            task, command = record.latest(folder), folder.project.policy.release
            if task is None or not task.is_approved or task.stage is not Stage.HUMAN_REVIEW:
                return
            if task.is_releasing:
                _ask_again(folder, task, t("task_cards.release_interrupted"))
                return
            if not command:
                _finish(folder, task, "off")
                return
            task.is_releasing = True
            record.save(folder.db, task)
        cause, tail = _run(folder, command)
        with folder.db.transaction(durable=True):
            if cause:
                _ask_again(folder, task, t("task_cards.release_failed", cause=cause), tail)
            else:
                _finish(folder, task, "pass")
                heading = t("task_cards.released", project=folder.label, title=shortened(task.title, 80))
                outbox.post(folder.db, Message([Block(heading, "heading"), *([Block(tail, "output")] if tail else [])]))


def _run(folder: Folder, command: str) -> tuple[str, str]:
    """Why it failed, if it did, and the end of its output."""
    env = environment.for_commands(environment.without_caller(folder))
    try:
        log_file = verify.log_path(folder, "release")
        log_file.parent.mkdir(parents=True, exist_ok=True)
        outcome = process.run(command, cwd=folder.path, env=env, timeout=TIMEOUT_SECONDS, log=log_file)
    except process.Interrupted:
        raise
    except (HqError, OSError) as error:
        return str(error), ""
    if outcome.exit_code is None:
        return t("checks.timed_out", seconds=TIMEOUT_SECONDS), outcome.tail()
    return t("checks.exit", code=outcome.exit_code) if outcome.exit_code else "", outcome.tail()


def _finish(folder: Folder, task: Task, outcome: tickets.Outcome) -> None:
    task.is_releasing = False
    tickets.issue(folder, task, "release", task.snapshot, outcome)
    line.move(folder, task, Move.FORWARD, held=tickets.held(folder.db, task, task.snapshot).keys())
    line.archive(folder, task)


def _ask_again(folder: Folder, task: Task, why: str, tail: str = "") -> None:
    task.is_releasing, task.is_approved, task.round = False, False, task.round + 1
    record.save(folder.db, task)
    events.record(folder.db, folder.id, "release", "warn", why, snapshot=task.snapshot)
    line.ask_review(folder, task, Block(why, "heading"), *([Block(tail, "output")] if tail else []), Block())
