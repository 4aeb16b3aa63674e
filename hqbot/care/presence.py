"""How to start hqbot as another process, and how to tell that a bot really answers."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

from hqbot import hook
from hqbot.server import probe

# -P: a folder called hqbot in the working directory must not stand in for the package.
HQBOT = (sys.executable, "-P", "-m", "hqbot")
START_SECONDS = 45
# The hook does not count this event when it is missed.
PROBE_EVENT = "SessionStart"
PROBE = json.dumps({"session_id": probe.SESSION, "hook_event_name": PROBE_EVENT, "cwd": "/"}).encode()


def is_probe_reply(output: bytes) -> bool:
    try:
        return bool(json.loads(output) == probe.ANSWER)
    except ValueError:
        return False


def answers(home: Path) -> bool:
    try:
        return is_probe_reply(hook.exchange(str(home), f"/hook/claude/{PROBE_EVENT}", PROBE)[1])
    except (OSError, ValueError):
        return False


def comes_true(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True
