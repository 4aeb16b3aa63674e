"""From no task to an approved plan."""

import pytest

from hqbot import locales
from hqbot.desk.answers import Outdated
from hqbot.gate import declared
from hqbot.tasks.feature import FEATURE
from tests.tasks.samples import CODE, REAL_TEST, task_text

PUSH = "git push --force origin main"


def test_talking_and_reading_need_no_task_and_the_briefing_comes_once(shop):
    assert "## Done when" in shop.briefing
    assert "`grep -q good app.py`" in shop.briefing
    assert shop.agent.shell("cat app.py") == ""
    assert shop.agent.report("Only read.") == ""
    assert shop.agent.stop() == ""
    assert shop.agent.prompt() == ""
    assert shop.task is None


def test_an_edit_is_denied_until_the_plan_is_approved_however_often_it_is_tried(shop):
    assert all("Code edits need a task" in shop.agent.write("app.py", CODE) for _ in range(4))
    told = shop.plan(done="- It works", plan=None, risks=None)
    assert "is not testable" in told
    assert "`## Plan`" in told
    assert shop.plan(done="- It works", plan=None, risks=None, title="Renamed") == ""

    assert "INTENT_LOCKED" in shop.plan(plan=None)
    assert "No code edits before PLAN_APPROVED" in shop.agent.write("app.py", CODE)
    assert shop.project.read("app.py") == "good = 1\n"
    assert shop.caught() == ["intent_guard"] * 4 + ["plan_validator"]

    assert "You may edit code" in shop.plan()
    assert shop.agent.write("app.py", CODE) == ""
    assert shop.path() == ["HOLDING", "INTENT_LOCKED", "PLAN_APPROVED", "EXECUTING"]


def test_a_shell_write_ahead_of_the_plan_is_caught_at_the_stop_and_stays_on_the_card(shop):
    shop.agent.shell("echo 'early = 1' >> app.py")
    assert "before a plan was approved: app.py" in shop.stop()
    shop.plan(plan=None)
    assert "before a plan was approved: app.py" in shop.stop()

    assert shop.finish() == ""
    assert "app.py changed before the plan was approved" in shop.card().text


def test_changes_that_the_gate_gave_up_on_fall_to_the_next_task_unless_undone(shop):
    shop.agent.shell("mkdir tests; echo 'def test_it(): pass' > tests/test_it.py; touch undone.py")
    assert [bool(shop.stop()) for _ in range(3)] == [True, True, False]
    (shop.project.path / "undone.py").unlink()

    shop.agent = shop.project.in_turn()
    assert "test_it" in shop.finish()
    shop.agent.write("tests/test_it.py", REAL_TEST)
    assert shop.stop() == ""
    assert "⚠️ plan_validator: tests/test_it.py changed before the plan" in shop.card().text
    assert "2 files changed" in shop.card().text


def test_a_compacted_session_is_told_the_stage_again_and_a_lost_file_is_handed_back(shop):
    shop.plan()
    assert "task 1 is at PLAN_APPROVED" in shop.agent.begin()
    assert task_text() in shop.agent.shell("rm TASK.md") + "\n"


def test_each_plan_guard_says_what_is_lacking(shop):
    long_plan = "\n".join(f"- Step {number}" for number in range(6))
    for sections, lack in [
        ({"plan": long_plan}, "This task is large"),
        ({"subtasks": "- [ ] Write"}, "has no check"),
        ({"subtasks": "- [ ] Write — Check: `make test || true`"}, "cannot fail"),
        ({"subtasks": "- [ ] Write — Check: `git reset --hard`"}, "cannot be a check"),
        ({"subtasks": "- [ ] A — Check: `make a` — After: 2\n- [ ] B — Check: `make b`"}, "not listed before it"),
        ({"subtasks": "- [ ] A — Check: `make a`\n- [ ] a — Check: `make b`"}, "repeats subtask 1"),
        ({"plan": "- Run `pip install redis`"}, "The plan installs redis"),
        ({"dependencies": "- redis — Reason: it is shared"}, "redis needs both"),
        ({"plan": f"- Run `{PUSH}`"}, "Declare it"),
        ({"verification": "TBD"}, "`## Verification`"),
    ]:
        assert lack in shop.plan(**sections)
        assert shop.stage in ("HOLDING", "INTENT_LOCKED")


def test_the_owner_s_tap_is_for_the_plan_on_the_card(open_shop):
    shop = open_shop("approve_plan = true")
    assert "waits for the owner" in shop.plan()
    assert shop.stop() == ""
    (first,) = shop.asks()

    shop.project.write("TASK.md", task_text(risks=f"- `{PUSH}`"))
    with pytest.raises(Outdated):
        shop.answer("ok", ask=first)
    assert PUSH in shop.card().text
    shop.answer("comment", "Do not push")
    assert "Do not push" in shop.agent.prompt()
    assert "it has not changed" in shop.agent.write("app.py", CODE)

    shop.plan(plan="- Write it", risks=f"- `{PUSH}`", dependencies="- redis — Reason: shared — Compared with: a dict")
    assert "redis: shared · compared with: a dict" in shop.card().text
    shop.answer("ok")
    assert shop.stage == "PLAN_APPROVED"
    assert declared.of(shop.project.folder) == declared.Declared(["app.py", "tests/**"], [PUSH], is_approved=True)

    shop.plan(plan="- Write it", risks="- `git clean -fdx`")
    assert shop.stage == "INTENT_LOCKED"
    assert declared.of(shop.project.folder).risky_commands == []


def test_a_wider_scope_needs_the_owner(shop):
    shop.plan()
    shop.plan(scope="- `tests/**`\n- `app.py`")
    assert shop.asks() == []

    assert "the owner has been asked" in shop.plan(scope="- `**`")
    assert "+ Scope: **" in shop.card().text
    shop.agent.write("other.py", "")
    shop.answer("keep")
    shop.plan(scope="- `**`", title="Once more")
    assert shop.asks() == []
    assert not (shop.project.path / "other.py").exists()

    shop.plan(scope="- `*.py`")
    shop.answer("ok")
    shop.agent.write("other.py", "")
    assert (shop.project.path / "other.py").exists()


def test_a_guard_that_is_off_or_warns_holds_no_stage_and_its_ticket_says_so(open_shop):
    shop = open_shop('guards = { plan_validator = "warn", queue_builder = "off", goal_locker = "warn" }')

    assert "`## Risks`" in shop.plan(risks=None)
    assert "changed after they were locked" in shop.plan(risks=None, goal="Something else.")

    assert shop.stage == "PLAN_APPROVED"
    assert {("plan_validator", "warn"), ("queue_builder", "off"), ("risk_register", "pass")} <= shop.tickets()
    assert shop.task.locked.goal == "Something else."


def test_an_unreadable_task_file_is_named_with_its_cause(shop):
    (shop.project.path / "TASK.md").write_bytes(b"# Task\n\xff\n")
    assert "TASK.md" in (told := shop.agent.write("app.py", CODE))
    assert "line 2" in told
    shop.project.write("TASK.md", "x" * 50_001)
    assert "over the limit" in shop.agent.write("app.py", CODE)


def test_a_chinese_agent_gets_the_chinese_template(shop):
    locales.use("zh")
    assert "## 完成标准" in shop.project.agent().begin()


def test_lowering_the_level_ends_the_task_and_its_scope(shop):
    shop.plan()
    shop.configure(level="guards")
    FEATURE.scan(shop.project.folder)

    assert shop.stage == "ENDED"
    assert shop.agent.write("other.py", "") == ""


def test_context_injector_works_below_the_tasks_level_if_asked_to(shop):
    shop.configure('protect = "LICENSE"', level="guards")
    assert "Never edit" not in shop.project.agent().begin()

    shop.configure('protect = "LICENSE"', 'guards.context_injector = "enforce"', level="guards")
    told = shop.project.agent().begin()
    assert "Never edit: LICENSE" in told
    assert "## Goal" not in told


def test_a_risky_command_slipped_in_beside_a_goal_change_is_not_approved(open_shop):
    shop = open_shop("approve_plan = true")
    shop.plan()
    shop.answer("ok")

    shop.plan(goal="Something else.", risks=f"- `{PUSH}`")
    shop.answer("ok")

    assert shop.stage == "INTENT_LOCKED"
    assert not declared.of(shop.project.folder).is_approved
