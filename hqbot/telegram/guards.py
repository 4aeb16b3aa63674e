"""/log and /stats."""

from hqbot.desk import record, stats
from hqbot.projects.registry import Project
from hqbot.telegram.request import Command, Request

_ENTRIES = 10


def _project(request: Request) -> Project | None:
    return request.home.registry.named(request.text) if request.text else None


def _log(request: Request) -> None:
    request.reply(record.message(request.home, record.log(request.home, _project(request), _ENTRIES), is_brief=True))


def _stats(request: Request) -> None:
    request.reply(stats.message(stats.count(request.home, _project(request))))


COMMANDS = [
    Command("log", _log, "record.menu_log", is_slow=True),
    Command("stats", _stats, "record.menu_stats", is_slow=True),
]
