import json
import time

import pytest

from hqbot.desk import answers
from hqbot.errors import HqError

HEADLESS = {"CLAUDE_CODE_SESSION_ATTENDED": "0"}
LS = {"command": "ls"}


def test_at_the_desk_claudes_request_goes_out_after_30_seconds_and_silence_decides_nothing(relay):
    hook = relay.request(relay.project().in_turn())
    relay.wait(25)
    assert hook.is_held
    assert relay.open_asks("permission") == []
    relay.wait(5)
    assert hook.is_held
    assert [button.label for button in relay.card().buttons[0]] == ["✅ Allow", "🚫 Deny", "💬 Deny with a reason"]

    relay.wait(560)
    assert hook.is_held
    relay.wait(10)
    with pytest.raises(answers.Outdated):
        relay.press("ok")
    assert hook.has_passed
    assert relay.card().text.startswith("⌛ Expired · No answer in 10 minutes")


@pytest.mark.parametrize(("client", "env"), [("codex", {}), ("claude", HEADLESS)])
def test_a_client_without_a_dialog_is_held_only_while_the_owner_is_away(relay, client, env):
    agent = relay.project().in_turn(client, **env)
    assert relay.request(agent).has_passed

    relay.away()
    allowed, denied, explained, left = (relay.request(agent) for _ in range(4))
    relay.press("ok", 1)
    relay.press("deny", 2)
    relay.reply("use make", 3)
    assert allowed.decision == {"behavior": "allow"}
    assert denied.decision["behavior"] == "deny"
    assert explained.decision["behavior"] == "deny"
    assert explained.decision["message"].endswith("use make")
    assert left.is_held

    relay.away(False)
    assert left.has_passed
    assert "Withdrawn" in relay.card(4).text


@pytest.mark.parametrize("lacking", ["telegram_token", "owner_id"])
def test_without_an_owner_on_telegram_nothing_is_held(relay, lacking):
    relay.configure(**{lacking: None})
    relay.away()
    assert relay.request(relay.project().in_turn()).has_passed


def test_only_telegram_can_allow(relay):
    relay.away()
    hook = relay.request(relay.project().in_turn())
    with pytest.raises(HqError):
        answers.choose(relay.home, relay.ask(), "ok", via="terminal", key="k")
    assert hook.is_held


def test_a_request_is_withdrawn_by_its_own_tool_or_the_turns_end_and_by_nothing_else(relay):
    relay.away()
    project = relay.project()
    agent, other = project.in_turn(), project.in_turn()
    first, second = relay.request(agent, tool_input=LS), relay.request(agent, tool_input={"command": "pwd"})

    other.hook("post_tool_use_bash", tool_input=LS)
    other.stop()
    assert first.is_held
    agent.hook("post_tool_use_bash", tool_input=LS)
    assert first.has_passed
    assert "Answered at the terminal" in relay.card(1).text
    assert second.is_held
    agent.stop()
    assert second.has_passed


def test_a_denial_that_the_terminal_beat_is_not_left_standing_but_a_retry_changes_nothing(relay):
    relay.away()
    agent = relay.project().in_turn()
    for number in (1, 2):
        hook = relay.request(agent, tool_input=LS)
        relay.press("deny", number)
        hook.poll()

    agent.hook("post_tool_use_bash", tool_input=LS)

    assert relay.card(1).text.startswith("🚫 Denied")
    assert "Answered at the terminal" in relay.card(2).text


def note_status(relay, agent, status):
    """As Claude does."""
    relay.wait(1)
    record = relay.root / "user" / ".claude" / "sessions" / "7.json"
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text(json.dumps({"sessionId": agent.session, "status": status, "statusUpdatedAt": time.time() * 1000}))


def test_a_dialog_that_claude_has_closed_sends_no_card_and_takes_no_tap(relay):
    agent = relay.project().in_turn(CLAUDE_PID="7")
    agent.hook("pre_tool_use_bash")
    note_status(relay, agent, "waiting")
    relay.wait(10)  # a loaded machine is slow to start the hook
    slow = relay.request(agent)
    note_status(relay, agent, "busy")
    relay.wait(30)
    assert slow.has_passed
    assert relay.open_asks("permission") == []

    relay.away()
    refused = relay.request(agent)
    note_status(relay, agent, "waiting")
    assert refused.is_held
    note_status(relay, agent, "waiting")  # for the next dialog
    with pytest.raises(answers.Outdated):
        relay.press("ok")
    assert "Answered at the terminal" in relay.card().text


def test_claudes_record_withdraws_nothing_where_it_may_be_of_another_dialog(relay):
    relay.away()
    agent = relay.project().in_turn(CLAUDE_PID="7")
    note_status(relay, agent, "waiting")  # of the tool just before
    relay.wait(0.1)
    agent.hook("pre_tool_use_bash")
    late = relay.request(agent)
    note_status(relay, agent, "waiting")
    assert late.is_held

    parallel = relay.request(agent, tool_input=LS)
    note_status(relay, agent, "busy")
    assert late.is_held
    assert parallel.is_held


def test_a_plan_is_handed_back_with_its_approval(relay):
    relay.away()
    hook = relay.request(relay.project().in_turn(), tool_name="ExitPlanMode", tool_input={})
    relay.press("ok")
    assert hook.decision == {"behavior": "allow", "updatedInput": {}}


def test_a_tap_after_the_hook_has_gone_is_refused(relay):
    relay.away()
    relay.request(relay.project().in_turn()).is_there = False
    with pytest.raises(answers.Outdated):
        relay.press("ok")
    assert "no longer waits" in relay.card().text


def test_a_restart_expires_all_that_was_not_handed_over(relay):
    relay.away()
    agent = relay.project().in_turn()
    handed, _, _ = (relay.request(agent) for _ in range(3))
    relay.press("ok", 1)
    handed.poll()
    relay.press("ok", 2)

    relay.restart()

    assert [relay.ask(number).state for number in (1, 2, 3)] == ["delivered", "expired", "expired"]
    assert relay.home.db.value("SELECT requested FROM outbox WHERE ask_id = ?", relay.ask(3).id)


def test_several_questions_are_answered_together_by_button_ticks_and_free_text(relay):
    relay.away()
    options = [{"label": label} for label in "abc"]
    questions = [{"question": f"Q{n}?", "options": options, "multiSelect": n == 2} for n in (1, 2, 3)]
    agent = relay.project().in_turn()
    hook = relay.request(agent, "permission_request_ask_user_question", tool_input={"questions": questions})

    relay.press("option1", 1)
    with pytest.raises(HqError):
        relay.press("send", 2)
    for name in ("tick2", "tick1", "tick0", "tick1", "send"):
        relay.press(name, 2)
    assert hook.is_held
    relay.reply("none of them", 3)

    given = {"Q1?": "b", "Q2?": "a, c", "Q3?": "none of them"}
    assert hook.decision == {"behavior": "allow", "updatedInput": {"questions": questions, "answers": given}}
    assert relay.card(2).buttons == []
