"""Whether Claude's own dialog has been answered. No hook says so, but the record that it keeps of its session does."""

import json
import time
from pathlib import Path

from hqbot.gate.event import Event, Moment
from hqbot.gate.rule import Scene

AHEAD_OF_A_DIALOG = (Moment.BEFORE_TOOL, Moment.PERMISSION)
# By session, its latest such hook. A dialog that opened before that is another tool's, however late its own hook comes.
_heard_at: dict[str, float] = {}


def follow(scene: Scene) -> tuple[()]:
    event = scene.event
    if event.moment not in AHEAD_OF_A_DIALOG:
        _heard_at.pop(event.session, None)
    elif not event.is_subagent:
        _heard_at[event.session] = time.time()
    return ()


class Dialog:
    """The record is undocumented, so it counts only once it has shown this dialog open."""

    def __init__(self, event: Event) -> None:
        folder = event.env.get("CLAUDE_CONFIG_DIR") or Path(event.env.get("HOME", ""), ".claude")
        self._record = Path(folder, "sessions", f"{event.env.get('CLAUDE_PID')}.json")
        self._session, self._earliest = event.session, _heard_at.get(event.session, time.time())
        self._opened_at: float | None = None

    def has_closed(self) -> bool:
        try:
            record = json.loads(self._record.read_bytes())
            session, status, changed_at = record["sessionId"], record["status"], record["statusUpdatedAt"] / 1000
        except (OSError, ValueError, KeyError, TypeError):
            return False
        if self._opened_at is None and (session, status) == (self._session, "waiting") and changed_at > self._earliest:
            self._opened_at = changed_at
        return self._opened_at not in (None, changed_at)
