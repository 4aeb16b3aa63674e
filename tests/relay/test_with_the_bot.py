"""Steering through the real bot process and the installed hooks."""

import shutil
import signal
import subprocess

import psutil
import pytest

from tests.relay.inhibitors import REFUSES, stand_in
from tests.rigs.world import answer_of, question, until


def test_say_wakes_claude_and_a_permission_is_decided_from_the_phone(world):
    agent = world.project().agent()
    world.start(PATH=stand_in(world.root))
    agent.prompt()
    agent.stop()
    waiting = agent.spawn("stop", group=1)
    for command in (("say", "demo", "hello"), ("away", "on")):
        assert world.hqbot(*command, env={"CLAUDECODE": "1"}, check=False).returncode != 0
    assert "Sent as demo#1" in world.hqbot("say", "demo", "read", "the docs").stdout
    world.say("/say demo then use `staging`")
    assert world.message("Instructed", "will be woken").silent

    _, told = waiting.communicate(timeout=60)
    assert waiting.returncode == 2
    assert "read the docs" in told
    assert "then use `staging`" in told + agent.prompt()
    assert world.message("Instructed", "Agent told")

    world.say("/away on")
    world.message("Away mode is on")
    long = "echo word; " * 1000
    request = agent.spawn("permission_request_bash", tool_input={"command": long})
    card = world.message("wants to run", "Too long for a card")
    assert [message.file_bytes for message in world.messages() if message.kind == "document"] == [long.encode()]
    assert "waiting" in world.hqbot("status").stdout
    world.tap(card, "Allow")
    assert answer_of(request)["hookSpecificOutput"]["decision"] == {"behavior": "allow"}

    request = agent.spawn("permission_request_bash", tool_input={"command": "make"})
    card = world.message("wants to run: make")
    for process in psutil.Process(request.pid).children(recursive=True):
        process.kill()
    request.communicate()
    assert world.tap(card, "Allow").show_alert
    assert world.message("no longer waits").buttons == []

    for unknown_shape in ({}, {"questions": []}, {"questions": [{"question": "Which?", "options": ["a"]}]}):
        assert agent.hook("permission_request_ask_user_question", tool_input=unknown_shape) == {}


def test_an_answer_is_not_told_to_a_claude_that_was_killed(world):
    project = world.project()
    world.start()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as claude:
        agent = project.agent(CLAUDE_PID=str(claude.pid))
        agent.prompt()
        agent.report("Asked.", question("First?"))
        agent.stop()
        waiting = agent.spawn("stop", group=1)
        world.tap(world.message("First?"), "Approve")

    assert answer_of(waiting) == {}
    assert world.message("Approved", "when its next turn starts")


def test_an_uninstalled_hqbot_wakes_nothing(world):
    agent = world.project(questions=[question("First?")]).agent()
    for remove in (lambda: None, (world.home / "hqbot-hook").unlink, lambda: shutil.rmtree(world.home)):
        remove()
        waiting = agent.spawn("stop", group=1)
        waiting.communicate(timeout=60)
        assert waiting.returncode == 0


@pytest.mark.parametrize("program", ["caffeinate", "systemd-inhibit"])
def test_the_inhibitor_lives_only_while_away_mode_and_the_bot_do(world, program):
    if program != "caffeinate" and shutil.which("caffeinate"):
        pytest.skip("caffeinate comes first")
    note = world.root / "bin" / f"{program}.started"

    def inhibitor():
        pid = until(lambda: note.exists() and note.read_text()).split()[0]
        note.unlink()
        return psutil.Process(int(pid))

    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert "not running" in world.hqbot("away", "on").stdout
    world.start(PATH=stand_in(world.root, program))
    first = inhibitor()
    world.hqbot("away", "off")
    until(lambda: has_ended(first))

    assert "kept from idling" in world.hqbot("away", "on").stdout
    second = inhibitor()
    world.stop(signal.SIGKILL)
    until(lambda: has_ended(second))


def test_the_bot_says_when_it_cannot_keep_the_machine_awake(world):
    world.hqbot("away", "on")
    world.start(PATH=stand_in(world.root, script=REFUSES))
    assert world.message("cannot keep the machine awake", "Access denied")
    assert "Access denied" in world.hqbot("away").stdout
