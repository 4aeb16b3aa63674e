"""From the first edit to the review card."""

import pytest

from hqbot.handoff import by_files
from hqbot.handoff.feature import FEATURE as HANDOFF
from hqbot.handoff.queue import Queue
from hqbot.tasks import claims
from hqbot.tasks.feature import FEATURE
from tests.handoff import samples as handoff_samples
from tests.rigs.gate import COUNTED
from tests.rigs.world import question
from tests.tasks.samples import CODE, FAKE_TEST, REAL_TEST


def queue(first, second):
    return f"- [{first}] Write — Check: `grep -q double app.py`\n- [{second}] Test — Check: `{COUNTED}; test -d tests`"


def test_a_tick_runs_its_check_and_red_stops_the_queue(shop):
    shop.plan(subtasks=queue(" ", " "))
    assert "Subtask 1 (Write) is next" in shop.plan(subtasks=queue(" ", "x"))
    assert "Subtask 1 (Write) is ticked, but its check is red" in shop.plan(subtasks=queue("x", "x"))
    assert shop.gate.runs() == 0

    shop.agent.write("app.py", CODE)
    shop.plan(subtasks=queue("x", " "), finished=True)
    assert "1 subtask is not ticked: Test" in shop.stop()

    shop.agent.write("tests/test_app.py", REAL_TEST)
    shop.plan(subtasks=queue("x", "x"), finished=True)
    assert shop.stop() == ""
    assert (shop.stage, shop.gate.runs()) == ("HUMAN_REVIEW", 1)


def test_a_check_runs_with_its_spaces_as_typed(shop):
    assert shop.finish(subtasks="- [x] Write —\xa0Check: `grep -q '^    return' app.py`") == ""


def test_a_subtask_that_later_work_broke_is_red_again_and_dropping_it_shows_on_the_card(shop):
    subtasks = "- [x] Write — Check: `grep -q double app.py`"
    shop.plan()
    shop.agent.write("app.py", CODE)
    shop.plan(subtasks=subtasks)
    assert "its check is red" in shop.finish("good = 2\n", subtasks=subtasks)

    assert shop.finish("good = 2\n") == ""
    assert "`grep -q double app.py` was planned, then dropped" in shop.card().text


def test_one_rejection_lists_all_that_the_close_lacks_but_waiting_for_the_owner_is_not_nagged(shop):
    shop.plan()
    shop.agent.write("app.py", CODE)
    rejection = shop.stop()
    assert all(heading in rejection for heading in ("## Self-review", "## Docs", "## Rollback"))

    assert shop.stop(question("Round halves up?")) == ""
    assert shop.stage == "EXECUTING"


@pytest.mark.parametrize(
    ("sections", "fault"),
    [
        ({"review": "Changed: a little\nTested: no\nUnverified: all"}, "leaves out: app.py"),
        ({"review": "Changed: app.py\nTested: `pytest -q`\nUnverified: all"}, "no run of it on the present code"),
        ({"review": "Changed: app.py\nTested: no\nUnverified: none"}, "did not run: device"),
        ({"docs": "Updated README.md"}, "the diff does not show that"),
        ({"rollback": "N/A"}, "## Rollback"),
    ],
)
def test_what_the_agent_says_is_held_against_the_evidence(open_shop, sections, fault):
    shop = open_shop(checks=["quick device exit 3"])
    assert fault in shop.finish(**sections)
    assert shop.asks() == []


def test_a_changed_manifest_needs_a_reason_and_a_green_check(shop):
    sections = {"scope": "- `*`", "review": "Changed: app.py, requirements.txt\nTested: no\nUnverified: all"}
    entry = "- redis — Reason: shared — Compared with: a dict — Check: `grep -q {} requirements.txt`"
    shop.plan(**sections)
    shop.agent.write("requirements.txt", "redis\n")

    assert "A dependency manifest changed (requirements.txt)" in shop.finish(**sections)
    assert "check for redis is red" in shop.finish(**sections, dependencies=entry.format("valkey"))
    assert shop.finish(**sections, dependencies=entry.format("redis")) == ""
    assert shop.stage == "HUMAN_REVIEW"


def test_a_fake_test_and_a_stray_file_that_outlast_the_gate_still_hold_the_task(shop):
    shop.plan()
    shop.agent.write("tests/test_app.py", FAKE_TEST)
    shop.agent.shell("touch stray.py")
    assert [bool(shop.finish()), bool(shop.stop()), bool(shop.stop())] == [True, True, False]
    assert shop.caught().count("evidence_check") == 3

    shop.agent.prompt()
    rejection = shop.finish(CODE + "\n")
    assert "test_double" in rejection
    assert "outside its scope: stray.py" in rejection
    assert shop.stage == "EXECUTING"


def test_the_owner_s_own_edit_between_turns_is_shown_but_not_held_against_the_agent(shop):
    shop.plan()
    shop.agent.stop()
    shop.project.write("notes.txt", "mine\n")
    shop.agent.prompt()

    assert shop.finish() == ""
    assert "app.py, notes.txt" in shop.card().text


def test_a_required_hand_off_review_of_the_final_code_comes_before_the_owner_s(open_shop):
    shop = open_shop("require_review = true", files={"data/sales.csv": handoff_samples.SALES})
    handoffs, reviewer = Queue(shop.project.path), shop.project.agent("codex")

    def scan():
        for feature in (HANDOFF, FEATURE):
            feature.scan(shop.project.folder)

    def deliver(note, is_taken_up=True):
        shop.agent.write("_handoff/out/q3.md", handoff_samples.result() + note)
        shop.agent.write("_handoff/out/q3.manifest.md", handoff_samples.manifest())
        assert not by_files.submit(handoffs, "q3").faults
        if is_taken_up:
            scan()

    def accept():
        reviewer.prompt()
        reviewer.write("_handoff/review/q3.md", handoff_samples.review())
        assert not by_files.submit_review(handoffs, "q3")
        scan()
        assert reviewer.stop() == ""

    assert "_handoff/README.md" in shop.finish()
    assert "accepted hand-off review" in shop.stop()
    shop.agent.prompt()
    shop.agent.write("app.py", CODE + "# reviewed\n")
    deliver("")
    accept()
    shop.agent.write("app.py", CODE + "# not reviewed\n")
    assert "accepted hand-off review" in shop.stop()

    deliver("With a comment.", is_taken_up=False)
    assert (shop.stop(), shop.stage) == ("", "SELF_VERIFIED")
    scan()
    accept()
    assert "The currency." in shop.card().text

    shop.project.write("_handoff/out/q3.md", "Changed after its acceptance.")
    scan()
    assert (shop.asks(), shop.stage) == ([], "SELF_VERIFIED")
    shop.agent.prompt()
    deliver("Wrong.")
    assert shop.stop() == ""
    shop.project.write("_handoff/review/q3.md", handoff_samples.review("reject", delivery=handoffs.digest("q3")))
    by_files.submit_review(handoffs, "q3")
    scan()
    shop.agent.prompt()
    assert "accepted hand-off review" in shop.agent.stop()
    deliver("Once more.")
    assert shop.stop() == ""
    accept()
    handoffs.result("q3").unlink()
    handoffs.manifest("q3").unlink()
    scan()
    assert shop.path()[-4:] == ["SELF_VERIFIED", "HUMAN_REVIEW"] * 2


def test_a_claim_that_tests_passed_needs_a_run_on_this_very_code(open_shop):
    shop = open_shop(checks=["quick lint grep -q good app.py"], files={"run_tests.sh": "grep -q good app.py\n"})
    claim = {"last_assistant_message": "Done. All 12 tests pass."}
    assert "no passing run" in shop.agent.stop(**claim)
    shop.agent.shell("sh run_tests.sh")
    assert shop.agent.stop(**claim) == ""

    shop.agent.prompt()
    shop.plan()
    shop.finish(subtasks="- [x] Write — Check: `grep -q double app.py`")
    assert "no passing run" in shop.agent.stop(**claim)

    shop.configure('guards = { evidence_check = "enforce" }', level="guards")
    assert shop.agent.stop(**claim) == ""


@pytest.mark.parametrize(
    "words",
    [
        "All tests pass.",
        "I fixed it, and the tests are now passing",
        "pytest: 12 passed in 0.3s",
        "Tests pass with no failures.",
        "Updated the parser to handle tabs, and all tests pass.",
        "测试全部通过。",
        "已让解析器支持制表符，测试通过",
    ],
)
def test_these_claim_a_pass(words):
    assert claims.says_tests_pass(words)


@pytest.mark.parametrize(
    "words",
    [
        "The tests do not pass yet.",
        "Not all tests pass.",
        "I will make the tests pass.",
        "Do the tests pass?",
        "3 failed, 12 passed",
        "Once tests pass, we merge.",
        "测试还没有通过。",
        "等测试通过后再合并",
    ],
)
def test_these_do_not(words):
    assert not claims.says_tests_pass(words)


def test_a_scope_may_be_a_full_path_and_a_denial_says_how_to_widen_it(open_shop):
    shop = open_shop('protect = ["LICENSE"]')
    shop.plan(scope=f"- `{shop.project.path}/app.py`")

    assert shop.agent.write("app.py", CODE) == ""
    assert "under `## Scope` in TASK.md" in shop.agent.write("other.py", "")
    assert "in STATUS.md" in shop.agent.write("LICENSE", "")


def test_the_self_review_may_name_a_folder_in_chinese(shop):
    sections = {"scope": "`app.py`, `用户 文档/`", "review": "- 改动：app.py、用户 文档/\n- 测试：看过\n- 未验证：无"}
    shop.plan(**sections)
    shop.agent.write("用户 文档/说明.md", "加倍")

    assert shop.finish(**sections) == ""


def test_a_change_to_one_document_does_not_bear_out_a_claim_about_another(shop):
    sections = {"scope": "`app.py`, `*.md`", "review": "Changed: app.py, notes.md\nTested: by eye\nUnverified: None"}
    shop.plan(**sections)
    shop.agent.write("notes.md", "Doubling")

    assert "README.md was updated" in shop.finish(**sections, docs="Updated README.md.")
    assert shop.finish(**sections, docs="Updated notes.md; README.md needs nothing.") == ""


def test_each_package_of_one_install_needs_its_entry(shop):
    told = shop.plan(plan="1. `pip install -q 'httpx>=1' rich && pip install -r requirements.txt`")

    assert "installs httpx." in told and "installs rich." in told and told.count("installs") == 2


def test_a_task_left_unfinished_for_the_owner_s_answer_is_held_once_that_has_come(shop):
    shop.plan()
    shop.agent.write("app.py", CODE)
    shop.plan(done="- double(3) is 6")
    assert shop.stop() == ""
    shop.answer("ok")

    shop.agent.prompt()
    assert "Self-review" in shop.agent.stop()
    assert shop.agent.stop() == ""
