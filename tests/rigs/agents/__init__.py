"""Runs the real Claude Code and Codex offline against a scripted model. Linux only.

    run = drive("claude", project, [{"shell": "make"}, {"say": "Done."}], scratch=tmp_path)
    assert run.exit_code == 0 and "a check failed" in run.told()

    with start("codex", project, [{"say": "Hello."}], scratch=tmp_path, tui=True) as run:
        run.say("hi")
        run.wait_for_screen("Hello")

model.py lists the steps. A run has a cleared environment, a HOME under `scratch`, a network with loopback only
and its own process ids, so nothing outlives it. Files and Unix sockets are shared with the test.
"""

from tests.rigs.agents.clients import BINARIES
from tests.rigs.agents.launch import drive, start

__all__ = ["BINARIES", "drive", "start"]
