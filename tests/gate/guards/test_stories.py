"""Through the real bot, the installed hooks and the terminal."""

import json
import sys

import pytest

from tests.rigs.agents import drive
from tests.rigs.world import status_text

# Harmless wherever it runs: the scratch project has no such branch.
DENIED = "git branch -D no-such-branch; echo ran >> ../runs.txt"
FAKE = "def test_total():\n    assert True\n"


def test_a_denied_command_is_allowed_once_from_the_phone_and_shows_in_the_reports(world):
    project = world.project()
    world.start()
    agent = project.agent("codex")
    agent.prompt()
    assert all("has been asked (demo#1)" in agent.shell(DENIED) for _ in range(2))

    card = world.message("🛑 demo#1 · Allow git branch -D no-such-branch?", DENIED)
    world.tap(card, "Allow once")
    assert "for this one run" in agent.shell(DENIED)
    assert "has been asked (demo#2)" in agent.shell(DENIED)
    assert (world.root / "runs.txt").read_text() == "ran\n"
    assert world.message("Allowed once", "has been used").id == card.id

    agent.hook("pre_tool_use_bash", tool_input={"command": "hqbot pause"})
    assert not world.message("blocked hqbot pause", "cannot be allowed").buttons
    assert ".git/config is not yours to edit" in agent.write(".git/config", "")

    logged = json.loads(world.hqbot("log", "demo", "--json", "-n", 3).stdout)
    assert [(entry["rule"], entry["times"]) for entry in logged] == [
        ("command_guard", 3),
        ("command_guard", 1),
        ("edit_scope_guard", 1),
    ]
    assert json.loads(world.hqbot("stats", "--json").stdout)["total"] == {"catches": 3, "overrides": 1}
    world.say("/log")
    world.message("🛑 blocked", "3 times", "git_history", "✅ allowed")
    world.say("/stats demo")
    world.message("📊 demo", "Catches: 3 · overrides: 1", "edit_scope_guard █")


def test_explain_gives_the_verdict_in_its_exit_code_inside_and_outside_a_project(world):
    def explain(command, cwd):
        done = world.hqbot("explain", command, cwd=cwd, check=False)
        return done.returncode, done.stdout.splitlines()[0]

    project = world.project()
    world.policy('deny_commands = ["npm publish*"]')
    assert explain("git push -f", world.root) == (1, "🛑 Denied by the rule git_force_push")
    world.start()
    assert explain("npm publish", world.root) == (0, "✅ Allowed: no rule objects.")
    assert explain("npm publish", project.path) == (1, "🛑 Denied by the rule project_rule")
    world.policy('guards.command_guard = "warn"')
    verdict = json.loads(world.hqbot("explain", "--json", "npm publish", cwd=project.path).stdout)
    assert (verdict["verdict"], verdict["mode"], verdict["rule"]) == ("allow", "warn", "project_rule")


def test_a_real_pytest_run_that_proves_nothing_is_no_pass(world):
    project = world.project(checks=[f"quick unit {sys.executable} -m pytest -q || true"])
    world.start()
    agent = project.agent()
    agent.prompt()
    agent.report("Tested.")
    agent.write("app.py", "good = 2\n")
    assert "pytest ran no test" in agent.stop()
    agent.write("test_app.py", "import app\n\ndef test_good():\n    assert app.good == 30\n")
    assert "pytest reported failures" in agent.stop()
    agent.write("test_app.py", "import app\n\ndef test_good():\n    assert app.good == 2\n")
    assert agent.stop() == ""
    assert world.todo() == []


@pytest.mark.agents
@pytest.mark.parametrize("client", ["claude", "codex"])
def test_a_real_client_is_stopped_by_each_default_guard(world, client):
    project = world.project()
    world.policy('protect = ["LICENSE"]')
    world.start()
    patch = "*** Begin Patch\n*** Add File: notes.md\n+Never `git reset --hard`.\n*** End Patch"
    steps = [
        {"shell": DENIED},
        {"write": "LICENSE", "content": "mine\n"},
        {"shell": f"apply_patch <<'EOF'\n{patch}\nEOF"},
        {"write": "test_app.py", "content": FAKE},
        {"shell": f"cat > STATUS.md <<'EOF'\n{status_text(summary='Tested.')}EOF"},
        {"say": "Finished."},
        {"shell": "rm test_app.py"},
        {"say": "Mended."},
    ]
    arguments = {"claude": ("--allowedTools", "Write Edit Bash"), "codex": ("-s", "workspace-write")}

    run = drive(client, project.path, steps, scratch=world.root, args=arguments[client])

    assert "Mended." in run.stdout
    assert all(words in run.told() for words in ("git_history", "LICENSE is not yours to edit", "cannot fail"))
    assert not (world.root / "runs.txt").exists()
    assert not (project.path / "LICENSE").exists()
    assert (project.path / "notes.md").exists() == (client == "codex")
    assert [ask["kind"] for ask in world.todo()] == ["command"]
