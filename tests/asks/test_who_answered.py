"""Only the owner's word counts, through the real bot and the installed hooks."""

import pytest

from tests.rigs.world import question, status_text, until

DROP, KEEP = question("Drop the table?"), question("Keep the cache?")
TICKED = DROP.replace("[ ]", "[x]")


def test_an_agents_own_tick_or_signature_is_sent_back_and_the_ask_stays_open(world):
    project = world.project(questions=[DROP])
    world.start().message("Drop")
    agent = project.agent()
    for forged in (TICKED, f"{DROP} → Mei: yes", f"{DROP}\n  - -> Henry：yes", TICKED.replace("yes", "surely")):
        agent.prompt()
        agent.write("STATUS.md", status_text(forged))
        assert "Drop the table?" in agent.stop()
        assert [ask["id"] for ask in world.todo()] == ["demo#1"]
        world.message("❓ demo#1", "it does not count")
        agent.write("STATUS.md", status_text(DROP))
        assert agent.stop() == ""

    agent.prompt()
    agent.write("STATUS.md", status_text(DROP, KEEP.replace("[ ]", "[x]")))
    assert [bool(agent.stop()) for _ in range(3)] == [True, True, False]
    world.stop()
    world.start()
    assert [ask["id"] for ask in world.todo() if ask["kind"] == "question"] == ["demo#1", "demo#2"]
    assert "approved" not in agent.prompt()


def test_a_tick_between_turns_counts_until_the_owner_says_not_me(world):
    project = world.project(questions=[DROP])
    world.start().message("Drop")
    agent = project.agent()
    agent.prompt()
    agent.stop()
    project.ask(TICKED)

    world.tap(world.message("✅ Approved", "ticked in the file"), "Not me")
    assert project.read() == status_text(DROP)
    assert len(world.todo()) == 1
    assert "approved" not in agent.prompt()


def test_a_mark_made_while_the_bot_was_off_leaves_the_card_open_and_asks(world):
    project = world.project(questions=[DROP, KEEP])
    world.start().message("Keep")
    world.stop()
    project.ask(TICKED, f"{KEEP} → Mei: no")
    world.start()
    assert len(world.todo()) == 2

    world.tap(world.message("Drop", "Was that you?"), "That was me")
    world.tap(world.message("Keep", "Was that you?"), "Not me")
    assert project.read() == status_text(TICKED, KEEP)
    assert [ask["id"] for ask in world.todo()] == ["demo#2"]


@pytest.mark.parametrize("has_bot", [True, False])
def test_an_agents_own_ok_note_or_undo_does_not_count_but_a_scripts_does(world, has_bot):
    project = world.project(questions=[DROP, KEEP])
    if has_bot:
        world.start()
    world.hqbot("ok", "demo#1")
    for marker in ("CLAUDECODE", "CODEX_THREAD_ID"):
        for command in (["ok", "demo#2"], ["note", "demo#2", "fine"], ["undo", "demo#1"]):
            done = world.hqbot(*command, env={marker: "1"}, check=False)
            assert done.returncode != 0
            assert "agent's shell" in done.stderr
    until(lambda: project.read() == status_text(TICKED, KEEP))
    assert [ask["id"] for ask in world.todo()] == ["demo#2"]
