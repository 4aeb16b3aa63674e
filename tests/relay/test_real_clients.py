"""The phone and the real Claude Code and Codex, through the hooks that `init` wrote."""

import signal
import time

import psutil
import pytest

from tests.relay.inhibitors import stand_in
from tests.rigs.agents import BINARIES, drive, start
from tests.rigs.world import question, status_text, until

pytestmark = pytest.mark.agents
both = pytest.mark.parametrize("client", ["claude", "codex"])
MUST_ASK = {"claude": (), "codex": ("-s", "read-only")}
MAY_WRITE = {"claude": ("--allowedTools", "Write Edit Bash"), "codex": ("-s", "workspace-write")}
ASK = [{"shell": f"cat > STATUS.md <<'END'\n{status_text(question('Ship on Friday?'))}END"}, {"say": "Asked."}]


def write(name):
    return {"write": name, "content": f"text of {name}\n"}


def options(text, *labels, several=False):
    listed = [{"label": label, "description": f"About {label}"} for label in labels]
    return {"question": text, "header": "Pick", "options": listed, "multiSelect": several}


def away(world):
    project = world.project(init=("--level", "gate"))
    world.start(PATH=stand_in(world.root)).hqbot("away", "on")
    return project


def interactive(world, project, client, steps, **options):
    env = {"PATH": f"{BINARIES}:{world.env['PATH']}"}
    run = start(client, project.path, steps, scratch=world.root, env=env, tui=True, limit=150, **options)
    run.say("go ahead")
    return run


def waiting_hooks(world):
    commands = (process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"]))
    return [words for words in commands if str(world.home) in words and words[-1] == "Wake"]


@both
def test_allow_and_deny_each_decide_a_real_tool_call(world, client):
    project = away(world)
    steps = [write("yes.md"), write("no.md"), {"say": "Done."}]

    with start(client, project.path, steps, scratch=world.root, args=MUST_ASK[client], limit=120) as run:
        world.tap(world.message("wants to edit yes.md", "+text of yes.md", timeout=60), "Allow")
        world.say("not that file", reply_to=world.message("wants to edit no.md", timeout=60))
        run.wait()

    assert project.read("yes.md") == "text of yes.md\n"
    assert not (project.path / "no.md").exists()
    assert "denied this from their phone, and says: not that file" in run.told()
    assert world.message("✅ Allowed", "yes.md")
    assert world.message("🚫 Denied", "no.md")


@both
def test_at_the_desk_a_headless_run_is_held_by_nothing(world, client):
    project = world.project(init=("--level", "gate"))
    world.start()
    inherited = {"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_CODE_ENTRYPOINT": "cli"}  # as from an agent's shell

    run = drive(client, project.path, [write("a.md")], scratch=world.root, args=MUST_ASK[client], env=inherited)

    assert run.exit_code == 0
    assert not (project.path / "a.md").exists()
    assert world.messages("wants to") == []


@both
def test_a_briefing_in_chinese_from_huge_files_arrives_uncut(world, client):
    decisions = "".join(f"## D-{number} 第{number}个决定🎉🎉🎉\n\n理由很充分。\n\n" for number in range(1, 3000))
    project = world.project(files={"DECISIONS.md": decisions})
    (world.home / "PREFERENCES.md").write_text("回答要简短🙂。\n" * 9000)
    world.start()

    told = drive(client, project.path, [{"say": "Hello."}], scratch=world.root).told()

    briefing = told[told.index("hqbot supervises this project") :]
    for part in ("Work goes on.", "D-2999 第2999个决定", "The owner's standing preferences", "回答要简短"):
        assert part in briefing
    assert "truncated" not in briefing[: briefing.rindex("回答要简短")]


@pytest.mark.parametrize(("client", "shared_server"), [("claude", False), ("codex", False), ("codex", True)])
def test_a_tap_wakes_the_idle_agent(world, client, shared_server):
    project = world.project(init=("--level", "gate"))
    world.start()
    steps = [*ASK, {"say": "Shipping."}]

    with interactive(world, project, client, steps, args=MAY_WRITE[client], shared_server=shared_server) as run:
        run.wait_for_screen("Asked", 60)
        until(lambda: "waiting" in world.hqbot("status").stdout)
        world.tap(world.message("Ship on Friday?"), "Approve")
        run.wait_for_screen("Shipping", 60)

        assert 'demo#1 "Ship on Friday?": approved' in run.requests[2]["text"]
        assert world.message("Approved", "Agent told")
        run.quit()
    assert len(run.requests) == 3


def test_ask_user_question_is_answered_from_buttons(world):
    project = away(world)
    questions = [
        options("Which database?", "Postgres", "SQLite"),
        options("Which extras?", "A1", "B2", "C3", several=True),
    ]
    steps = [{"tool": "AskUserQuestion", "input": {"questions": questions}}, {"say": "Understood."}]

    with interactive(world, project, "claude", steps) as run:
        world.tap(world.message("Which database?", timeout=60), "SQLite")
        for label in ("C3", "A1"):
            world.tap(world.message("Which extras?"), label)
        until(lambda: any("Send" in button.text for button in world.message("Which extras?").buttons))
        world.tap(world.message("Which extras?"), "Send")
        run.wait_for_screen("Understood")

    assert '"Which database?"="SQLite"' in run.told()
    assert '"Which extras?"="A1, C3"' in run.told()


def test_a_request_answered_at_the_terminal_is_withdrawn(world):
    project = away(world)

    with interactive(world, project, "claude", [write("yes.md"), write("no.md")]) as run:
        for name, key in (("yes.md", "Enter"), ("no.md", "Escape")):
            world.message(f"wants to edit {name}", timeout=60)
            run.wait_for_screen(f"Do you want to create {name}")
            time.sleep(1.5)  # a dialog that has only just opened ignores keys
            run.press(key)
            assert world.message("Withdrawn", name)

    assert world.message("Answered at the terminal", "yes.md").buttons == []
    assert not (project.path / "no.md").exists()


@both
def test_killing_the_bot_leaves_a_permission_to_the_client_and_the_card_expires(world, client):
    project = away(world)
    steps = [write("a.md"), {"say": "Gave up."}]

    with start(client, project.path, steps, scratch=world.root, args=MUST_ASK[client], limit=120) as run:
        card = world.message("wants to edit a.md", timeout=60)
        world.stop(signal.SIGKILL)
        assert "Gave up." in run.wait().stdout

    assert not (project.path / "a.md").exists()
    assert world.start().message("Expired", "a.md").buttons == []
    assert world.tap(card, "Allow").show_alert


def test_killing_the_bot_leaves_a_question_to_the_dialog_and_wakes_nobody(world):
    project = away(world)
    asking = {"tool": "AskUserQuestion", "input": {"questions": [options("Which database?", "Postgres", "SQLite")]}}

    with interactive(world, project, "claude", [asking, {"say": "Understood."}]) as run:
        world.message("Which database?", timeout=60)
        run.wait_for_screen("About SQLite")
        world.stop(signal.SIGKILL)
        assert world.start().message("Expired", "Which database?")
        run.press("Enter")
        run.wait_for_screen("Understood")
        assert '"Which database?"="Postgres"' in run.told()

        until(lambda: waiting_hooks(world) and "idle" in world.hqbot("status").stdout)
        world.stop(signal.SIGKILL)
        until(lambda: not waiting_hooks(world), 40)
        run.quit()
    assert len(run.requests) == 2


def test_at_the_desk_claudes_open_dialog_is_allowed_from_the_phone(world):
    project = world.project(init=("--level", "gate"))
    world.start()

    with interactive(world, project, "claude", [write("a.md")]) as run:
        run.wait_for_screen("Do you want to create a.md", 60)
        world.tap(world.message("wants to edit a.md", timeout=60), "Allow")
        run.wait_until(lambda: len(run.requests) > 1)

    assert project.read("a.md") == "text of a.md\n"
    assert world.message("✅ Allowed")


def test_interactive_codex_obeys_the_phone_and_shows_its_own_dialog_once_the_bot_is_killed(world):
    project = away(world)

    with interactive(world, project, "codex", [write("yes.md"), write("no.md")], args=MUST_ASK["codex"]) as run:
        world.tap(world.message("wants to edit yes.md", timeout=60), "Allow")
        world.message("wants to edit no.md", timeout=60)
        world.stop(signal.SIGKILL)
        run.wait_for_screen("Would you like to")

    assert (project.path / "yes.md").exists()
    assert not (project.path / "no.md").exists()
