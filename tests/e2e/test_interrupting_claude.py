"""The real Claude Code reports neither Esc nor a refusal to its hooks."""

import pytest

from tests.rigs.agents import start
from tests.rigs.world import until

pytestmark = pytest.mark.agents


def test_what_the_owner_edits_after_esc_or_a_refusal_is_not_the_agents(world):
    project = world.project()
    world.start()
    steps = [{"shell": "touch ../began; sleep 60"}, {"write": "new.py", "content": "x"}, {"say": "An answer."}]

    with start("claude", project.path, steps, scratch=world.root, tui=True, args=("--allowedTools", "Bash")) as run:
        run.wait_for_screen("❯")
        run.say("go")
        run.wait_until((world.root / "began").exists)
        run.press("Escape")
        run.wait_for_screen("Interrupted")
        project.write("app.py", "bad = 1\n")
        run.say("again")
        run.wait_for_screen("Do you want")
        run.press_until("Escape", lambda: "Do you want" not in run.screen())
        project.write("new.py", "mine = 1\n")
        run.say("talk")
        log = project.path / ".hq/gate.log"
        assert "\tpass\t0 files" in until(lambda: log.exists() and log.read_text())
