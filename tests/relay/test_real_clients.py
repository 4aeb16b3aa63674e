"""The phone and the real Claude Code and Codex, through the hooks that `init` wrote."""

import re
import signal
from pathlib import Path

import psutil
import pytest

from tests.relay.inhibitors import stand_in
from tests.rigs.agents import BINARIES, drive, start
from tests.rigs.world import question, status_text, until

pytestmark = [pytest.mark.agents, pytest.mark.timeout(400)]
PATIENCE = 60  # seconds; only a failure waits this long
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


def card(world, *texts):
    return world.message(*texts, timeout=PATIENCE)


def interactive(world, project, client, steps, **options):
    env = {"PATH": f"{BINARIES}:{world.env['PATH']}"}
    run = start(client, project.path, steps, scratch=world.root, env=env, tui=True, limit=300, **options)
    run.say("go ahead")
    return run


def waiting_hooks(world):
    commands = (process.info["cmdline"] or [] for process in psutil.process_iter(["cmdline"]))
    return [words for words in commands if str(world.home) in words and words[-1] == "Wake"]


@both
def test_allow_and_deny_each_decide_a_real_tool_call_and_a_killed_bot_decides_nothing(world, client):
    project = away(world)
    steps = [write("yes.md"), write("no.md"), write("left.md"), {"say": "Gave up."}]

    with start(client, project.path, steps, scratch=world.root, args=MUST_ASK[client]) as run:
        world.tap(card(world, "wants to edit yes.md", "+text of yes.md"), "Allow")
        world.say("not that file", reply_to=card(world, "wants to edit no.md"))
        left = card(world, "wants to edit left.md")
        assert card(world, "✅ Allowed", "yes.md")
        assert card(world, "🚫 Denied", "no.md")
        world.stop(signal.SIGKILL)
        assert "Gave up." in run.wait().stdout

    assert project.read("yes.md") == "text of yes.md\n"
    assert [name for name in ("no.md", "left.md") if (project.path / name).exists()] == []
    assert "denied this from their phone, and says: not that file" in run.told()
    assert card(world.start(), "Expired", "left.md").buttons == []
    assert world.tap(left, "Allow").show_alert


@both
def test_at_the_desk_a_headless_run_is_never_held_and_hears_a_huge_briefing_and_instruction(world, client):
    decisions = "".join(f"## D-{number} 第{number}个决定🎉🎉🎉\n\n理由很充分。\n\n" for number in range(1, 3000))
    project = world.project(init=("--level", "gate"), files={"DECISIONS.md": decisions})
    (world.home / "PREFERENCES.md").write_text("回答要简短🙂。\n" * 9000)
    instruction = "".join(map(chr, range(0x4E00, 0x4E00 + 20_000)))
    world.start().hqbot("say", "demo", instruction)
    inherited = {"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_CODE_ENTRYPOINT": "cli"}  # as from an agent's shell
    steps = [{"shell": "ls missing"}, write("a.md")]

    run = drive(client, project.path, steps, scratch=world.root, args=MUST_ASK[client], env=inherited)

    assert run.exit_code == 0
    assert not (project.path / "a.md").exists()
    assert world.messages("wants to") == []
    told = run.requests[-1]["text"]
    briefing = told[told.index("hqbot supervises this project") :]
    for part in ("Work goes on.", "D-2999 第2999个决定", "The owner's standing preferences", "回答要简短"):
        assert part in briefing
    assert "truncated" not in briefing[: briefing.rindex("回答要简短")]
    assert len(set(instruction) - set(told)) == 0


@pytest.mark.parametrize(("client", "shared_server"), [("claude", False), ("codex", False), ("codex", True)])
def test_a_tap_wakes_the_idle_agent(world, client, shared_server):
    project = world.project(init=("--level", "gate"))
    world.start()
    steps = [*ASK, {"say": "Shipping."}]

    with interactive(world, project, client, steps, args=MAY_WRITE[client], shared_server=shared_server) as run:
        run.wait_for_screen("Asked")
        until(lambda: "waiting" in world.hqbot("status").stdout, PATIENCE)
        world.tap(card(world, "Ship on Friday?"), "Approve")
        run.wait_for_screen("Shipping")

        assert 'demo#1 "Ship on Friday?": approved' in run.requests[2]["text"]
        assert card(world, "Approved", "Agent told")
        run.quit()
    assert len(run.requests) == 3


@both
def test_an_interrupted_tool_loses_no_instruction_and_no_wake_is_promised(world, client):
    project = world.project(init=("--level", "gate"))
    world.start()
    instructed, begun = world.root / "instructed", project.path / ".hq/begun"
    wait = {"yield_time_ms": 300_000} if client == "codex" else {}
    steps = [{"shell": f"mkdir -p {begun}; sleep 300", "after": instructed, "input": wait}]

    with interactive(world, project, client, steps, args=MAY_WRITE[client]) as run:
        world.hqbot("say", "demo", "sent before the tool")
        instructed.touch()
        run.wait_until(begun.exists)
        run.press("Escape")
        run.wait_for_screen("(?i)interrupted")
        if client == "codex":  # Claude reports no interrupt
            until(lambda: "idle" in world.hqbot("status").stdout, PATIENCE)
        assert "woken" not in world.hqbot("say", "demo", "sent after it").stdout
        run.say("carry on")

    assert [run.requests[-1]["text"].count(text) for text in ("sent before the tool", "sent after it")] == [1, 1]


def test_ask_user_question_is_answered_from_buttons_and_a_killed_bot_leaves_it_to_the_dialog(world):
    project = away(world)
    both_kinds = [options("Which database?", "Postgres", "SQLite"), options("Extras?", "A1", "B2", "C3", several=True)]
    rounds = [both_kinds, [options("Which cache?", "Redis", "None")]]
    steps = [*({"tool": "AskUserQuestion", "input": {"questions": one}} for one in rounds), {"say": "Understood."}]

    with interactive(world, project, "claude", steps) as run:
        world.tap(card(world, "Which database?"), "SQLite")
        for label in ("C3", "A1"):
            world.tap(card(world, "Extras?"), label)
        until(lambda: any("Send" in button.text for button in card(world, "Extras?").buttons), PATIENCE)
        world.tap(card(world, "Extras?"), "Send")

        card(world, "Which cache?")
        run.wait_for_screen("About Redis")
        world.stop(signal.SIGKILL)
        assert card(world.start(), "Expired", "Which cache?")
        run.press_until("Enter", lambda: len(run.requests) == 3)

        until(lambda: waiting_hooks(world) and "idle" in world.hqbot("status").stdout, PATIENCE)
        world.stop(signal.SIGKILL)
        until(lambda: not waiting_hooks(world), PATIENCE)
        run.quit()

    for answer in ('"Which database?"="SQLite"', '"Extras?"="A1, C3"', '"Which cache?"="Redis"'):
        assert answer in run.told()
    assert len(run.requests) == 3


def test_at_the_desk_a_plan_is_allowed_from_the_phone_and_the_terminals_answers_withdraw_cards(world):
    project = world.project(init=("--level", "gate"))
    world.start(PATH=stand_in(world.root))
    planned, released = world.root / "planned", project.path / "released.md"
    slow = f"touch begun.md; until [ -e {released.name} ]; do sleep 0.1; done"
    steps = [{"tool": "ExitPlanMode", "input": {}, "after": planned}, {"shell": slow}, write("no.md")]

    with interactive(world, project, "claude", steps, args=("--permission-mode", "plan")) as run:
        plan = Path(re.search(r"/\S+/plans/\S+\.md", run.told())[0])
        plan.parent.mkdir(exist_ok=True)
        plan.write_text("First this, then that.\n")
        planned.touch()
        world.tap(world.message("First this, then that.", timeout=30 + PATIENCE), "Allow")
        run.wait_for_screen("Do you want to proceed[?](?s:.*)tab to amend")

        world.hqbot("away", "on")
        card(world, "wants to run: touch begun.md")
        run.press_until("Enter", (project.path / "begun.md").exists)
        assert card(world, "Answered at the terminal", "begun.md").buttons == []  # while it still runs

        released.touch()
        card(world, "wants to edit no.md")
        run.press_until("Escape", lambda: world.messages("Withdrawn", "no.md"))

    assert card(world, "✅ Allowed", "ExitPlanMode")
    assert not (project.path / "no.md").exists()


def test_interactive_codex_obeys_the_phone_and_shows_its_own_dialog_once_the_bot_is_killed(world):
    project = away(world)

    with interactive(world, project, "codex", [write("yes.md"), write("no.md")], args=MUST_ASK["codex"]) as run:
        world.tap(card(world, "wants to edit yes.md"), "Allow")
        card(world, "wants to edit no.md")
        world.stop(signal.SIGKILL)
        run.wait_for_screen("Would you like to")

    assert (project.path / "yes.md").exists()
    assert not (project.path / "no.md").exists()
