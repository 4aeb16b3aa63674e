"""When a person last pressed Esc in Claude Code. No hook says so, but its transcript does."""

import json
import os
from contextlib import suppress
from datetime import datetime

_TAIL_BYTES = 256 * 1024
_MARK = b'"text":"[Request interrupted by user'


def latest(transcript: str) -> float:
    """0 if the transcript does not say."""
    with suppress(OSError, ValueError, LookupError, TypeError), open(transcript, "rb") as file:
        file.seek(max(0, os.path.getsize(transcript) - _TAIL_BYTES))
        records = [line for line in file if _MARK in line and b'"timestamp":' in line]
        return datetime.fromisoformat(json.loads(records[-1])["timestamp"]).timestamp()
    return 0
