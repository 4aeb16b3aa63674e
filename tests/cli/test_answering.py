"""The terminal, with no bot unless one is started."""

import subprocess

import pytest

from tests.rigs.world import HQBOT, question, status_text, until

DROP, KEEP = question("Drop the table?"), question("Keep the cache?")


def test_the_terminal_answers_and_undoes_with_no_bot(world):
    project = world.project(questions=[DROP, KEEP])
    assert "demo#2" in world.hqbot("todo").stdout
    project.ask(KEEP, DROP)
    world.hqbot("ok", "1", cwd=project.path)
    world.hqbot("note", "DEMO#2", "for", "a week")
    assert project.read() == status_text(f"{KEEP} → Mei: for a week", DROP.replace("[ ]", "[x]"))
    world.hqbot("undo", "demo#1")
    assert "1 waits for you" in world.hqbot("brief").stdout
    assert "The bot is not running" in world.hqbot("status").stdout


def test_a_bad_id_or_setting_gets_one_sentence_and_a_failing_exit(world):
    project = world.project(questions=[DROP], files={"file": ""})
    for arguments, env, cause in [
        (["ok", "demo#1", "demo#9"], {}, "There is no demo#9"),
        (["ok", "nope#1"], {}, "nope"),
        (["undo", "9" * 30], {}, "is not an id"),
        (["todo", "\udcff#1"], {}, "project"),
        (["undo", "demo#1"], {}, "no answer to undo"),
        (["note", "demo#1", " "], {}, "empty"),
        (["status"], {"HQBOT_TIMEZONE": "Mars/Base"}, "HQBOT_TIMEZONE"),
        (["run"], {"HQBOT_MORNING_BRIEF": "25:00"}, "HQBOT_MORNING_BRIEF"),
        (["brief"], {"HQBOT_HOME": str(project.path / "file")}, "Cannot use hqbot's home"),
    ]:
        done = world.hqbot(*arguments, env=env, check=False)
        assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1), done.stderr
        assert cause in done.stderr
    assert project.read() == status_text(DROP)


@pytest.mark.parametrize("redirection", [">&- 2>&- <&-", ""], ids=["closed", "broken pipe"])
def test_the_bot_works_when_nobody_takes_its_output(world, redirection):
    project = world.project(questions=[DROP])
    command = ["sh", "-c", f'exec "$0" run {redirection}', HQBOT]
    world.bot = subprocess.Popen(command, env=world.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    world.bot.stdout.close()
    world.tap(until(lambda: world.messages("Drop"), 60)[0], "Approve")
    assert "[x]" in project.read()
    world.stop()
    assert world.bot.returncode == 0


def test_without_telegram_a_changed_question_is_printed_again(world):
    project = world.project(questions=[DROP])
    world.start(HQBOT_TELEGRAM_TOKEN=None)
    until(lambda: "Drop the table?" in world.output)
    project.ask(DROP.replace("yes", "and its backups"))
    until(lambda: "and its backups" in world.output)
