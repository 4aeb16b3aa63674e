import io
import re
import signal
from pathlib import Path

import pytest

from hqbot.cli.app import command
from hqbot.cli.terminal import Terminal
from hqbot.errors import HqError
from tests.care.screen import Screen


def run(line):
    out = io.StringIO()
    command.main(line.split(), "hqbot", obj=Terminal(Path(), {}, "", out, out, 0, None), standalone_mode=False)
    return out.getvalue()


def test_every_command_has_a_help_page_in_plain_words():
    names = [*command.commands, *(f"handoff {name}" for name in command.commands["handoff"].commands)]
    for name in names:
        page = run(f"{name} --help")
        assert page.startswith(f"Usage: hqbot {name}") and "Show this help." in page
        assert not re.search(r"<\w+>|None| \n", page)
    assert all(f"\n  {name} " in run("") for name in command.commands)


def test_help_shows_the_daily_commands_first_and_then_set_up():
    assert re.findall(r"\n\n(\S.*)\n  ", run(""))[:2] == ["Every day", "Set-up"]


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ("docter", 'There is no command "docter"; did you mean doctor?'),
        ("handoff xyz", 'There is no command "xyz"; hqbot handoff --help lists them.'),
        ("note 3", "TEXT is missing; use: hqbot note ID TEXT"),
        ("doctor --fix", "There is no option --fix; use: hqbot doctor [--json]"),
        ("doctor now", "There are too many arguments; use: hqbot doctor [--json]"),
        ("service start", "That is not one of the choices; use: hqbot service [install|uninstall|status]"),
        ("init --name", "The value for --name is wrong or missing; use: hqbot init [PATH] [--name NAME]"),
        ("stats --weeks 53", "--weeks takes a number from 1 to 52; use: hqbot stats"),
        ("log -n many", "--limit takes a number, 1 or more; use: hqbot log"),
    ],
)
def test_a_misused_command_gets_one_sentence(line, sentence):
    with pytest.raises(HqError, match=re.escape(sentence)):
        run(line)


def test_chinese_help_is_whole_and_all_chinese_on_a_narrow_screen(world):
    with Screen(world, "--help", columns=40, HQBOT_LANGUAGE="zh") as screen:
        assert screen.exit_code() == 0
        assert "安装Tab补全" in re.sub(r"\s", "", screen.text)
        assert not re.search("…|Usage|Options|Show", screen.text)


def test_leaving_a_prompt_ends_the_command_quietly_and_changes_nothing(world):
    (world.root / "shop").mkdir()
    (world.root / "shop/Cargo.toml").touch()
    with Screen(world, "init", "shop") as screen:
        screen.expect(r"\[Y/n\]")
        screen.process.send_signal(signal.SIGINT)
        assert screen.exit_code() == 130
        assert screen.text.rstrip().endswith("[Y/n]:")
    assert not (world.root / "shop/STATUS.md").exists()
