"""The pause and resume commands."""

import re
from collections.abc import Sequence

from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects import pauses
from hqbot.projects.home import Home
from hqbot.projects.registry import Project

_UNIT_SECONDS = {"s": 1, "m": 60, "分": 60, "h": 3600, "小": 3600, "d": 86400, "天": 86400}  # by first character
_PART = r"(\d{1,4}(?:\.\d+)?)个?((?:minute|min|hour|hr|day)s?|[smhd天]|分钟|小时)"


def pause(home: Home, words: Sequence[str]) -> str:
    """`[PROJECT] [DURATION]`. With no project, all of them."""
    names = {project.name.casefold() for project in home.registry.projects()}
    has_project = bool(words) and (words[0].casefold() in names or not words[0][:1].isdigit())
    project = home.registry.named(words[0]) if has_project else None
    duration = "".join(words[has_project:]).lower()
    seconds = sum(float(count) * _UNIT_SECONDS[unit[0]] for count, unit in re.findall(_PART, duration))
    if duration and not (seconds and re.fullmatch(f"(?:{_PART})+", duration)):
        raise HqError(t("pause.bad_duration", text=duration))
    if until := pauses.pause(home, project, seconds):
        return t("pause.until", what=_what(project), time=f"{home.settings.local(until):%m-%d %H:%M}")
    return t("pause.until_resumed", what=_what(project))


def resume(home: Home, name: str = "") -> str:
    project = home.registry.named(name) if name else None
    pauses.resume(home, project)
    return t("pause.resumed", what=_what(project))


def _what(project: Project | None) -> str:
    return project.name if project else t("pause.all")
