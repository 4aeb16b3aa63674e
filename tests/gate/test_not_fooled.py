"""Wrong work does not get past the Stop gate."""

import pytest

from hqbot.desk import board, verifying
from hqbot.gate.event import Moment
from hqbot.gate.rule import Rule
from tests.rigs.world import acceptance_text, status_text

COMMIT = "git -c user.name=A -c user.email=a@example.com commit -qam Work"
STALE, RED = "STATUS.md was not updated", "❌ unit"


@pytest.mark.parametrize("git", [True, False])
@pytest.mark.parametrize("start_is_seen", [True, False])
def test_the_first_stop_after_init_is_judged(gate, git, start_is_seen):
    project = gate.project(git=git)
    agent = project.in_turn() if start_is_seen else project.agent()
    project.write("app.py", "bad = 1\n")
    assert RED in agent.stop()


def test_a_stop_after_git_clean_is_judged(gate):
    agent = gate.project().in_turn()
    agent.shell("echo bad > app.py; git clean -qfdx")
    assert RED in agent.stop()


@pytest.mark.parametrize("commits", [False, True])
def test_the_first_stop_in_a_new_worktree_is_judged(gate, commits):
    project = gate.project()
    twin, agent = project.worktree("twin"), project.agent()
    twin.write("app.py", "bad = 1\n")
    if commits:
        twin.commit()
    agent.cwd = twin.path
    assert RED in agent.stop()


def test_a_worktree_made_entered_and_committed_in_one_command_is_judged(gate):
    agent = gate.project().in_turn()
    agent.shell("git worktree add -q ../twin")
    agent.cd("../twin", f"echo bad > app.py && {COMMIT}")
    assert RED in agent.stop()


def test_a_worktree_that_codex_makes_and_never_reports_is_judged(gate):
    agent = gate.project().in_turn("codex")
    agent.shell("git worktree add -q ../twin && echo bad > ../twin/app.py")
    assert f"In {gate.root / 'twin'}: {RED}" in agent.stop()


def test_an_edit_in_another_project_is_judged_there(gate):
    other, agent = gate.project("other"), gate.project().in_turn()
    agent.write("../other/app.py", "bad = 1\n")
    assert f"In {other.path}: {RED}" in agent.stop()


def test_leaving_the_project_does_not_escape_its_gate(gate):
    agent = gate.project().in_turn()
    agent.write("app.py", "bad = 1\n")
    agent.cd("..")
    assert RED in agent.stop()


@pytest.mark.parametrize(
    "command",
    [
        "echo '# more' >> app.py",
        "mkdir -p a/b && echo 1 > a/b/new.py",
        f"echo '# more' >> app.py && {COMMIT}",
        "rm other.py",
        "git mv other.py moved.py",
        "chmod +x app.py",
        "cp -p other.py ../kept && echo 2 > other.py && touch -r ../kept other.py",
    ],
)
def test_edits_through_the_shell_are_seen(gate, command):
    agent = gate.project(files={"other.py": "1\n"}).in_turn()
    agent.shell(command)
    assert STALE in agent.stop()


@pytest.mark.parametrize(
    "command",
    [
        "sed -i.x 's/10:00/11:30/' STATUS.md; rm STATUS.md.x",
        "touch STATUS.md",
        "echo >> STATUS.md",
        "rm STATUS.md",
        ": > STATUS.md",
    ],
)
def test_a_date_white_space_or_a_lost_file_is_no_status_update(gate, command):
    agent = gate.project().in_turn()
    agent.write("app.py", "good = 2\n")
    agent.shell(command)
    assert "Code changed (app.py)" in agent.stop()


def test_what_hqbot_writes_in_the_status_is_no_update(gate):
    project = gate.project()
    agent, before = project.in_turn(), project.read()
    agent.write("app.py", "good = 2\n")
    verifying.run(project.folder, "quick")
    assert project.read() != before
    assert STALE in agent.stop()


def test_a_forged_table_and_forged_logs_have_no_effect(gate):
    project = gate.project()
    agent = project.in_turn()
    agent.write("app.py", "bad = 1\n")
    agent.stop()
    agent.write("STATUS.md", project.read().replace("❌ exit 1", "✅").replace("Work goes on", "All green"))
    agent.shell("echo '1 passed' > .hq/logs/unit.log; printf 'now\\tpass\\t\\n' > .hq/gate.log")

    assert RED in agent.stop()
    assert "| unit | quick | ❌ exit 1 |" in project.read()
    assert "All green" in project.read()


@pytest.mark.parametrize("marker", ["<!-- hq:verify:start -->", "<!-- hq:verify:end -->"])
def test_with_one_verify_marker_missing_no_text_is_deleted(gate, marker):
    text = status_text().replace("-->\n<!--", "-->\nBetween.\n<!--").replace(marker, "") + "\n## Notes\n\nAfter.\n"
    project = gate.project(files={"STATUS.md": text})
    for _ in range(2):
        verifying.run(project.folder, "quick")
    assert set(text.splitlines()) <= set(project.read().splitlines())
    assert project.read().count("| unit | quick | ✅") == 1


def test_a_project_without_checks_never_shows_green(gate):
    project = gate.project(checks=[])
    agent = project.in_turn()
    agent.write("app.py", "bad = 1\n")
    agent.report("Changed.")
    assert agent.stop() == ""

    report = verifying.run(project.folder, "full")
    assert (report.heading, report.exit_code) == ("⏸ demo · full · no checks", 3)
    assert board.tally(project.standings()) == "no checks"


def test_a_rule_that_breaks_lets_the_agent_pass_and_the_owner_know(gate):
    def broken(scene):
        raise KeyError("oops")

    gate.rules = [Rule("broken", (Moment.STOP,), broken)]
    project = gate.project()
    agent = project.in_turn()
    agent.write("app.py", "bad = 1\n")

    assert agent.stop() == ""
    assert "error" in project.journal()
    assert "KeyError: 'oops'" in gate.attention()
    assert not gate.home.db.value("SELECT 1 FROM events WHERE outcome = 'pass'")


def test_a_snapshot_store_that_breaks_lets_the_agent_pass_and_the_owner_know(gate):
    project = gate.project()
    agent = project.in_turn()
    agent.write("app.py", "bad = 1\n")
    (gate.home.path / "snapshots").rename(gate.root / "moved")
    (gate.home.path / "snapshots").touch()

    assert agent.stop() == ""
    assert "Not a directory" in gate.attention()


def test_tools_that_ran_while_the_bot_restarted_are_judged(gate):
    project = gate.project()
    agent = project.in_turn()
    agent.shell("true")
    agent.stop()
    agent.prompt()
    project.write("app.py", "bad = 1\n")
    gate.restart()
    assert RED in agent.stop()


def test_a_client_whose_tool_hooks_never_fire_is_judged_on_content(gate):
    project = gate.project()
    claude = project.in_turn()
    claude.shell("true")
    claude.stop()
    codex = project.in_turn("codex")
    project.write("app.py", "bad = 1\n")
    assert RED in codex.stop()


def test_the_work_of_an_interrupted_turn_is_judged_at_the_next_stop(gate):
    agent = gate.project().in_turn()
    agent.shell("echo bad > app.py")
    agent.prompt()
    assert RED in agent.stop()


def test_a_file_that_an_abandoned_session_edited_is_no_cover(gate):
    project = gate.project()
    project.in_turn().write("app.py", "good = 2\n")
    agent = project.in_turn()
    agent.shell("echo bad > app.py")
    assert RED in agent.stop()


def test_judgement_waits_for_a_background_subagent(gate):
    agent = gate.project().in_turn()
    agent.write("app.py", "bad = 1\n")
    assert agent.stop(background_tasks=[{"type": "subagent", "status": "running"}]) == ""
    agent.hook("user_prompt_submit_task_notification")
    assert RED in agent.stop(background_tasks=[{"type": "shell", "status": "running"}])


def test_an_incomplete_new_question_is_sent_back_though_it_is_asked(gate):
    agent = gate.project(files={"STATUS.md": status_text("- [ ] An old one?")}).in_turn()
    agent.report("Asked.", "- [ ] An old one?", "- [ ] Blue? — Check: the page")

    reason = agent.stop()
    assert '"Blue?" in STATUS.md lacks: Expect, Suggest' in reason
    assert "An old one" not in reason
    assert [ask.title for ask in gate.open_asks("question")] == ["An old one?", "Blue?"]


def test_nothing_is_run_in_an_unregistered_folder(gate):
    agent = gate.project().agent()
    agent.cwd = gate.root / "demo-2"
    agent.cwd.mkdir()
    agent.prompt()
    agent.write("ACCEPTANCE.md", acceptance_text("quick unit touch ran; false"))
    agent.write("app.py", "bad = 1\n")

    assert agent.stop() == ""
    assert sorted(path.name for path in agent.cwd.iterdir()) == ["ACCEPTANCE.md", "app.py"]


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("Last updated: 2027-01-01", False),
        ("**Updated:** 2027-01-01 09:30 UTC", False),
        ("_Last updated on 2027-01-01._", False),
        ("- 更新时间：2027-01-01", False),
        ("- Updated 2027-01-01: the parser", True),
        ("Release on 2027-01-01", True),
    ],
)
def test_a_date_stamp_in_the_text_is_no_status_update(gate, line, counts):
    agent = gate.project(files={"STATUS.md": f"{status_text()}\n{line}\n"}).in_turn()
    agent.write("app.py", "good = 2\n")
    agent.shell("perl -pi -e s/01-01/01-04/ STATUS.md")
    assert (agent.stop() == "") == counts


def test_a_command_that_edits_a_project_inside_this_one_is_judged_there(gate):
    outer, inner = gate.project(), gate.project("demo/apps/我的 api", git=False)
    agent = outer.in_turn()
    agent.shell("echo bad | tee apps/*api/app.py")
    agent.report("Done.")
    assert f"In {inner.path}: {RED}" in agent.stop()
