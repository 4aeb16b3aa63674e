"""While a project is paused, the gate and the guards let everything through."""

import time

from hqbot.projects.home import Home
from hqbot.projects.registry import Project

UNTIL_RESUMED = 0.0
_ALL = "all"


def pause(home: Home, project: Project | None, seconds: float | None) -> float:
    until = time.time() + seconds if seconds else UNTIL_RESUMED
    with home.db.transaction():
        home.db.remember("pauses", home.db.recall("pauses", {}) | {str(project.id) if project else _ALL: until})
    return until


def resume(home: Home, project: Project | None) -> None:
    with home.db.transaction():
        pauses = home.db.recall("pauses", {}) if project else {}
        if project and _ALL in pauses:
            until = pauses.pop(_ALL)
            pauses |= {str(other.id): until for other in home.registry.projects()}
        if project:
            pauses.pop(str(project.id), None)
        home.db.remember("pauses", pauses)


def paused_until(home: Home, project: Project) -> float | None:
    pauses = home.db.recall("pauses", {})
    ends: list[float] = [pauses[key] for key in (_ALL, str(project.id)) if key in pauses]
    if UNTIL_RESUMED in ends:
        return UNTIL_RESUMED
    return max((end for end in ends if end > time.time()), default=None)
