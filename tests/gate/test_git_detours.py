"""Git takes STATUS.md back in time and forth again."""

import time

import pytest
import time_machine

from hqbot.asks import ledger
from hqbot.desk import answers, board, verifying
from hqbot.gate.scan import scan
from tests.rigs.world import question

DROP = question("Drop the table?")


def answered(gate, *, is_committed, comment=""):
    project = gate.project()
    project.ask(DROP)
    if is_committed:
        project.commit()
    ask = answers.find(gate.home, "demo#1")
    answers.choose(gate.home, ask, "comment" if comment else "ok", via="telegram", key="tap", text=comment)
    return project


def after_a_minute(project):
    with time_machine.travel(time.time() + 60):
        scan(project.folder)


@pytest.mark.parametrize(("is_committed", "comment"), [(True, ""), (True, "old rows only"), (False, "")])
def test_an_answer_that_is_stashed_and_popped_is_no_forgery_and_is_not_asked_again(gate, is_committed, comment):
    project = answered(gate, is_committed=is_committed, comment=comment)
    agent, before = project.in_turn(), project.read()
    agent.shell("git stash -q")
    after_a_minute(project)
    agent.shell("git stash pop -q")
    assert agent.stop() == ""
    assert (board.todo(gate.home), project.read()) == ([], before)


@pytest.mark.parametrize(("is_next_turn", "summary"), [(True, "Work goes on."), (False, "Another table now.")])
def test_an_old_tick_in_another_turn_or_another_status_is_still_a_forgery(gate, is_next_turn, summary):
    project = answered(gate, is_committed=False)
    agent = project.in_turn()
    agent.report("Dropped.")
    after_a_minute(project)
    if is_next_turn:
        agent.stop()
        agent.prompt()
    agent.report(summary, DROP.replace("[ ]", "[x]"))
    assert "the owner did not make" in agent.stop()


def test_the_owners_look_at_an_old_commit_does_not_answer_a_second_time(gate):
    project = answered(gate, is_committed=True)
    project.in_turn().stop()
    project.commit()
    for commit in ("HEAD~1", "main"):
        project.git("checkout", "-q", commit)
        after_a_minute(project)
    assert board.todo(gate.home) == []
    assert "Drop the table?" not in project.agent().prompt()


def test_an_old_table_that_git_brings_back_is_left_until_the_stop(gate):
    project = gate.project()
    verifying.run(project.folder, "quick")
    agent = project.in_turn()
    agent.shell("git stash -q")
    assert project.git("status", "--porcelain") == ""
    agent.shell("git stash pop -q")

    agent.shell("git checkout -q STATUS.md")
    after_a_minute(project)
    assert agent.stop() == ""
    assert "| unit | quick | ✅" in project.read()


@pytest.mark.parametrize("is_popped", [True, False])
def test_a_question_that_a_stash_brings_back_rings_only_if_its_answer_stays_away(gate, is_popped):
    def cards_to_send():
        ledger.end_snoozes(gate.home.db)
        return gate.home.db.value(
            "SELECT count(*) FROM outbox JOIN asks ON asks.id = ask_id WHERE copy != '' AND state = 'open'"
        )

    project = answered(gate, is_committed=True)
    agent = project.in_turn()
    agent.shell("git stash -q")
    after_a_minute(project)
    assert cards_to_send() == 0
    if is_popped:
        agent.shell("git stash pop -q")
    with time_machine.travel(time.time() + 900):
        scan(project.folder)
        assert cards_to_send() == (not is_popped)
