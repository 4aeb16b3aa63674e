"""Right work, and other people's work, is never sent back."""

import json
import threading
import time
from datetime import UTC, datetime

import pytest

from hqbot import limits
from hqbot.desk import pausing, verifying
from hqbot.gate.event import Moment
from hqbot.gate.rule import Finding, Rule
from tests.rigs.gate import COUNTED
from tests.rigs.world import question, until

STALE, RED = "STATUS.md was not updated", "❌ unit"


@pytest.mark.parametrize(
    "command",
    [
        "git add -A && git -c user.name=A -c user.email=a@example.com commit -qm Work",
        "touch app.py",
        "cp app.py ../kept; echo bad > app.py; cp ../kept app.py",
        "mkdir build; echo 1 > build/out.o",
        "git checkout -qb feature",
        "echo more >> DECISIONS.md; echo more >> ACCEPTANCE.md; echo 1 > .hq/note; echo >> .codex/hooks.json",
    ],
)
def test_a_turn_that_leaves_the_code_as_it_was_passes(gate, command):
    agent = gate.project(files={".gitignore": "build/\n"}).in_turn()
    agent.write("app.py", "good = 2\n")
    agent.report("Accepted work.")
    assert agent.stop() == ""
    agent.prompt()
    agent.shell(command)
    assert agent.stop() == ""


def test_one_rejection_names_everything_and_asks_only_for_the_fix_or_the_record(gate):
    loud = [f"quick loud{number} yes 失败 | head -n 9999 | tr -d '\\n'; echo why{number}; false" for number in range(9)]
    project = gate.project(checks=["quick unit echo it broke; false", "quick printer exit 3", *loud])
    agent = project.in_turn()
    agent.write("app.py", "bad = 1\n")

    reason = agent.stop()
    assert "Mend only what is listed here" in reason
    assert "record why" in reason
    for part in (STALE, RED, "it broke", str(project.path / ".hq/logs/unit.log")):
        assert part in reason
    assert all(f"❌ loud{number}" in reason and f"why{number}\n" in reason + "\n" for number in range(9))
    assert "printer" not in reason
    assert len(reason.encode()) <= limits.AGENT_CONTEXT_BYTES


def test_a_check_that_could_not_run_and_a_full_check_do_not_block(gate):
    agent = gate.project(checks=["quick printer exit 3", f"full e2e {COUNTED}; false"]).in_turn()
    agent.write("app.py", "good = 2\n")
    agent.report("Done.")
    assert agent.stop() == ""
    assert gate.runs() == 0


def test_a_third_stop_that_is_right_is_a_pass(gate):
    project = gate.project()
    agent = project.in_turn()
    agent.write("app.py", "bad = 1\n")
    assert agent.stop() and agent.stop(stop_hook_active=True)
    agent.write("app.py", "good = 2\n")
    agent.report("Mended.")

    assert agent.stop(stop_hook_active=True) == ""
    assert project.journal()[-1] == "pass"
    assert not gate.open_asks("gave-up")


def test_a_failure_mended_outside_the_code_passes(gate):
    agent = gate.project(checks=["quick unit test -e ../installed"]).in_turn()
    agent.write("app.py", "good = 2\n")
    agent.report("Done.")
    assert RED in agent.stop()
    agent.shell("touch ../installed")
    assert agent.stop() == ""


@pytest.mark.parametrize("fields", [{}, {"prompt_id": ""}])
def test_each_turn_has_two_rejections_whatever_the_client_says(gate, fields):
    agent = gate.project().agent()
    for turn in range(2):
        agent.prompt()
        verdicts = []
        for attempt in range(3):
            agent.write("app.py", f"bad = {turn}{attempt}\n")
            verdicts.append(bool(agent.stop(stop_hook_active=False, **fields)))
        assert verdicts == [True, True, False]
    assert len(gate.open_asks("gave-up")) == 1


def test_after_a_gave_up_a_turn_without_changes_passes_and_the_failure_stays_on_the_board(gate):
    project = gate.project()
    agent = project.in_turn()
    agent.write("app.py", "bad = 1\n")
    assert [bool(agent.stop()) for _ in range(3)] == [True, True, False]

    for later in (agent, project.agent("codex")):
        later.prompt()
        later.shell("cat app.py")
        assert later.stop() == ""
    assert "unit" in gate.attention()
    assert gate.open_asks("gave-up")

    agent.prompt()
    agent.write("app.py", "good = 2\n")
    agent.report("Mended.")
    assert agent.stop() == ""
    assert not gate.open_asks("gave-up")


@pytest.mark.parametrize("talker_reads", [False, True])
@pytest.mark.parametrize("worker_edits_by", ["tool", "shell"])
@pytest.mark.parametrize("talker_stops_first", [True, False])
def test_of_two_sessions_in_a_folder_only_the_one_that_worked_answers(
    gate, talker_reads, worker_edits_by, talker_stops_first
):
    project = gate.project()
    worker, talker = project.in_turn(), project.in_turn()
    if talker_reads:
        talker.shell("cat app.py")
    if worker_edits_by == "tool":
        worker.write("app.py", "bad = 1\n")
    else:
        worker.shell("echo bad > app.py")
    if talker_reads:
        talker.shell("git status")

    if talker_stops_first:
        assert talker.stop() == ""
    assert [RED in worker.stop() for _ in range(3)] == [True, True, False]
    if not talker_stops_first:
        assert talker.stop() == ""


def test_what_the_owner_edits_or_pulls_between_turns_is_not_the_agents(gate):
    project = gate.project()
    agent = project.in_turn()
    agent.shell("true")
    agent.stop()
    project.write("app.py", "bad = 1\n")
    project.commit()
    project.write("draft.py", "1\n")

    agent.prompt()
    agent.shell("cat app.py")
    assert agent.stop() == ""


@pytest.mark.parametrize("mid_tool", [False, True])
def test_what_the_owner_edits_after_interrupting_a_turn_is_not_the_agents(gate, mid_tool):
    project = gate.project()
    agent = project.in_turn("codex")
    agent.shell("true")
    if mid_tool:
        agent.hook("pre_tool_use_bash")
        agent.hook("interrupt")
    agent.hook("session_start")
    project.write("app.py", "bad = 1\n")

    agent.prompt()
    assert agent.stop() == ""


def test_what_the_owner_edits_while_the_agent_only_talks_is_not_the_agents(gate):
    project = gate.project()
    earlier = project.in_turn()
    earlier.shell("true")
    earlier.stop()
    agent = project.in_turn()
    project.write("app.py", "bad = 1\n")
    assert agent.stop() == ""


def test_an_agent_that_looks_into_another_folder_is_not_blamed_for_what_was_there(gate):
    project, other = gate.project(), gate.project("other")
    for place in (other, project.worktree("twin")):
        place.write("app.py", "bad = 1\n")
    agent = project.in_turn()
    agent.cd("../other")
    agent.cd("../twin")
    agent.shell("cat app.py")
    assert agent.stop() == ""


def test_a_worktree_is_judged_on_its_own_files_from_any_subfolder(gate):
    project = gate.project(files={"src/x.py": "1\n"})
    twin, agent = project.worktree("twin"), project.agent()
    project.write("app.py", "bad = 1\n")
    agent.cwd = twin.path
    agent.prompt()
    agent.write("app.py", "good = 2\n")
    agent.report("Done.", question("Blue?"))
    agent.cd("src")

    assert agent.stop() == ""
    assert "| unit | quick | ✅" in twin.read()
    assert "| unit" not in project.read()


def test_a_worktree_made_again_at_the_same_path_starts_afresh(gate):
    project = gate.project()
    twin, agent = project.worktree("twin"), project.agent()
    agent.cwd = twin.path
    agent.prompt()
    agent.write("app.py", "good = 2\n")
    agent.report("Done.")
    assert agent.stop() == ""
    project.git("worktree", "remove", "--force", str(twin.path))
    project.write("app.py", "bad = 1\n")
    project.commit()
    project.git("worktree", "add", "-q", "--detach", str(twin.path))

    assert agent.stop(prompt_id="a turn whose start was not seen") == ""


def test_a_slow_stop_that_was_interrupted_does_not_touch_the_next_turn(gate):
    wait = "touch ../began; until test -e ../go; do sleep 0.02; done"
    agent = gate.project(checks=[f"quick unit {wait}"]).in_turn()
    agent.write("app.py", "good = 2\n")
    stopping = threading.Thread(target=agent.stop)
    stopping.start()
    until((gate.root / "began").exists)
    agent.prompt()
    (gate.root / "go").touch()
    stopping.join()

    assert "rejection 1 of 2" in agent.stop()


def test_work_done_during_a_pause_is_not_held_against_the_next_turn(gate):
    project = gate.project()
    pausing.pause(gate.home, ["demo", "1h"])
    agent = project.in_turn()
    agent.write("app.py", "bad = 1\n")
    assert agent.stop() == ""
    assert "paused" in project.read(".hq/gate.log")

    pausing.resume(gate.home)
    agent.prompt()
    agent.shell("true")
    assert agent.stop() == ""


@pytest.mark.parametrize("session_ends", [False, True])
def test_a_warning_at_a_stop_that_passes_reaches_the_next_turn_once(gate, session_ends):
    gate.rules = [Rule("odd", (Moment.STOP,), lambda scene: [Finding("warn", "That test looks odd.")])]
    project = gate.project()
    agent = project.in_turn()
    assert agent.stop() == ""
    assert "looks odd" not in project.agent().prompt()
    if session_ends:
        agent.hook("session_end")
        agent = project.agent()

    assert "That test looks odd." in agent.prompt()
    assert "looks odd" not in agent.prompt()


def test_a_failure_mended_in_an_ignored_file_or_in_the_status_passes(gate):
    checks = ["quick unit test -e .env", "quick spelling ! grep -H teh STATUS.md"]
    agent = gate.project(checks=checks, files={".gitignore": ".env\n"}).in_turn()
    agent.write("app.py", "good = 2\n")
    agent.report("Did teh work.")
    assert RED in agent.stop()
    agent.write(".env", "PORT=1\n")
    assert RED not in (reason := agent.stop()) and "❌ spelling" in reason
    agent.report("Did the work.")
    assert agent.stop() == ""
    assert not gate.open_asks("gave-up")


@pytest.mark.parametrize("ending", [None, "notification_idle_prompt", "session_end"])
@pytest.mark.parametrize("edited_before", [False, True])
def test_an_edit_that_the_owner_refuses_and_then_makes_alone_is_not_the_agents(gate, ending, edited_before):
    project = gate.project()
    agent = project.in_turn()
    if edited_before:
        agent.write("app.py", "good = 2\n")
    for sample in ("pre_tool_use_write", "permission_request_write", "notification_permission_prompt"):
        given = {"tool_input": {"file_path": str(project.path / "app.py"), "content": ""}} if "write" in sample else {}
        agent.hook(sample, **given)
    time.sleep(0.02)
    project.write("app.py", "good = 3\n")
    if ending:
        agent.hook(ending)
    agent.prompt()
    assert (STALE in agent.stop()) == edited_before


@pytest.mark.parametrize("deleter", ["owner", "agent"])
def test_a_file_that_a_pull_deletes_after_an_interruption_is_not_the_agents(gate, deleter):
    project = gate.project(files={"old.py": "1\n"})
    agent = project.in_turn()
    agent.shell("rm old.py" if deleter == "agent" else "true")
    time.sleep(0.02)
    if deleter == "owner":
        (project.path / "old.py").unlink()
        project.write("new.py", "1\n")
    verifying.run(project.folder, "quick")
    agent.prompt()
    assert (STALE in agent.stop()) == (deleter == "agent")


def test_a_file_that_is_only_open_in_an_editor_is_no_change(gate):
    project = gate.project()
    agent = project.in_turn()
    agent.shell("true")
    for name in (".STATUS.md.swp", "app.py~", ".#app.py", "#app.py#"):
        project.write(name, "1")
    assert agent.stop() == ""


def test_the_status_of_a_project_inside_another_is_not_the_outer_ones_code(gate):
    agent, inner = gate.project().agent(), gate.project("demo/apps/api", git=False)
    inner.write("app.py", "bad = 1\n")
    time.sleep(0.02)
    agent.prompt()
    agent.shell("true")
    verifying.run(inner.folder, "quick")
    assert agent.stop() == ""


@pytest.mark.parametrize("ending", [None, "notification_idle_prompt"])
@pytest.mark.parametrize("order", [("esc", "command", "edit"), ("command", "edit", "esc"), ("command", "esc", "edit")])
def test_only_what_was_written_before_esc_is_the_work_of_an_interrupted_command(gate, order, ending):
    project, transcript = gate.project(), gate.root / "transcript.jsonl"
    agent = project.in_turn()

    def press_esc():
        content = [{"type": "text", "text": "[Request interrupted by user for tool use]"}]
        record = {"type": "user", "message": {"content": content}, "timestamp": datetime.now(UTC).isoformat()}
        transcript.write_text(json.dumps(record, separators=(",", ":")) + "\n")

    steps = {
        "command": lambda: agent.hook("pre_tool_use_bash"),
        "esc": press_esc,
        "edit": lambda: project.write("app.py", "good = 2\n"),
    }
    for step in order:
        steps[step]()
        time.sleep(0.02)
    if ending:
        agent.hook(ending, transcript_path=str(transcript))
    agent.hook("user_prompt_submit", transcript_path=str(transcript))
    assert (agent.stop() == "") == (order == ("command", "esc", "edit"))
