"""Whether a person sits at a client. No payload says so."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

_HEAD_BYTES = 256 * 1024
# Claude notes its entry point in each record of a transcript, and Codex its originator in the first.
_ORIGIN = re.compile(rb'"(?:entrypoint|originator)": ?"([\w-]+)"')
_HEADLESS = ("sdk", "codex_exec", "codex_sdk")


def is_headless(client: str, env: Mapping[str, str], transcript: str) -> bool:
    if client == "claude":
        if attended := env.get("CLAUDE_CODE_SESSION_ATTENDED"):
            return attended == "0"
        if entry_point := env.get("CLAUDE_CODE_ENTRYPOINT"):
            return entry_point.startswith(_HEADLESS)
    try:
        return Path(transcript).is_file() and _origin(transcript).startswith(_HEADLESS)
    except (OSError, LookupError):
        return False


@lru_cache(maxsize=256)
def _origin(transcript: str) -> str:
    """Raises while the transcript does not say, so that only an answer is cached."""
    with open(transcript, "rb") as file:
        origins: list[bytes] = _ORIGIN.findall(file.read(_HEAD_BYTES))
    return origins[0].decode()
