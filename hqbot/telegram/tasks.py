"""/tasks, and its Pause buttons. A paused task's card offers the owner's other moves."""

from dataclasses import replace

from hqbot.documents.message import Button
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.tasks import owner, record, report
from hqbot.tasks.stages import TABLE, Move
from hqbot.telegram.request import Command, Request


def _tasks(request: Request) -> None:
    project = request.home.registry.named(request.text) if request.text else None
    listed = report.listing(request.home, project)
    buttons = [
        [Button(t("task_cards.pause", project=folder.label), f"halt {folder.id} {task.id}")]
        for folder, task in listed
        if (task.stage, Move.PAUSE) in TABLE
    ]
    request.reply(replace(report.overview(listed), buttons=buttons))


def _halt(request: Request) -> None:
    folder_id, task_id = map(int, request.words)
    folder = request.home.folder_by_id(folder_id)
    task = record.latest(folder) if folder else None
    if not (folder and task and task.id == task_id):
        raise HqError(t("task_cards.gone"))
    owner.command(folder, "pause", "", request.key)


COMMANDS = [Command("tasks", _tasks, "task_cards.menu", is_slow=True), Command("halt", _halt, is_slow=True)]
