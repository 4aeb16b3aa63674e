"""The owner's review, the release and the archive."""

import pytest

from hqbot.desk.answers import Outdated
from hqbot.tasks import release
from tests.rigs.gate import COUNTED
from tests.tasks.samples import CODE, EIGHT_STAGES, task_text


def test_an_approved_task_is_archived_with_tickets_that_outlive_the_event_log(shop):
    shop.agent.write("app.py", CODE)
    shop.plan(plan=None)
    shop.agent.write("app.py", CODE)
    assert shop.finish(retrospective="Plan first.") == ""
    card = shop.card()
    assert all(part in card.text for part in ("doubles a number", "1 file changed, +4 −0", "✅ unit", "Revert app.py"))
    assert "+def double(x):" in card.attachments[0].text

    shop.answer("ok")
    shop.home.db.run("DELETE FROM events")

    assert shop.path() == EIGHT_STAGES
    assert {("plan_validator", "block"), ("evidence_check", "pass"), ("approval", "pass")} <= shop.tickets()
    assert shop.task.retrospective.endswith("caught: plan_validator ×1\nPlan first.")


def test_the_file_that_a_task_leaves_behind_opens_no_new_one(shop):
    shop.finish()
    shop.answer("ok")
    assert "need a new TASK.md" in shop.agent.prompt()
    assert "still holds task 1" in shop.agent.write("app.py", "good = 3\n")
    shop.plan(finished=True, goal="Half rewritten.")
    assert shop.task.number == 1

    shop.project.write("TASK.md", task_text(finished=True))
    shop.project.commit()
    assert "none is open" in type(shop.agent)(shop.project.worktree("twin"), "claude", {}).write("app.py", "")

    second = {"goal": "triple() triples.", "plan": "- Write it"}
    shop.plan(finished=True, **second)
    assert "still the last task's" in shop.finish("good = 3\n", **second)
    assert shop.finish("good = 3\n", **second, review="Changed: app.py\nTested: no\nUnverified: all") == ""
    shop.answer("ok")

    shop.project.git("checkout", "TASK.md")
    shop.agent.prompt()
    assert (shop.task.number, shop.stage) == (2, "ARCHIVED")


def test_a_task_that_follows_in_the_same_turn_does_not_inherit_the_approved_diff(shop):
    shop.plan(finished=True)
    shop.agent.write("app.py", CODE)
    assert "STATUS.md" in shop.agent.stop()
    shop.answer("ok")

    shop.plan(goal="It is tested.", plan="- Test it")

    assert (shop.task.number, shop.task.baseline) == (2, shop.project.folder.snapshots.take())


def test_any_later_edit_voids_the_review(shop):
    shop.finish()
    shop.agent.prompt()
    shop.agent.write("app.py", CODE + "# more\n")
    assert (shop.stage, shop.asks()) == ("EXECUTING", [])

    assert shop.stop() == ""
    shop.project.write("app.py", CODE + "# unseen\n")
    with pytest.raises(Outdated):
        shop.answer("ok")
    assert shop.stage == "EXECUTING"
    assert "its review is void" in shop.agent.prompt()


def test_work_that_is_sent_back_does_not_return_unchanged(shop):
    shop.finish()
    shop.answer("comment", "Handle floats")
    assert shop.path()[-2:] == ["REJECTED", "EXECUTING"]
    assert "Handle floats" in shop.agent.prompt()
    assert "neither the code nor TASK.md has changed" in shop.agent.stop()
    assert shop.agent.stop() == ""
    shop.agent.prompt()
    assert shop.finish(title="Reworded") == ""
    assert "The code is the same" in shop.card().text
    assert shop.finish(CODE + "# floats\n") == ""
    assert "The code is the same" not in shop.card().text

    shop.answer("comment", "plan: use a table")
    assert shop.path()[-2:] == ["REJECTED", "INTENT_LOCKED"]
    shop.agent.prompt()
    assert "Rewrite `## Plan`" in shop.agent.write("app.py", CODE)
    assert shop.stop() == ""
    assert shop.finish(plan="- Use a table") == ""
    assert shop.stage == "HUMAN_REVIEW"


def test_a_failed_release_asks_again_and_runs_once_for_each_approval(open_shop):
    shop = open_shop(f"release = '{COUNTED}; test $HQBOT_NESTED -a -e ../ready'")
    shop.finish()
    shop.answer("ok")
    assert shop.gate.runs() == 0
    for _ in range(2):
        release.carry_out(shop.project.folder)
    assert "The release command failed (exit 1)" in shop.card().text
    assert (shop.stage, shop.gate.runs()) == ("HUMAN_REVIEW", 1)

    (shop.gate.root / "ready").touch()
    shop.answer("ok")
    release.carry_out(shop.project.folder)
    assert (shop.path(), shop.gate.runs()) == (EIGHT_STAGES, 2)


def test_an_edit_between_the_approval_and_the_release_stops_the_release(open_shop):
    shop = open_shop(f"release = '{COUNTED}'")
    shop.finish()
    shop.answer("ok")
    shop.project.write("app.py", "good = 'unseen'\n")

    release.carry_out(shop.project.folder)

    assert (shop.stage, shop.gate.runs()) == ("EXECUTING", 0)


def test_the_next_task_s_file_waits_for_the_review_and_opens_after_it(shop):
    shop.finish()
    (review,) = shop.asks()
    shop.agent.prompt()
    following = {"title": "Add triple", "goal": "triple() triples.", "subtasks": "- [ ] Write — Check: `make`"}
    assert "one task at a time" in shop.plan(finished=True, **following)

    shop.answer("ok", ask=review)
    assert (shop.stage, shop.task.title, shop.asks()) == ("ARCHIVED", "Add double", [])
    assert "now opens the next one" in shop.agent.prompt()
    assert (shop.stage, shop.task.title) == ("PLAN_APPROVED", "Add triple")


def test_the_card_shows_what_a_guard_that_only_warns_let_through(open_shop):
    shop = open_shop('guards = { delivery_signoff = "warn" }')
    assert shop.finish(rollback=None) == ""
    assert "⚠️ delivery_signoff" in shop.card().text
