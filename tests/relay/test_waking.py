import json

from hqbot.asks import mail
from hqbot.relay import instruction
from tests.relay.inhibitors import stand_in
from tests.rigs.gate import GatedAgent
from tests.rigs.world import question, until


def idle_after_asking(relay, client="claude", **env):
    agent = relay.project().in_turn(client, **env)
    agent.report("Asked.", question("First?"), question("Second?"))
    assert agent.stop() == ""
    return agent


def test_a_burst_wakes_the_asking_session_once_and_an_undone_answer_wakes_nothing(relay):
    agent = idle_after_asking(relay)
    other = agent.project.in_turn()
    other.stop()
    hook, others = relay.wake_hook(agent), relay.wake_hook(other)

    relay.press("ok")
    assert "will be woken" in relay.card().text
    assert hook.is_held
    relay.press("undo")
    relay.wait(60)
    assert hook.is_held

    relay.press("ok")
    relay.wait(3)
    relay.reply("later", 2)
    relay.wait(3)
    assert hook.is_held
    relay.wait(2)
    assert others.is_held
    assert hook.poll().code == 75
    assert all(text in hook.poll().err for text in ("STATUS.md", "First?", "later"))
    assert "Agent told" in relay.card(2).text


def test_the_answer_of_an_ended_session_wakes_no_other_but_waits_for_its_turn(relay):
    agent = idle_after_asking(relay)
    agent.hook("session_end")
    relay.press("ok")
    assert "No agent is running" in relay.card().text

    other = agent.project.agent()
    other.hook("notification_idle_prompt")
    hook = relay.wake_hook(other)
    relay.wait(60)
    assert hook.is_held
    assert "when its next turn starts" in relay.card().text
    assert "approved" in other.prompt()


def test_nothing_is_woken_while_the_gate_still_judges_the_stop(relay):
    agent = relay.project().in_turn()
    hook = relay.wake_hook(agent)
    mail.send(agent.project.folder, "A task is ready.")
    relay.wait(600)
    assert hook.is_held
    assert "A task is ready." in agent.stop()


def test_a_letter_to_nobody_in_particular_wakes_one_session(relay):
    project = relay.project()
    agents = [project.in_turn(), project.in_turn()]
    hooks = [agent.stop() or relay.wake_hook(agent) for agent in agents]
    mail.send(project.folder, "A task is ready.")
    relay.wait(5)
    assert [hook.is_held for hook in hooks] == [True, False]


def test_no_waiting_hook_outlives_its_use(relay):
    agent = idle_after_asking(relay)
    endings = [
        lambda: relay.wake_hook(agent),
        agent.prompt,
        relay.restart,
        lambda: relay.wait(12 * 3600 - 30),
        lambda: agent.hook("session_end"),
    ]
    for end in endings:
        agent.prompt()
        agent.stop()
        hook = relay.wake_hook(agent)
        assert hook.is_held
        end()
        assert hook.has_passed


def test_a_headless_run_is_not_held_and_the_setting_turns_waking_off(relay):
    agent = idle_after_asking(relay)
    assert relay.wake_hook(agent.project.in_turn(CLAUDE_CODE_ENTRYPOINT="sdk-cli")).has_passed
    relay.configure(wake=False)
    assert relay.wake_hook(agent).has_passed


def test_codex_is_queued_once_with_nobodys_words_and_told_only_by_its_next_hook(relay):
    path = stand_in(relay.root, "codex", 'echo "$* $CODEX_HOME $API_KEY" >>"$0.calls"')
    agent = idle_after_asking(relay, "codex", PATH=path, CODEX_HOME="/codex-home", API_KEY="sesame")
    assert "sesame" not in json.dumps(mail.sleepers(relay.home.db))
    relay.reply("$(touch x)")
    relay.restart()
    relay.wait(5)
    relay.wait(5)

    calls = relay.root / "bin" / "codex.calls"
    [call] = until(lambda: calls.exists() and calls.read_text().splitlines())
    assert call.startswith(f"queue --thread {agent.session} --message hqbot:")
    assert call.endswith(" /codex-home ")
    assert "touch" not in call
    assert "Agent told" not in relay.card().text
    assert "$(touch x)" in agent.prompt()
    assert "Agent told" in relay.card().text


def test_codex_is_given_its_background_servers_name_when_it_asks_for_that(relay):
    refusal = "cannot queue through an embedded app server while a local app-server daemon is running; use --remote"
    script = f'[ "$2" = --remote ] || {{ echo "{refusal}" >&2; exit 1; }}; echo "$*" >>"$0.calls"'
    agent = idle_after_asking(relay, "codex", PATH=stand_in(relay.root, "codex", script))
    relay.press("ok")
    relay.wait(5)

    calls = relay.root / "bin" / "codex.calls"
    [call] = until(lambda: calls.exists() and calls.read_text().splitlines())
    assert call.startswith(f"queue --remote unix:// --thread {agent.session}")
    assert "will be woken" in relay.card().text


def test_the_card_stops_promising_a_wake_that_failed(relay):
    idle_after_asking(relay, "codex", PATH=stand_in(relay.root, "codex", "echo no such thread >&2; exit 1"))
    relay.press("ok")
    relay.wait(5)
    until(lambda: "when its next turn starts" in relay.card().text)
    assert "no such thread" in relay.attention()


def test_a_codex_that_takes_no_queued_message_counts_as_gone_until_it_is_heard_again(relay):
    agent = idle_after_asking(relay, "codex", PATH=stand_in(relay.root, "codex", "exit 0"))
    relay.press("ok")
    relay.wait(5)
    relay.wait(61)
    assert "the next one will get it" in relay.card().text

    assert "approved" in agent.prompt()
    agent.stop()
    relay.press("ok", 2)
    assert "will be woken" in relay.card(2).text


def test_an_interrupted_codex_is_not_queued_and_the_card_promises_no_wake(relay):
    agent = idle_after_asking(relay, "codex")
    agent.prompt()
    relay.press("ok")
    agent.hook("interrupt")

    assert mail.sleepers(relay.home.db) == {}
    assert "when its next turn starts" in relay.card().text
    assert "approved" in agent.prompt()


def test_an_instruction_wakes_the_agent_in_its_worktree_and_can_be_undone(relay):
    agent = GatedAgent(relay.project().worktree("twin"), "claude", {})
    agent.prompt()
    agent.stop()
    hook = relay.wake_hook(agent)
    for text, key in (("wrong", "1"), ("right", "2"), ("right", "2")):
        assert "will be woken" in instruction.say(relay.home, "demo", text, via="telegram", key=key)
    relay.press("undo", 1)
    relay.wait(5)

    assert hook.poll().err.count("right") == 1
    assert "wrong" not in hook.poll().err
    assert relay.open_asks("instruction") == []


def test_an_undo_that_crosses_its_letter_is_told_too(relay):
    agent = idle_after_asking(relay)
    relay.press("ok")
    on_its_way = mail.unread(agent.project.folder, agent.session)
    relay.press("undo")
    mail.mark_told(relay.home.db, on_its_way)
    assert "taken this back" in agent.prompt()


def test_a_new_session_does_not_take_the_answer_that_is_about_to_wake_the_asker(relay):
    agent = idle_after_asking(relay)
    hook, newcomer = relay.wake_hook(agent), agent.project.agent()
    relay.press("ok")
    assert "approved" not in newcomer.begin() + newcomer.prompt()
    relay.wait(5)
    assert "approved" in hook.poll().err


def test_a_session_that_has_moved_to_another_project_is_woken_once_and_told_there(relay):
    path = stand_in(relay.root, "codex", "exit 0")
    agent = idle_after_asking(relay, "codex", PATH=path)
    agent.cwd = relay.project("other").path
    agent.prompt()
    agent.stop()
    relay.press("ok", "demo#1")
    mail.send(agent.project.folder, "A task is ready.")
    relay.wait(5)

    told = agent.prompt()
    assert "approved" in told
    assert "A task is ready." in told


def test_a_resumed_session_is_woken_although_it_has_not_returned_to_every_folder(relay):
    agent = idle_after_asking(relay)
    agent.cwd = agent.project.worktree("twin").path
    agent.prompt()
    agent.hook("session_end")
    agent.cwd = agent.project.path
    agent.prompt()
    agent.stop()
    hook = relay.wake_hook(agent)
    relay.press("ok")
    relay.wait(5)
    assert "approved" in hook.poll().err
