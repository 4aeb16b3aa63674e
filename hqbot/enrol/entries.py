"""The hook entries that each client gets, and how to know ours and hq's among other people's.

Codex stops running an entry that differs in any way from the one the owner reviewed, so these must stay as they are.
"""

import re
import shlex
from pathlib import Path, PurePosixPath
from typing import Any

from hqbot import project_files

Handler = dict[str, Any]

FILES = project_files.HOOKS
LAUNCHER = "hqbot-hook"

WAKE_EXIT_CODE = 75  # the registered command turns this, and nothing else, into the 2 that wakes Claude
_SHARED_TIMEOUTS = {
    "SessionStart": 120,
    "UserPromptSubmit": 120,
    "PreToolUse": 120,
    "PostToolUse": 1800,
    "PermissionRequest": 700,
    "Stop": 3600,
    "SessionEnd": 3,
}
_TIMEOUTS = {
    "claude": _SHARED_TIMEOUTS | {"PostToolUseFailure": 30, "StopFailure": 30, "Notification": 30},
    "codex": _SHARED_TIMEOUTS | {"Interrupt": 3},
}
_HQ_GATE = re.compile(r"(python[\d.]* )?hq(\.py|\.cmd)? gate")


def wanted(client: str, home: Path) -> dict[str, list[Handler]]:
    """Our handlers by event; each goes in a group of its own."""
    start = f"{shlex.quote(str(home.absolute() / LAUNCHER))} {client}"
    # To the clients exit 2 means "block" or "wake", and it is also Python's exit code for a missing script.
    handlers = {
        event: [_handler(f"{start} {event} 2>/dev/null || true", timeout)]
        for event, timeout in _TIMEOUTS[client].items()
    }
    handlers["Stop"][0]["statusMessage"] = "hqbot gate"
    if client == "claude":
        wake = f"{start} Wake; [ $? -eq {WAKE_EXIT_CODE} ] && exit 2; exit 0"
        handlers["Stop"].append(_handler(wake, 43200) | {"asyncRewake": True})
    return handlers


def is_ours(handler: Handler) -> bool:
    return _words(handler)[:1] == [LAUNCHER]


def is_hq_gate(handler: Handler) -> bool:
    return _HQ_GATE.fullmatch(" ".join(_words(handler))) is not None


def _handler(command: str, timeout: int) -> Handler:
    return {"type": "command", "command": command, "timeout": timeout}


def _words(handler: Handler) -> list[str]:
    """The command's words, each without its folder."""
    try:
        return [PurePosixPath(word).name for word in shlex.split(str(handler.get("command")))]
    except ValueError:
        return []
