"""What the owner is shown of the gate's work: once, and only while it is true."""

import pytest

from hqbot.desk import briefs, cards, verifying
from hqbot.gate import gave_up
from hqbot.gate.scan import scan
from hqbot.store import outbox
from tests.rigs.world import acceptance_text, question

OUTSIDE = "quick unit exit $(cat ../exit || echo 1)"


def give_up(agent, code="bad = 1\n", *, reports=True):
    agent.prompt()
    agent.write("app.py", code)
    if reports:
        agent.report(code)
    assert [bool(agent.stop()) for _ in range(3)] == [True, True, False]


def run_again(project, exit_code):
    (project.world.root / "exit").write_text(str(exit_code))
    verifying.run(project.folder, "quick")


def alert_text(gate):
    (alert,) = gate.open_asks("gave-up")
    return cards.draw(gate.home, alert).text


def brief(gate):
    made = briefs.compose(gate.home, 0)
    return {name: [line.text for line in lines] for name, lines in made.sections.items()}


@pytest.mark.parametrize(("exit_code", "stays"), [(0, False), (1, True), (3, True)])
def test_an_alert_about_checks_is_withdrawn_when_they_pass(gate, exit_code, stays):
    project = gate.project(checks=[OUTSIDE])
    give_up(project.agent())
    run_again(project, exit_code)
    assert bool(gate.open_asks("gave-up")) is stays


def test_an_alert_about_the_status_too_stays_until_that_is_updated(gate):
    project = gate.project(checks=[OUTSIDE])
    give_up(project.agent(), reports=False)
    run_again(project, 0)
    text = alert_text(gate)
    assert "checks have passed since" in text and "STATUS.md did not" in text and "❌" not in text

    project.ask(summary="Recorded by hand.")
    scan(project.folder)
    gave_up.follow_status(project.folder)
    assert not gate.open_asks("gave-up")


def test_green_checks_do_not_withdraw_an_alert_about_something_else(gate):
    project = gate.project(checks=[OUTSIDE])
    agent = project.in_turn()
    agent.write("app.py", "good = 2\n")
    agent.report("Done.", "- [ ] Ship it?")
    assert [bool(agent.stop()) for _ in range(3)] == [True, True, False]
    run_again(project, 0)
    assert "demo#1 lacks: Check, Expect, Suggest" in alert_text(gate)


def test_the_same_gave_up_again_edits_its_alert_and_another_cause_or_agent_replaces_it(gate):
    project = gate.project()
    agent, labels = project.agent(), []
    for turn, (who, reports) in enumerate([(agent, True), (agent, True), (agent, False), (project.agent(), False)]):
        give_up(who, f"bad = {turn}\n", reports=reports)
        labels += [alert.label for alert in gate.open_asks("gave-up")]
        assert ("happened 2 times" in alert_text(gate)) is (turn == 1)
    assert labels == ["demo#1", "demo#1", "demo#2", "demo#3"]


def test_a_brief_names_a_gave_up_once_and_a_mended_one_only_for_the_record(gate):
    project = gate.project(checks=[OUTSIDE])
    give_up(project.agent())
    assert brief(gate) == {"waiting": ["demo#1 the gate gave up · 1 min"], "attention": ["demo: ❌ unit"]}
    assert "the gate gave up once" in gate.attention()

    gave_up.clear(project.folder)
    assert brief(gate) == {"attention": ["demo: ❌ unit; the gate gave up once"]}
    run_again(project, 0)
    assert brief(gate) == {"remarks": ["demo: the gate gave up once"]}


def test_a_full_check_that_is_behind_is_neither_fine_nor_in_need_of_attention(gate):
    project = gate.project(checks=["quick unit true", "full e2e true"])
    verifying.run(project.folder, "quick")
    made = briefs.compose(gate.home, 0)
    assert made.heading.endswith("nothing needs you") and not made.fine
    assert brief(gate) == {"remarks": ["demo: not run yet: e2e"]}

    verifying.run(project.folder, "full")
    assert briefs.compose(gate.home, 0).fine == ["demo"]
    project.write("app.py", "good = 2\n")
    assert brief(gate) == {"attention": ["demo: stale, the code has changed since: unit, e2e"]}
    verifying.run(project.folder, "quick")
    assert brief(gate) == {"remarks": ["demo: stale, the code has changed since: e2e"]}


def test_a_card_sent_in_mid_turn_is_redrawn_with_the_results_of_that_turn(gate):
    agent = gate.project().in_turn()
    agent.write("app.py", "good = 2\n")
    agent.report("Done.", question("Ship it?"))
    outbox.finish(gate.home.db, outbox.next_due(gate.home.db))
    assert agent.stop() == ""
    assert outbox.next_due(gate.home.db).ask_id == gate.open_asks("question")[0].id


def test_checks_added_in_one_sitting_make_one_notice(gate):
    agent = gate.project(checks=[]).in_turn()
    agent.write("ACCEPTANCE.md", acceptance_text("quick lint true"))
    agent.write("ACCEPTANCE.md", acceptance_text("quick lint true", "quick types true"))
    notices = gate.notices()
    assert notices.count("checks changed") == 1
    assert "+ quick lint" in notices and "+ quick types" in notices
