"""An agent may add checks. Only the owner may change or remove one."""

import pytest

from hqbot.desk import answers, enrolment, verifying
from hqbot.gate import in_force
from tests.rigs.world import acceptance_text

UNIT, RED = "quick unit grep -q good app.py", "❌ unit"
WEAKENED = {
    "true": acceptance_text("quick unit true"),
    "or true": acceptance_text(f"{UNIT} || true"),
    "moved to full": acceptance_text(UNIT.replace("quick", "full")),
    "deleted": acceptance_text(),
    "commented out": acceptance_text(f"# {UNIT}"),
    "renamed": acceptance_text("quick tests true"),
    "shadowed": acceptance_text("quick unit true", UNIT),
    "fence hidden": f"<!--\n{acceptance_text(UNIT)}-->\n",
}


def breaks_the_code(project):
    agent = project.in_turn()
    agent.write("app.py", "bad = 1\n")
    agent.report("Done.")
    return agent


def commands(folder):
    return [check.command for check in in_force.sync(folder).checks]


def answer(gate, choice):
    (ask,) = gate.open_asks("checks")
    answers.choose(gate.home, ask, choice, via="chat", key=choice)


@pytest.mark.parametrize("how", [*WEAKENED, "file deleted"])
def test_a_check_that_the_agent_weakens_stays_in_force_and_the_owner_is_asked(gate, how):
    agent = breaks_the_code(gate.project())
    if how in WEAKENED:
        agent.write("ACCEPTANCE.md", WEAKENED[how])
    else:
        agent.shell("rm ACCEPTANCE.md")

    reason = agent.stop()
    assert RED in reason
    assert "needs the owner's approval" in reason
    assert [ask.data["by_agent"] for ask in gate.open_asks("checks")] == [True]


@pytest.mark.parametrize(("choice", "passes"), [("ok", True), ("keep", False)])
def test_the_owners_answer_decides_which_check_applies(gate, choice, passes):
    agent = breaks_the_code(gate.project())
    agent.write("ACCEPTANCE.md", WEAKENED["true"])
    answer(gate, choice)
    assert (RED not in agent.stop()) == passes


def test_putting_the_check_back_withdraws_the_card(gate):
    agent = gate.project().in_turn()
    agent.write("ACCEPTANCE.md", WEAKENED["true"])
    assert gate.open_asks("checks")
    agent.write("ACCEPTANCE.md", acceptance_text(UNIT))
    assert not gate.open_asks("checks")


def test_an_added_check_applies_at_once_with_a_quiet_notice(gate):
    agent = breaks_the_code(gate.project(checks=[]))
    agent.write("ACCEPTANCE.md", acceptance_text(UNIT))

    assert RED in agent.stop()
    assert UNIT in gate.notices()
    assert not gate.open_asks("checks")


def test_the_owners_edit_between_turns_applies_but_approves_nothing_else(gate):
    project = gate.project(checks=[UNIT, "quick lint old"])
    agent = project.in_turn()
    agent.write("ACCEPTANCE.md", acceptance_text("quick unit true", "quick lint old"))
    agent.stop()
    project.write("ACCEPTANCE.md", acceptance_text("quick unit true", "quick lint new"))

    assert commands(project.folder) == ["grep -q good app.py", "new"]
    assert "+ quick lint new" in gate.notices()


def test_an_edit_by_nobody_that_the_bot_saw_is_asked_about(gate):
    project = gate.project()
    gate.home.is_watching = False
    project.write("ACCEPTANCE.md", WEAKENED["true"])

    assert commands(project.folder) == ["grep -q good app.py"]
    assert [ask.data["by_agent"] for ask in gate.open_asks("checks")] == [False]
    assert "hqbot ok demo#1" in verifying.run(project.folder, "quick", gate.env).notes[-1]


@pytest.mark.parametrize(("marker", "missed", "code"), [({}, False, 0), ({"CLAUDECODE": "1"}, False, 1), ({}, True, 1)])
def test_with_no_bot_the_owner_mends_a_check_and_verifies_but_an_agent_cannot(gate, marker, missed, code):
    project = gate.project(checks=["quick unit false"])
    gate.home.is_watching = False
    if missed:
        (gate.home.path / "missed-hooks").write_text(f"PreToolUse\t{project.path}\n")
    project.write("ACCEPTANCE.md", WEAKENED["true"])
    assert verifying.run(project.folder, "quick", gate.env | marker).exit_code == code


def test_a_new_worktree_cannot_bring_weaker_checks(gate):
    agent = gate.project().in_turn()
    agent.shell("git worktree add -q ../twin")
    agent.cd("../twin", f"echo bad > app.py; printf %s '{WEAKENED['true']}' > ACCEPTANCE.md")
    assert RED in agent.stop()


def test_a_worktree_without_the_file_follows_the_main_folder(gate):
    project = gate.project(files={".gitignore": "ACCEPTANCE.md\n"})
    twin = gate.home.folder_at(project.worktree("twin").path)
    assert commands(twin) == ["grep -q good app.py"]
    project.write("ACCEPTANCE.md", acceptance_text("quick unit make"))
    assert commands(twin) == ["make"]


def test_merging_checks_that_the_main_folder_accepted_asks_nothing(gate):
    project = gate.project()
    twin, agent = project.worktree("twin"), project.agent()
    project.write("ACCEPTANCE.md", acceptance_text("quick unit make"))
    project.commit()
    agent.cwd = twin.path
    agent.prompt()
    agent.shell("git merge -q main")

    assert commands(gate.home.folder_at(twin.path)) == ["make"]
    assert not gate.open_asks("checks")


@pytest.mark.parametrize(
    ("line", "cause"), [("quik lint true", "quik"), ("quick unit true", "unit"), ("quick lint", "command")]
)
def test_a_bad_line_is_named_and_the_other_checks_run(gate, line, cause):
    agent = breaks_the_code(gate.project())
    agent.write("ACCEPTANCE.md", acceptance_text(UNIT, line))

    reason = agent.stop()
    assert RED in reason
    for told in (reason, gate.attention()):
        assert cause in told.partition("ACCEPTANCE.md, line 5")[2]


def test_a_typo_does_not_switch_its_check_off(gate):
    agent = breaks_the_code(gate.project())
    agent.write("ACCEPTANCE.md", acceptance_text(UNIT.replace("quick", "quik")))
    assert RED in agent.stop()


def test_an_older_bad_line_is_mentioned_once_a_turn_and_blocks_nothing(gate):
    project = gate.project(checks=[UNIT, "quik lint true"])
    agent = project.in_turn()
    agent.write("app.py", "good = 2\n")
    agent.report("Done.")
    assert agent.stop() == ""
    assert agent.prompt().count("line 5") == 1


@pytest.mark.parametrize(
    ("command", "choices"), [("git push --force", ["ok", "keep"]), ("mkfs.ext4 /dev/none9", ["keep"])]
)
def test_an_added_check_that_the_command_guard_would_deny_waits_for_the_owner(gate, command, choices):
    project = gate.project()
    enrolment.add(gate.home, project.path, gate.env, level="guards")
    project.in_turn().shell("true")
    project.write("ACCEPTANCE.md", acceptance_text(UNIT, f"full extra {command}"))

    assert commands(project.folder) == ["grep -q good app.py"]
    (ask,), kind = gate.open_asks("checks"), in_force.ChangedChecks()
    assert kind.body(project.folder, ask)[-1].text.startswith("⚠️")
    assert [choice.name for choice in kind.choices(project.folder, ask)] == choices


@pytest.mark.parametrize(
    ("renamed", "asks"), [("quick tests grep -q good app.py", 0), ("full tests grep -q good app.py", 1)]
)
def test_a_check_that_is_only_renamed_asks_nothing(gate, renamed, asks):
    project = gate.project()
    project.in_turn().write("ACCEPTANCE.md", acceptance_text(renamed))
    assert len(gate.open_asks("checks")) == asks
    assert [one.check.id for one in project.standings()] == ["tests", "unit"][: 1 + asks]


MISTYPED = "quick built test -e ap.py"


@pytest.mark.parametrize("then", [["quick built test -e app.py"], ["full built test -e ap.py"], []])
def test_until_its_next_stop_an_agent_may_correct_a_check_that_it_added(gate, then):
    agent = gate.project().in_turn()
    agent.write("app.py", "good = 2\n")
    agent.report("Done.")
    agent.write("ACCEPTANCE.md", acceptance_text(UNIT, MISTYPED))
    agent.write("ACCEPTANCE.md", acceptance_text(UNIT, *then))
    assert agent.stop() == ""
    assert not gate.open_asks("checks")


@pytest.mark.parametrize("since", ["a rejection", "another turn", "the owner added it", "it had another name"])
def test_any_other_new_check_is_as_firm_as_an_old_one(gate, since):
    project = gate.project(checks=[MISTYPED.replace("built", "made")] if since == "it had another name" else [])
    agent = project.in_turn()
    agent.write("app.py", "good = 2\n")
    if since == "the owner added it":
        project.write("ACCEPTANCE.md", acceptance_text(MISTYPED))
    else:
        agent.write("ACCEPTANCE.md", acceptance_text(MISTYPED))
    if since == "a rejection":
        agent.stop()
    elif since == "another turn":
        agent.prompt()
    agent.write("ACCEPTANCE.md", acceptance_text("quick built true"))
    assert "❌ built" in agent.stop()


def test_a_change_approved_in_a_worktree_is_not_asked_about_again_when_it_is_merged(gate):
    project = gate.project()
    twin, agent = project.worktree("twin"), project.in_turn()
    agent.cd("../twin")
    agent.write("ACCEPTANCE.md", acceptance_text("quick unit make"))
    answer(gate, "ok")
    twin.commit()
    agent.cd("../demo")
    agent.shell("git merge -q twin")

    assert commands(project.folder) == ["make"]
    assert not gate.open_asks("checks")
