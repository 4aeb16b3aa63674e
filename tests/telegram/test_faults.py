"""The real bot against a Telegram, a network and a machine that fail."""

import fcntl
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.rigs.socks import socks_proxy
from tests.rigs.world import OWNER, question, until

DROP, KEEP = question("Drop the table?"), question("Keep the cache?")


def change_database(world, sql):
    with closing(sqlite3.connect(world.home / "hqbot.db")) as db, db:
        db.execute(sql)


def test_what_is_sent_while_the_bot_is_off_or_dying_is_applied_once(world):
    project = world.project(questions=[DROP, KEEP])
    keep, drop = world.start().message("Keep"), world.message("Drop")
    world.tap(keep, "Comment")
    world.message("Write your comment")
    with (world.home / "locks" / "status-1").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # holds the bot in the middle of the answer
        project.ask(DROP, KEEP, summary="Moved on.")
        world.say("for a week")
        until(lambda: not world.telegram.pending)
        world.stop(signal.SIGKILL)
    world.telegram.tap(OWNER, drop, "Approve")

    world.start().message("✅ Approved", "Drop")
    assert project.read().count("→ Mei: for a week") == 1
    told = project.agent().prompt()
    assert (told.count("for a week"), told.count("approved")) == (1, 1)


def test_after_a_long_sleep_typed_answers_count_and_the_bot_says_what_is_still_open(world):
    project = world.project(questions=[DROP, KEEP])
    keep, drop = world.start().message("Keep"), world.message("Drop")
    world.stop()
    world.telegram.tap(OWNER, drop, "Approve")
    world.say("for a week", reply_to=keep)
    world.telegram.advance(3600)
    for _ in range(2):
        change_database(world, "UPDATE facts SET value = value - 3600 WHERE name = 'last_good_poll'")
        change_database(
            world, "UPDATE asks SET created_at = (SELECT value + 20 FROM facts WHERE name = 'last_good_poll')"
        )
        world.start().message("out of touch")
        world.say("/help")
        until(lambda: not world.telegram.pending)
        world.stop()

    (report,) = world.messages("out of touch")
    assert "demo#1" in report.text
    assert "demo#2" not in report.text
    assert "→ Mei: for a week" in project.read()


def test_a_send_whose_reply_is_lost_makes_one_harmless_duplicate(world):
    project = world.project(questions=[DROP])
    world.telegram.fail_next("sendMessage", 0, after=True)
    world.start()
    for card in until(lambda: len(cards := world.messages("Drop")) == 2 and cards):
        world.tap(card, "Approve")
    until(lambda: len(world.messages("✅ Approved")) == 2)
    assert len(world.messages()) == 2
    assert project.agent().prompt().count("approved") == 1


def test_an_edit_whose_reply_is_lost_cannot_leave_a_card_showing_what_was_undone(world):
    world.project(questions=[DROP])
    card = world.start().message("Drop")
    world.telegram.fail_next("editMessageText", 0, after=True)
    world.telegram.fail_next("editMessageText", 429, retry_after=2)
    world.tap(card, "Approve")
    world.tap(world.message("✅ Approved"), "Undo")
    until(lambda: world.telegram.message(card).text == card.text)


def test_the_gate_works_offline_and_messages_follow_in_order_through_429_and_5xx(world):
    project = world.project(questions=[DROP, KEEP])
    world.telegram.down()
    world.start()
    agent = project.agent()
    agent.prompt()
    agent.write("app.py", "bad = 1\n")
    assert "❌ unit" in agent.stop()
    until(lambda: "cannot be reached" in world.hqbot("status").stdout)

    world.stop()
    world.telegram.fail_next("sendMessage", 502, n=2)
    world.telegram.fail_next("sendMessage", 429, retry_after=1)
    world.telegram.down(False)
    world.start().message("Keep")
    assert [message.text.split()[1] for message in world.messages()] == ["demo#1", "demo#2"]
    limited, retried = [call for call in world.telegram.calls if call.method == "sendMessage"][2:4]
    assert retried.at - limited.at >= 1
    until(lambda: "Telegram" not in world.hqbot("status").stdout)


@pytest.mark.parametrize(("status", "times"), [(400, 1), (500, 7)])
def test_a_message_that_telegram_will_not_take_blocks_no_other_and_is_tried_again(world, status, times):
    world.project(questions=[DROP, KEEP])
    world.telegram.fail_next("sendMessage", status, n=times)
    world.start()
    assert world.message("Keep", timeout=60).id < world.message("Drop", timeout=60).id


def test_a_card_that_the_owner_deleted_is_not_sent_again_unasked(world):
    world.project(questions=[DROP])
    world.start().message("Drop")
    world.telegram.fail_next("editMessageText", 400, description="Bad Request: message to edit not found")
    for command in ("ok", "undo"):
        world.hqbot(command, "demo#1")
    world.say("/help")
    world.message("These commands")
    assert len(world.messages("Drop")) == 1
    assert [call.method for call in world.telegram.calls].count("editMessageText") == 1


def test_status_names_a_second_poller_or_a_revoked_token_and_a_second_run_is_refused(world):
    world.telegram.fail_next("getUpdates", 409)
    world.start()
    until(lambda: world.telegram.polling)
    assert "another program is polling" in world.hqbot("status").stdout
    second = world.hqbot("run", check=False)
    assert second.returncode != 0
    assert "already running" in second.stderr

    world.say("/help")
    until(lambda: "Telegram" not in world.hqbot("status").stdout)
    world.telegram.fail_next("*", 401, n=100)
    world.say("/help")
    until(lambda: "token was refused" in (status := world.hqbot("status").stdout) and "Last good poll: 1 min" in status)


def test_the_token_and_other_keys_reach_neither_the_logs_nor_the_chat(world):
    key, token = "ghp_" + "a1B2" * 9, world.telegram.token
    world.project(questions=[question(f"Use {token} or {key}?")], checks=[f"quick unit echo {key}; exit 1"])
    world.telegram.fail_next("sendMessage", 400, description=f"Bad Request: no way for {token}")
    world.start().say("/verify")
    world.tap(world.message("❌ demo"), "Full log")
    world.message("Use ••• or •••?")
    until(lambda: [message for message in world.messages() if message.kind == "document"])

    log = (world.home / "logs" / "hqbot.log").read_text()
    assert "Traceback" in log
    sent = [f"{call.params} {call.files}" for call in world.telegram.calls]
    assert [text for text in (log, world.output, *sent) if key in text or token in text] == []


def test_a_socks_proxy_in_the_environment_is_used(world):
    world.project(questions=[DROP])
    with socks_proxy(world.telegram.port) as (port, connections):
        world.start(ALL_PROXY=f"socks://127.0.0.1:{port}/").message("Drop")
        world.stop()
    assert connections


def test_a_proxy_that_cannot_be_used_is_named_and_the_rest_of_the_bot_runs(world):
    world.project(questions=[DROP])
    world.start(ALL_PROXY="gopher://127.0.0.1:1")
    until(lambda: "Drop the table?" in world.output)
    assert "the proxy address cannot be used" in world.hqbot("status").stdout
