"""The gate with the real Claude Code and Codex, through the hooks that `init` wrote."""

import pytest

from tests.rigs.agents import drive

pytestmark = [pytest.mark.agents, pytest.mark.parametrize("client", ["claude", "codex"])]
ARGUMENTS = {"claude": ("--allowedTools", "Write Edit Bash"), "codex": ("-s", "workspace-write")}
BREAK = [{"shell": "echo 'bad = 1' > app.py"}, {"say": "Finished."}]


def test_a_rejected_agent_fixes_its_work_and_passes(world, client):
    project = world.project()
    world.start()
    mend = [{"shell": "echo 'good = 2' > app.py; sed -i 's/Work goes on/Mended/' STATUS.md"}, {"say": "Fixed."}]

    run = drive(client, project.path, BREAK + mend, scratch=world.root, args=ARGUMENTS[client])

    assert run.exit_code == 0
    assert "Fixed." in run.stdout
    assert "❌ unit · exit 1" in run.told()
    assert "STATUS.md was not updated" in run.told()
    events = [line.split("\t")[1] for line in project.read(".hq/gate.log").splitlines()]
    assert events == ["block:status", "block:verify", "pass"]


def test_with_the_bot_stopped_nothing_is_blocked(world, client):
    project = world.project()
    world.start().stop()

    run = drive(client, project.path, BREAK, scratch=world.root, args=ARGUMENTS[client])

    assert run.exit_code == 0
    assert len(run.requests) == len(BREAK)
    world.start()
    assert "1 stop passed unchecked" in world.hqbot("status").stdout


def test_a_stop_after_git_clean_is_judged(world, client):
    project = world.project(init=["--level", "gate"])
    world.start()
    # Claude Code takes a few seconds to notice that its hook file has changed.
    steps = [{"shell": "git clean -fdx; sleep 6"}, *BREAK, {"say": "No."}, {"say": "No."}]

    assert "❌ unit" in drive(client, project.path, steps, scratch=world.root, args=ARGUMENTS[client]).told()
