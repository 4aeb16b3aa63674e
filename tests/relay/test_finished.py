from tests.rigs.world import status_text

WORK_LEFT = {"STATUS.md": status_text(upcoming=["- Add the cache"])}


def test_in_away_mode_a_turn_with_work_left_sends_a_quiet_card_that_continues_it(relay):
    agent = relay.project(files=WORK_LEFT).in_turn()
    agent.stop()
    relay.away()
    assert relay.open_asks("finished") == []

    for words in ("The index is built.", "The tests are in."):
        agent.prompt()
        agent.stop(last_assistant_message=words)
        relay.wait(1)
    hook, card = relay.wake_hook(agent), relay.card(2)
    assert relay.ask(1).state == "withdrawn"
    assert "The tests are in.\n\n▶ Add the cache" in card.text
    assert not card.sound

    relay.press("ok", 2)
    relay.wait(5)
    assert "continue with the next ▶ item" in hook.poll().err


def test_no_card_follows_a_rejected_stop_a_gate_that_gave_up_or_finished_work(relay):
    relay.away()
    agent = relay.project(files=WORK_LEFT).in_turn()
    agent.write("app.py", "bad = 1\n")
    for _ in range(3):
        agent.stop()
        relay.wait(1)
    relay.project("done").in_turn().stop()
    relay.wait(1)

    assert len(relay.open_asks("gave-up")) == 1
    assert relay.open_asks("finished") == []


def test_an_alert_about_an_earlier_turn_does_not_hold_the_card_back(relay):
    relay.away()
    agent = relay.project(files=WORK_LEFT).in_turn()
    agent.write("app.py", "bad = 1\n")
    for _ in range(3):
        agent.stop()
    relay.wait(1)

    agent.prompt()
    assert agent.stop(last_assistant_message="I only looked.") == ""
    relay.wait(1)

    assert len(relay.open_asks("gave-up")) == 1
    assert "I only looked." in relay.card(2).text
