"""PAUSED, FAILED and ROLLBACK, and the heartbeat that leads there."""

import time

import pytest
import time_machine

from hqbot.desk import board, briefs, cards
from hqbot.store import events
from hqbot.tasks.guards import progress_heartbeat
from hqbot.tasks.stages import Stage
from tests.rigs.world import question
from tests.tasks.samples import CODE


@pytest.fixture
def clock():
    with time_machine.travel(time.time()) as traveller:
        yield traveller


def fail(shop, error="Exit code 1\nboom"):
    answer = shop.agent.hook("post_tool_use_failure_bash", tool_input={"command": "make"}, error=error)
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def potter(shop, clock, steps, command="cat app.py", minutes=4):
    """What the agent is told over so many tool calls."""
    told = []
    for _ in range(steps):
        clock.shift(minutes * 60)
        told.append(shop.agent.shell(command))
    return list(filter(None, told))


def pause(shop):
    shop.plan()
    shop.agent.write("app.py", "broken = 1\n")
    return [fail(shop) for _ in range(8)]


def test_the_same_failure_warns_then_pauses_until_the_owner_resumes(shop):
    told = pause(shop)
    assert [bool(text) for text in told] == [False, False, False, True] * 2
    assert "`make` has failed 8 times" in shop.card().text
    assert "every tool is denied" in shop.agent.shell("touch never")
    assert not (shop.project.path / "never").exists()
    assert shop.agent.stop() == ""

    shop.answer("comment", "Try the other compiler")
    assert "Try the other compiler" in shop.agent.prompt()
    assert (shop.stage, shop.agent.shell("cat app.py")) == ("EXECUTING", "")
    assert [one.rule for one in events.since(shop.home.db, 0, "override")] == ["progress_heartbeat"]


def test_failures_that_differ_are_progress(shop):
    shop.plan()
    shop.agent.write("app.py", CODE)
    assert not any(fail(shop, f"{left} tests failed") for left in range(9, 0, -1))


def test_activity_that_changes_nothing_warns_then_pauses(shop, clock):
    shop.plan()
    assert potter(shop, clock, 10, "date +%N >> app.py") == []
    warning, halt = potter(shop, clock, 17)[:2]

    assert "have changed no file" in warning
    assert "halted" in halt
    assert shop.stage == "PAUSED"


def test_reading_for_the_owner_turn_after_turn_is_no_stall(shop, clock):
    shop.plan()
    for _ in range(3):
        assert potter(shop, clock, 3) == []
        shop.agent.stop()
        shop.agent.prompt()


def test_a_stage_s_time_counts_only_while_the_agent_works(open_shop, clock, monkeypatch):
    monkeypatch.setitem(progress_heartbeat.STAGE_MINUTES, Stage.INTENT_LOCKED, 10)
    shop = open_shop("approve_plan = true")
    shop.plan()
    assert potter(shop, clock, 6) == []  # the owner has the plan
    shop.plan(plan=None)
    assert potter(shop, clock, 3, minutes=120) == []  # asleep
    for _ in range(6):  # idle
        shop.agent.stop()
        clock.shift(240)
        shop.agent.prompt()

    reminder, halt = potter(shop, clock, 5)
    assert "INTENT_LOCKED for 12 working minutes" in reminder
    assert "halted" in halt


def test_two_turns_of_the_same_red_fail_the_task_and_the_next_one_inherits_its_diff(shop):
    shop.plan()
    shop.agent.write("tests/notes.txt", "left over\n")
    for turn in range(2):
        shop.agent.prompt()
        shop.agent.write("app.py", f"broken = {turn}\n")
        for _ in range(3):
            shop.stop()
    assert shop.stage == "FAILED"
    assert "❌ unit" in shop.card().text
    assert "Start afresh" in shop.agent.prompt()
    assert "with a different plan" in shop.agent.write("app.py", CODE)

    assert shop.finish(plan="- Another way") == ""
    assert "app.py, tests/notes.txt" in shop.card().text


@pytest.mark.parametrize("stops_in_first_turn", [3, 2])
def test_a_failed_task_is_one_card_that_takes_an_instruction(shop, stops_in_first_turn):
    shop.plan()
    for turn, stops in enumerate([stops_in_first_turn, 3, 3]):
        if shop.stage != "FAILED":
            shop.agent.prompt()
            shop.agent.write("app.py", f"broken = {turn}\n")
            for _ in range(stops):
                shop.stop()
    assert [ask.kind for ask in board.open_asks(shop.home)] == ["task-failed"]
    assert briefs.compose(shop.home, 0).message().text.count("Add double") == 1

    shop.answer("comment", "use the library")
    assert "use the library" in shop.agent.prompt()


def test_a_red_check_is_named_once_to_the_agent_and_once_to_the_owner(shop):
    shop.plan()
    shop.agent.write("app.py", "broken = 1\n")
    assert [shop.stop().count("❌ unit") for _ in range(3)] == [1, 1, 0]
    assert cards.draw(shop.home, *shop.gate.open_asks("gave-up")).text.count("❌ unit") == 1


def test_a_rollback_is_shown_confirmed_and_left_to_the_agent(shop):
    shop.plan()
    shop.stop(question("Go on?"))
    shop.project.write("mine.txt", "the owner's\n")
    shop.agent.prompt()
    pause(shop)
    shop.answer("rollback")
    assert "-broken = 1\n+good = 1" in shop.card().attachments[0].text
    shop.answer("ok")
    assert (shop.stage, shop.project.read("app.py")) == ("EXECUTING", "broken = 1\n")

    assert "patch -p1 < .hq/rollback.patch" in shop.agent.prompt()
    shop.agent.shell("patch -p1 < .hq/rollback.patch")
    assert (shop.project.read("app.py"), shop.project.read("mine.txt")) == ("good = 1\n", "the owner's\n")
