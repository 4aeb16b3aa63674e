"""The hook call by which `hqbot doctor` and the service learn that the bot answers. The bot records nothing of it."""

import json

SESSION = "hqbot-doctor"
ANSWER = {"systemMessage": "hqbot"}


def is_probe(payload: bytes) -> bool:
    try:
        return SESSION.encode() in payload and json.loads(payload)["session_id"] == SESSION
    except (ValueError, KeyError, TypeError):
        return False
