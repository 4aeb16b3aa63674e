"""Many sessions at once, and checks and files far larger than memory."""

import sys
from pathlib import Path

import pytest

from hqbot import limits
from tests.rigs.world import answer_of, question, until


def peak_memory(process):
    fields = Path(f"/proc/{process.pid}/status").read_text().split()
    return int(fields[fields.index("VmHWM:") + 1]) * 1024


def test_32_sessions_that_stop_at_once_get_their_own_verdicts_from_one_check_run(world):
    project = world.project(checks=["quick unit echo >> ../runs; sleep 1; grep -q good app.py"])
    world.start()
    agents = [project.agent(("claude", "codex")[number % 2]) for number in range(32)]
    for agent in agents:
        agent.prompt()
    for number, agent in enumerate(agents[:12]):
        agent.write(f"part{number}.py", "1\n")
    for number, agent in enumerate(agents[12:24], 12):
        agent.shell(f"echo 1 > part{number}.py; echo bad > app.py")

    stopping = [agent.spawn("stop") for agent in agents]
    reasons = [answer_of(process).get("reason", "") for process in stopping]
    for number, reason in enumerate(reasons[:24]):
        assert "rejection 1 of 2" in reason
        assert "❌ unit" in reason
        assert f"part{number}.py" in reason
    assert reasons[24:] == [""] * 8

    agents[23].write("app.py", "good = 2\n")
    agents[23].report("Mended.")
    assert [answer_of(process) for process in [agent.spawn("stop") for agent in agents]] == [{}] * 32
    assert (world.root / "runs").read_text() == "\n" * 2


@pytest.mark.skipif(sys.platform != "linux", reason="reads the bot's peak memory from /proc")
def test_a_gigabyte_of_output_and_a_five_gigabyte_file_leave_memory_flat_and_the_home_small(world):
    project = world.project(
        checks=["quick unit test ! -e huge.bin || { yes | head -c 1000000000; echo the end; false; }"]
    )
    world.start()
    agent = project.agent()
    agent.prompt()
    agent.write("app.py", "good = 2\n")
    agent.stop()
    before = peak_memory(world.bot)

    with (project.path / "huge.bin").open("wb") as file:
        file.truncate(5 * 1024**3)
    reason = agent.stop()

    assert "huge.bin" in reason
    assert "the end" in reason
    assert peak_memory(world.bot) - before < 50 * limits.MIB
    assert (project.path / ".hq/logs/unit.log").stat().st_size <= limits.CHECK_LOG_BYTES
    assert sum(path.lstat().st_size for path in world.home.rglob("*")) < 10 * limits.MIB


def test_a_worktrees_question_reaches_the_phone_once_and_its_answer_goes_to_that_folder(world):
    project = world.project(questions=[question("Inherited?")])
    world.start().message("Inherited?")
    agent = project.agent()
    twin = project.worktree("twin")
    agent.cwd = twin.path
    agent.prompt()
    agent.report("Asked.", question("Inherited?"), question("Blue?"))
    assert agent.stop() == ""

    world.tap(world.message("❓", "Blue?"), "Approve")
    until(lambda: "- [x] **Blue?**" in twin.read())
    assert "Blue?" not in project.read()
    assert [len(world.messages("demo#", title)) for title in ("Inherited?", "Blue?")] == [1, 1]
