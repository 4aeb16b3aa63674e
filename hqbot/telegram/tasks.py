"""/tasks."""

from hqbot.tasks import report
from hqbot.telegram.request import Command, Request


def _tasks(request: Request) -> None:
    project = request.home.registry.named(request.text) if request.text else None
    request.reply(report.overview(report.listing(request.home, project)))


COMMANDS = [Command("tasks", _tasks, "task_cards.menu", is_slow=True)]
