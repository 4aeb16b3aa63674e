"""What the real clients sent to their hooks, at the versions in tests/rigs/agents/package.json."""

import json
from pathlib import Path


def payload(client, name, **fields):
    """The sample CLIENT/NAME.json, with these fields replaced."""
    return json.loads((Path(__file__).parent / client / f"{name}.json").read_bytes()) | fields
