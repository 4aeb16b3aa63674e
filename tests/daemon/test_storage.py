"""The real bot and the terminal on a database that is damaged, or a disk that is full."""

import resource
import sqlite3
from contextlib import closing

import pytest

from tests.rigs.world import OWNER, question, status_text, until

DROP, KEEP = question("Drop the table?"), question("Keep the cache?")


def damage_the_asks(world):
    """The file still opens, so the damage shows only when that table is read."""
    path = world.home / "hqbot.db"
    with closing(sqlite3.connect(path, timeout=20)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'asks'").fetchone()
        until(lambda: db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0)
        with path.open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(b"\xff" * 4096)


def test_damage_that_shows_under_a_running_bot_is_set_aside_and_the_bot_carries_on(world):
    project = world.project(questions=[DROP, KEEP])
    world.tap(world.start().message("Drop"), "Approve")
    old = world.message("Keep")
    world.message("✅ Approved")
    damage_the_asks(world)
    world.say("/todo")

    assert not world.message("database was damaged", timeout=60).silent
    assert list(world.home.glob("hqbot.db.damaged-*"))
    until(lambda: world.message("Keep").id != old.id)
    assert "not known here" in world.tap(old, "Approve").text
    world.tap(world.message("Keep"), "Approve")
    assert project.read() == status_text(DROP, KEEP).replace("[ ]", "[x]")
    assert "damaged and replaced" in world.hqbot("brief").stdout


def test_damage_that_shows_in_a_terminal_command_is_named_and_no_id_is_trusted_across_it(world):
    project = world.project(questions=[DROP, KEEP])
    world.todo()
    project.ask(KEEP, DROP)
    damage_the_asks(world)

    first, second = (world.hqbot("ok", "demo#1", check=False) for _ in range(2))
    assert first.returncode == second.returncode == 2
    assert "database is damaged" in first.stderr
    assert "hqbot.db.damaged-" in second.stderr
    assert project.read() == status_text(KEEP, DROP)
    assert len(world.todo()) == 2


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs a limit on another process")
def test_a_full_disk_loses_no_answer_and_says_so(world):
    project = world.project(questions=[DROP, KEEP])
    keep, drop = world.start().message("Keep"), world.message("Drop")
    world.say("/help")
    world.message("These commands")
    usual = resource.prlimit(world.bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(world.bot.pid, resource.RLIMIT_FSIZE, (0, usual[1]))

    tap = world.telegram.tap(OWNER, drop, "Approve")
    world.say("for a week", reply_to=keep)
    assert not world.message("cannot write to its database").silent
    refused = world.hqbot("note", "demo#1", "lost?", check=False)
    assert refused.returncode != 0
    assert "free some disk space" in refused.stderr
    assert project.read() == status_text(DROP, KEEP)
    assert not tap.answered

    resource.prlimit(world.bot.pid, resource.RLIMIT_FSIZE, usual)
    until(lambda: project.read() == status_text(DROP.replace("[ ]", "[x]"), f"{KEEP} → Mei: for a week"))
    world.message("Commented", "Keep")
    assert len(world.messages("cannot write")) == len(world.messages("Drop")) == 1


def test_a_read_only_project_keeps_the_answer_across_a_restart_and_its_card_says_so(world):
    project = world.project(questions=[DROP])
    (project.path / "STATUS.md").chmod(0o444)
    assert "not yet in the file" in world.tap(world.start().message("Drop"), "Approve").text
    world.message("✅ Approved", "Cannot write STATUS.md")
    assert "approved" in project.agent().prompt()
    world.stop()

    (project.path / "STATUS.md").chmod(0o644)
    world.start()
    until(lambda: "[x]" in project.read() and not world.messages("Cannot write"))
