"""With the real bot process, the fake Telegram and the terminal."""

import json
import signal

from tests.rigs.world import until
from tests.tasks.samples import CODE, EIGHT_STAGES, task_text


def finish(agent):
    agent.prompt()
    agent.write("TASK.md", task_text(finished=True))
    agent.write("app.py", CODE)
    agent.report("Doubled.")
    assert agent.stop() == ""


def test_a_release_cut_off_by_kill_9_is_not_run_again_without_the_owner(world):
    project = world.project(init=["--level", "tasks"])
    world.policy("release = 'echo >> ../runs; test -e ../ready || sleep 60'")
    world.start()
    finish(project.agent())
    card = world.message("🔍 demo#1 · Review: Add double", "Approval runs")
    assert [button.text for button in card.buttons][:3] == [
        "✅ Approve",
        "🔨 Send back to work",
        "🗺 Send back to planning",
    ]
    until(lambda: any(b"+def double" in (one.file_bytes or b"") for one in world.messages()))

    world.say("/ok but rename it first", reply_to=card)
    world.message("a choice or a reply, not both")
    assert [ask["id"] for ask in world.todo()] == ["demo#1"]

    world.tap(card, "Approve")
    until((world.root / "runs").exists)
    assert "The release command is running" in world.hqbot("task", "end", check=False).stderr
    world.stop(signal.SIGKILL)
    again = world.start().message("may or may not have finished")
    assert (world.root / "runs").read_text() == "\n"

    (world.root / "ready").touch()
    world.tap(again, "Approve")
    world.message("🚀 demo · released: Add double")
    world.say("/tasks")
    world.message("●●●●●●●● ARCHIVED")


def test_the_owner_decides_from_the_terminal_and_an_agent_may_only_look(world):
    project = world.project(init=["--level", "tasks"])
    world.start()
    agent = project.agent()
    agent.prompt()
    agent.write("TASK.md", task_text(risks=None))
    assert "plan_validator: Under `## Risks`" in world.hqbot("task", env={"CLAUDECODE": "1"}).stdout
    assert "Task 1 · Add double · INTENT_LOCKED" in world.hqbot("status").stdout
    assert world.hqbot("task", "approve", check=False).returncode == 2

    world.say("/tasks")
    world.tap(world.message("●●○○○○○○ INTENT_LOCKED"), "Pause demo")
    world.tap(world.message("Task paused: Add double"), "Resume")
    assert "PAUSED" in world.hqbot("task", "pause", "wait", "for", "me").stdout
    assert "wait for me" in agent.shell("cat app.py")
    assert world.hqbot("task", "resume", env={"CLAUDECODE": "1"}, check=False).returncode == 2
    world.hqbot("task", "resume")
    finish(agent)
    assert "+def double" in world.hqbot("task", "diff").stdout
    assert "-def double" in world.hqbot("task", "rollback").stdout
    world.hqbot("task", "resume")
    world.stop()
    world.hqbot("task", "approve")

    (task,) = json.loads(world.hqbot("task", "--json").stdout)
    assert [step["stage"] for step in task["history"]][-4:] == ["ROLLBACK", *EIGHT_STAGES[-3:]]
    assert "pass delivery_signoff" in world.hqbot("task", "show", "1").stdout
