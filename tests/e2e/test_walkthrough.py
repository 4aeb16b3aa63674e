"""The main stories, through the real bot process, the installed hooks and the strict fake Telegram."""

import re
import time
from datetime import UTC, datetime

import pytest

from tests.rigs.world import OWNER, question, until


def test_a_question_becomes_a_card_and_a_tap_ticks_its_box(world):
    project = world.project()
    world.start()
    project.ask(question("Put request_id in errors?"))

    card = world.message("❓ demo#1 · Put request_id in errors?", "Suggest: yes")
    assert [button.text for button in card.buttons] == ["✅ Approve", "💬 Comment", "⏰ Later"]
    assert not card.silent
    world.tap(card, "Approve")

    assert "- [x] **Put request_id in errors?**" in project.read()
    assert world.message("✅ Approved", "No agent is running").id == card.id
    assert "approved" in project.agent().prompt()
    assert world.message("✅ Approved", "Agent told").id == card.id


def test_a_comment_is_appended_and_undo_restores_the_file(world):
    project = world.project(questions=[question("First?"), question("Second?")])
    before = project.read()
    world.start()

    world.say("ten days, not seven", reply_to=world.message("First?"))
    until(lambda: "Suggest: yes → Mei: ten days, not seven\n" in project.read())
    world.tap(world.message("Second?"), "Comment")
    assert world.message("Write your comment").force_reply
    world.say("ask again tomorrow")
    until(lambda: "→ Mei: ask again tomorrow\n" in project.read())

    world.tap(world.message("Commented", "First?"), "Undo")
    world.hqbot("undo", "demo#2")
    assert project.read() == before
    assert [ask["id"] for ask in world.todo()] == ["demo#1", "demo#2"]


def test_a_card_is_not_repeated_after_a_restart(world):
    project = world.project(questions=[question("First?")])
    world.telegram.reply_seconds["sendMessage"] = 0.5  # so the bot is stopped with the card on its way
    world.start().message("First?")
    world.stop()
    world.start()
    project.ask(question("First?"), question("Second?"), blocked=["- Needs the signing certificate"])

    world.message("Second?")
    assert [button.text for button in world.message("⛔ demo#3").buttons] == ["💬 Comment", "⏰ Later"]
    assert len(world.messages("First?")) == 1


def test_later_marks_the_card_and_leaves_the_question_open(world):
    world.project(questions=[question("First?")])
    world.tap(world.start().message("First?"), "Later")

    assert world.message("First?", "comes back at").buttons
    assert len(world.todo()) == 1


def test_the_scheduled_brief_arrives_and_its_file_takes_a_tick(world):
    project = world.project(questions=[question("First?")])
    world.project("blog", checks=[])
    until(lambda: time.time() % 60 < 50)
    world.start(HQBOT_MORNING_BRIEF=f"{datetime.now(UTC):%H:%M}")

    brief = world.message("1 waits for you", "demo#1 First?", "Fine: blog (no checks)", timeout=60)
    world.tap(brief, "Answer 1 question")
    until(lambda: len(world.messages("❓ demo#1")) == 2)

    latest = world.home / "briefs" / "latest.md"
    until(latest.exists)
    latest.write_text(latest.read_text().replace("- [ ]", "- [X]"))
    until(lambda: "- [x] **First?**" in project.read())
    until(lambda: len(world.messages("Approved", "in the brief")) == 2)


def test_verify_in_chat_shows_each_result_and_refreshes_the_table(world):
    checks = ["quick unit true", "full e2e echo it broke; exit 1", "full printer exit 3"]
    project = world.project(checks=checks)
    world.project("blog")
    world.start().say("hqbot verify demo --tier full")

    report = world.message("❌ demo · full", "✅ unit", "❌ e2e · exit 1", "it broke", "⏸ printer")
    assert len(world.messages("demo · full")) == 1
    assert "| e2e | full | ❌ exit 1 |" in project.read()
    world.tap(report, "Full log")
    logs = until(lambda: [message for message in world.messages() if message.kind == "document"])
    assert logs[0].file_bytes.strip() == b"it broke"

    world.say("/verify")
    world.tap(world.message("Which project?"), "blog")
    world.message("✅ blog · quick · 1/1 passed")


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_a_stop_is_rejected_until_the_work_is_fixed_and_recorded(world, client):
    project = world.project()
    world.start()
    agent = project.agent(client)
    agent.prompt()
    agent.write("app.py", "bad = 1\n")

    reason = agent.stop()
    assert "STATUS.md was not updated" in reason
    assert "❌ unit · exit 1" in reason
    assert str(project.path / ".hq/logs/unit.log") in reason

    agent.write("app.py", "good = 2\n")
    agent.report("Mended.")
    assert agent.stop() == ""
    events = [line.split("\t")[1] for line in project.read(".hq/gate.log").splitlines()]
    assert events == ["block:status", "block:verify", "pass"]


def test_the_third_wrong_stop_passes_and_alerts_the_owner(world):
    project = world.project()
    world.start()
    agent = project.agent()
    agent.prompt()
    agent.write("app.py", "bad = 1\n")

    assert [bool(agent.stop()) for _ in range(3)] == [True, True, False]
    assert "\tgave-up\t" in project.read(".hq/gate.log")
    alert = world.message("🚨", "the gate gave up", "Claude Code stopped after 2 rejections", "❌ unit")
    world.say("revert app.py", reply_to=alert)
    world.message("Instructed")
    assert "revert app.py" in agent.prompt()


def test_with_the_bot_stopped_the_agent_passes_and_the_owner_learns_of_it(world):
    project = world.project()
    world.start().stop()
    agent = project.agent()
    agent.prompt()
    agent.write("app.py", "bad = 1\n")
    assert agent.stop() == ""

    world.start().say("/brief")
    world.message("1 stop passed unchecked")


def test_pause_lets_everything_through_until_resume(world):
    agent = world.project().agent()
    world.start().say("/pause demo 2h")
    world.message("paused")
    agent.prompt()
    agent.write("app.py", "bad = 1\n")
    assert agent.stop() == ""
    assert "gate paused" in world.hqbot("status").stdout

    world.hqbot("resume")
    agent.prompt()
    agent.write("app.py", "bad = 2\n")
    assert "❌ unit" in agent.stop()


def test_a_running_bot_notices_init_and_remove(world):
    world.start()
    project = world.project(questions=[question("First?")])
    world.message("❓ demo#1")
    agent = project.agent()

    world.hqbot("remove", "demo")
    world.message("Withdrawn", "First?")
    assert not (project.path / ".codex/hooks.json").exists()
    agent.write("app.py", "bad = 1\n")
    assert agent.stop() == ""


def test_the_pairing_link_makes_one_owner(world):
    world.project(questions=[question("First?")])
    world.start(HQBOT_OWNER_ID=None)
    code = until(lambda: re.search(r"t\.me/fake_hq_bot\?start=(\S+)", world.output))[1]

    world.telegram.say(7, "/start guess")
    world.say(f"/start {code}")
    world.telegram.say(7, f"/start {code}")
    world.say("/help")
    world.message("First?")
    world.message("/verify")
    assert world.telegram.messages(7) == []
    assert f"\nHQBOT_OWNER_ID={OWNER}\n" in (world.home / ".env").read_text()


def test_without_a_token_cards_are_printed_and_the_terminal_answers(world):
    project = world.project()
    (world.root / ".env").write_text("HQBOT_LANGUAGE=zh\n")
    world.start(HQBOT_TELEGRAM_TOKEN=None)
    project.ask(question("First?"))

    until(lambda: "❓ demo#1 · First?" in world.output)
    assert "@BotFather" in world.output
    assert "./.env is not read" in world.output
    assert "HQBOT_TELEGRAM_TOKEN" in (world.home / ".env").read_text()
    world.hqbot("ok", "1", cwd=project.path)
    until(lambda: "✅ Approved" in world.output)
