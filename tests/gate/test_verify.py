"""A result counts only for the content and the command that it ran on."""

import threading

import pytest

from hqbot.desk import verifying
from tests.rigs.gate import COUNTED
from tests.rigs.world import acceptance_text, until

# Stays until told to go, once for each `began` that the test removes.
HELD = "touch ../began; until test -e ../go; do sleep 0.02; done"
DROPPINGS = {
    "a report that differs": "echo $RANDOM$RANDOM > report.txt",
    "a report that follows the code": "cksum app.py > report.txt",
    "a log that grows": "echo ran >> run.log",
    "named by process": "echo 1 > report-$$.xml",
    "named by chance": "mktemp ./outXXXXXXXX",
    "named by letters alone": "touch $(LC_ALL=C tr -dc a-z < /dev/urandom | head -c 9).txt",
    "in a folder named by chance": "echo 1 > $(mktemp -d ./run.XXXXXX)/result",
}


def is_current(project):
    return all(one.is_current for one in project.standings())


def works(agent, number):
    agent.prompt()
    agent.write("app.py", f"good = {number}\n")
    agent.report(f"Step {number}.")
    return agent.stop()


def test_a_result_is_reused_until_the_content_or_the_command_changes(gate):
    project = gate.project(checks=[f"quick unit {COUNTED}; grep -q good app.py"])
    agent = project.in_turn()
    agent.write("app.py", "bad = 1\n")
    assert agent.stop() and agent.stop()
    assert gate.runs() == 1

    agent.write("app.py", "good = 2\n")
    verifying.run(project.folder, "quick")
    agent.report("Mended.")
    agent.shell("true")
    assert agent.stop() == ""
    assert gate.runs() == 2

    project.write("ACCEPTANCE.md", acceptance_text(f"quick unit {COUNTED}"))
    verifying.run(project.folder, "quick", reuse=True)
    assert gate.runs() == 3


def test_the_table_follows_the_code_back_to_a_known_state(gate):
    project = gate.project(checks=[f"quick unit {COUNTED}; grep -q good app.py"])
    for text in ("good = 1\n", "bad = 1\n", "good = 1\n"):
        project.write("app.py", text)
        verifying.run(project.folder, "quick", reuse=True)
    assert "| unit | quick | ✅" in project.read()
    assert gate.runs() == 2


@pytest.mark.parametrize(("tier", "code", "counts"), [("quick", 1, True), ("full", 0, False)])
def test_a_pass_is_no_evidence_for_code_that_changed_under_it(gate, tier, code, counts):
    project, reports = gate.project(checks=[f"quick unit grep -q good app.py && {{ {HELD}; }}"]), []
    running = threading.Thread(target=lambda: reports.append(verifying.run(project.folder, tier)))
    running.start()
    until((gate.root / "began").exists)
    project.write("app.py", "bad = 1\n")
    (gate.root / "go").touch()
    running.join()

    assert reports[0].exit_code == code
    assert is_current(project) == counts
    assert any("do not count" in note for note in reports[0].notes) != counts


def test_a_file_that_another_agent_keeps_editing_is_not_taken_for_droppings(gate):
    project = gate.project(checks=[f"full e2e {HELD}; rm ../began ../go"])
    agent = project.in_turn()
    for number in range(2, 4):
        running = threading.Thread(target=verifying.run, args=(project.folder, "full"))
        running.start()
        until((gate.root / "began").exists)
        agent.write("app.py", f"good = {number}\n")
        (gate.root / "go").touch()
        running.join()
        assert not is_current(project)


@pytest.mark.parametrize("kind", DROPPINGS)
def test_a_checks_droppings_cost_one_extra_run_and_are_nobodys_change(gate, kind):
    project = gate.project(checks=[f"quick unit {COUNTED}; {DROPPINGS[kind]}"])
    agent = project.in_turn()
    agent.shell("true")
    verifying.run(project.folder, "quick")
    assert agent.stop() == ""
    assert gate.runs() == 2

    for number in (2, 3):
        assert works(agent, number) == ""
        assert is_current(project)
    assert gate.runs() == 4


def test_a_formatter_as_a_check_settles_and_hides_no_edit(gate):
    formatter = "if grep -q '  ' app.py; then tr -s ' ' < app.py > ../new; cp ../new app.py; fi"
    project = gate.project(checks=[f"quick format {formatter}", "quick unit grep -q good app.py"])
    agent = project.agent()
    for number in (2, 3):
        agent.prompt()
        agent.shell(f"echo 'good   = {number}' > app.py")
        assert "STATUS.md was not updated" in agent.stop()
        agent.report(f"Step {number}.")
        assert agent.stop() == ""
        assert project.read("app.py") == f"good = {number}\n"
        assert is_current(project)


def test_checks_run_in_the_root_in_file_order_and_a_parallel_fence_side_by_side(gate):
    meets = "timeout=20 touch ../{0}; until test -e ../{1}; do sleep 0.02; done; test -e ../built"
    text = acceptance_text("quick build sleep 0.1; touch ../built")
    text += acceptance_text(
        "# hqbot: parallel", f"quick a {meets.format('a', 'b')}", f"quick b {meets.format('b', 'a')}"
    )
    text += acceptance_text("quick last test -e ../a -a -e ../b -a -e app.py")
    report = verifying.run(gate.project(files={"ACCEPTANCE.md": text}).folder, "quick")
    assert [(one.id, one.state) for one in report.results] == [(id, "passed") for id in ("build", "a", "b", "last")]


def test_checks_find_the_tools_of_the_agents_and_the_owners_shell_and_never_the_token(gate, monkeypatch):
    for name in ("owners", "agents"):
        (gate.root / name).mkdir()
        (gate.root / name / f"{name}-tool").write_text("#!/bin/sh\n")
        (gate.root / name / f"{name}-tool").chmod(0o755)
    bare = "/usr/bin:/bin"
    monkeypatch.setenv("HQBOT_TELEGRAM_TOKEN", "1:secret")
    gate.env["PATH"] = f"{gate.root / 'owners'}:{gate.env['PATH']}"
    project = gate.project(checks=["quick unit owners-tool && agents-tool && ! env | grep 1:secret"])
    monkeypatch.setenv("PATH", bare)

    assert works(project.agent(PATH=f"{gate.root / 'agents'}:{bare}", HQBOT_TELEGRAM_TOKEN="1:secret"), 2) == ""
    assert verifying.run(project.folder, "quick").exit_code == 0


@pytest.mark.parametrize("files", [{}, {"package.json": "{}"}])
def test_the_table_is_kept_from_prettier(gate, files):
    project = gate.project(files=files)
    verifying.run(project.folder, "quick")
    assert "start -->\n<!-- prettier-ignore-start -->\n| Check |" in project.read()
    assert "|\n<!-- prettier-ignore-end -->\n<!-- hq:verify:end -->" in project.read()
    assert project.read().count("prettier-ignore-start") == 1
