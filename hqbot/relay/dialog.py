"""Whether Claude's own dialog has been answered. No hook says so, but the record that it keeps of its session does."""

import json
import time
from pathlib import Path

from hqbot.gate.event import Event

_HOOK_LAG_SECONDS = 3  # a dialog that opened sooner before its hook came may be the one before


class Dialog:
    """The record is undocumented, so it counts only once it has shown this dialog open."""

    def __init__(self, event: Event) -> None:
        folder = event.env.get("CLAUDE_CONFIG_DIR") or Path(event.env.get("HOME", ""), ".claude")
        self._record = Path(folder, "sessions", f"{event.env.get('CLAUDE_PID')}.json")
        self._session, self._earliest = event.session, time.time() - _HOOK_LAG_SECONDS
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
