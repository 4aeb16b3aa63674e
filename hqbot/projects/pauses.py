"""While a project is paused, the gate and the guards let everything through."""

import math
import time

from hqbot.projects.home import Home
from hqbot.projects.registry import Project

UNTIL_RESUMED = 0.0
_LIFTED = -1.0  # an end that has passed, whatever the clock says
_ALL = "all"


def pause(home: Home, project: Project | None, seconds: float | None) -> float:
    """Returns when it ends. A pause of all cuts no project's own pause short."""
    until = time.time() + seconds if seconds else UNTIL_RESUMED
    with home.db.transaction():
        ends = _ends(home)
        if project is None:
            ends = {key: end for key, end in ends.items() if (end or math.inf) > (until or math.inf)}
        home.db.remember("pauses", ends | {str(project.id) if project else _ALL: until})
    return until


def resume(home: Home, project: Project | None) -> None:
    with home.db.transaction():
        home.db.remember("pauses", _ends(home) | {str(project.id): _LIFTED} if project else None)


def paused_until(home: Home, project: Project) -> float | None:
    ends = _ends(home)
    end = ends.get(str(project.id), ends.get(_ALL))
    return end if end is not None and (end == UNTIL_RESUMED or end > time.time()) else None


def _ends(home: Home) -> dict[str, float]:
    """By project id, or for all. A project's own entry overrides that for all."""
    return dict(home.db.recall("pauses", {}))
