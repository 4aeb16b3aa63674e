"""Whatever is wrong with hqbot, the installed hook exits 0 and blocks nothing. `answer_of` holds it to that."""

import os
import shutil
import signal
import subprocess

import pytest

from hqbot import limits
from tests.rigs.world import answer_of, until

HELD = "echo $$ > ../began; until test -e ../go; do sleep 0.05; done"


def about_to_stop_wrongly(project):
    agent = project.agent()
    agent.prompt()
    agent.write("app.py", "bad = 1\n")
    return agent


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def test_a_stale_socket_and_a_missing_installation_pass(world):
    project = world.project()
    world.start()
    agent = about_to_stop_wrongly(project)
    assert (world.home / "hqbot.sock").stat().st_mode & 0o777 == 0o600
    world.stop(signal.SIGKILL)
    assert (world.home / "hqbot.sock").exists()
    assert agent.stop() == ""

    world.start()
    assert "1 stop passed unchecked" in world.hqbot("status").stdout
    assert "❌ unit" in agent.stop()

    world.stop()
    shutil.rmtree(world.home)
    assert agent.stop() == ""
    assert agent.spawn("stop", group=1).wait(20) == 0
    assert agent.write("app.py", "bad = 2\n") == ""


def test_a_frozen_bot_is_given_up_within_five_seconds_but_a_slow_check_is_waited_for(world):
    project = world.project(checks=[f"quick unit {HELD}; false"])
    world.start()
    agent = about_to_stop_wrongly(project)
    world.bot.send_signal(signal.SIGSTOP)
    frozen = agent.spawn("stop")
    frozen.wait(5)
    assert answer_of(frozen) == {}

    world.bot.send_signal(signal.SIGCONT)
    slow = agent.spawn("stop")
    with pytest.raises(subprocess.TimeoutExpired):
        slow.wait(6)
    world.say("/brief")
    world.message("1 stop passed unchecked")
    (world.root / "go").touch()
    assert "rejection 1 of 2" in answer_of(slow)["reason"]


def test_bad_or_oversized_input_passes_and_the_owner_learns_of_it(world):
    project = world.project()
    world.start()
    agent = about_to_stop_wrongly(project)
    command = agent.hooks["Stop"][0]["hooks"][0]["command"]
    odd_fields = b'{"cwd": "%b", "session_id": "s", "background_tasks": 7}' % os.fsencode(project.path)
    for given in (b"", b"{", b"[]", b"null", b"\xff\0\0\xfe", b'{"cwd": 3}', b"[" * 100_000, odd_fields):
        done = subprocess.run(["sh", "-c", command], input=given, env=agent.env, capture_output=True, timeout=60)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")

    assert agent.stop(last_assistant_message="x" * 3 * limits.HOOK_PAYLOAD_BYTES) == ""
    assert "over the limit of 16 MiB" in world.hqbot("status").stdout
    assert "❌ unit" in agent.stop(last_assistant_message="x" * (limits.HOOK_PAYLOAD_BYTES - 5000))


def test_a_turn_is_still_judged_after_an_oversized_tool_call_or_in_a_deleted_directory(world):
    project = world.project()
    world.start()
    agent = project.agent()
    agent.prompt()
    agent.shell("true")
    agent.stop()
    agent.prompt()
    agent.hook("pre_tool_use_bash", tool_input={"command": "x" * limits.HOOK_PAYLOAD_BYTES})
    project.write("app.py", "bad = 1\n")

    agent.cwd = project.path / "scratch"
    agent.cwd.mkdir()
    handler = agent.hooks["Stop"][0]["hooks"][0]
    handler["command"] = f"rmdir {agent.cwd}; {handler['command']}"
    assert "❌ unit" in agent.stop()


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_when_the_bot_stops_during_a_check_the_agent_passes_and_the_check_ends(world, how):
    project = world.project(checks=[f"quick unit sleep 600 & echo $! > ../child; {HELD}"])
    world.start()
    stopping = about_to_stop_wrongly(project).spawn("stop")
    leader = until(lambda: (world.root / "began").exists() and (world.root / "began").read_text())
    world.stop(how)

    assert "❌" not in answer_of(stopping).get("reason", "")
    until(lambda: is_gone(int(leader)) and is_gone(int((world.root / "child").read_text())))


def test_neither_a_check_that_hangs_nor_a_leftover_child_holds_the_gate_open(world):
    checks = ["quick hangs timeout=1 sleep 600 & echo $! > ../a; wait", "quick leaves sleep 600 & echo $! > ../b"]
    project = world.project(checks=checks)
    world.start()

    reason = about_to_stop_wrongly(project).stop()
    assert "❌ hangs · timed out after 1 s" in reason
    assert "❌ leaves" not in reason
    until(lambda: all(is_gone(int((world.root / name).read_text())) for name in "ab"))
