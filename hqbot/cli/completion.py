"""What Tab offers beyond commands and options."""

from hqbot import settings
from hqbot.cli import terminal
from hqbot.errors import HqError


def projects() -> list[str]:
    if not settings.home_path().is_dir():  # a key press must not make one
        return []
    try:
        return [project.name for project in terminal.open_home().registry.projects()]
    except HqError:
        return []
