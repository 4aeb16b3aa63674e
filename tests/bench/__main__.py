"""`make bench`, or `python -m tests.bench [NAME…]` for some groups. It prints a Markdown table."""

import sys
import tempfile
from pathlib import Path

from tests.bench import chat, features, hooks, terminal
from tests.rigs.world import World

GROUPS = [
    *(hooks.small, hooks.large, hooks.parallel),
    *(features.guards, features.tasks, features.handoffs, features.permissions),
    *(terminal.few, terminal.many),
    *(chat.short_file, chat.long_file),
]

print("| Case | Median | Target | |\n|---|---|---|---|")
for group in GROUPS:
    if group.__name__ in (sys.argv[1:] or [group.__name__]):
        with tempfile.TemporaryDirectory() as root:
            world = World(Path(root).resolve())
            try:
                group(world)
            finally:
                world.close()
