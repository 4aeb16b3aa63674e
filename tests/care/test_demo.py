import signal

import psutil
import pytest

from tests.care.screen import Screen


@pytest.fixture
def scratch(world):
    """The demo must leave nothing here or in the user's home, and must not touch their Telegram bot."""
    (folder := world.root / "tmp").mkdir()
    world.env["TMPDIR"] = str(folder)
    yield folder
    assert (list(folder.iterdir()), list((world.root / "user").iterdir()), world.telegram.calls) == ([], [], [])


def test_without_a_terminal_the_demo_runs_through_even_in_an_agents_shell(world, scratch):
    shown = world.hqbot("demo", env={"CLAUDECODE": "1", "HQBOT_NESTED": "1"}).stdout
    moments = ["total(80, 25) is 55", "The gate lets it stop", "❓ shop#1", "approved"]
    assert sorted(moments, key=shown.index) == moments
    assert "\x1b" not in shown


def test_a_typed_comment_reaches_the_agent(world, scratch):
    with Screen(world, "demo", HQBOT_LANGUAGE="zh", NO_COLOR="1") as screen:
        screen.expect("第 1 次退回.*只需处理.*然后再")  # the line is filled
        screen.answer("也可以输入批注", "--不要 [b]取整")
        screen.expect(r"agent 读到的内容[^$]*--不要 \[b\]取整")
        assert screen.exit_code() == 0
        assert "\x1b[3" not in screen.raw


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGHUP])
def test_an_interrupted_demo_takes_its_bot_with_it(world, scratch, how):
    with Screen(world, "demo") as screen:
        screen.expect("sends it back")
        children = psutil.Process(screen.process.pid).children()
        screen.process.send_signal(how)
        assert screen.exit_code() != 0
    assert children and not any(child.is_running() for child in children)
