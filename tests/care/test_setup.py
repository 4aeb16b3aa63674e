import signal
import subprocess

import pytest
from dotenv import dotenv_values

from hqbot.care.connecting import signature
from tests.care import standin
from tests.care.screen import Screen
from tests.rigs.world import HQBOT, OWNER, question, until

LINK = r"https://t\.me/fake_hq_bot\?start=(\S+)\n"


def forget(world, *names):
    for name in names or ("TELEGRAM_TOKEN", "OWNER_ID", "OWNER_NAME"):
        del world.env[f"HQBOT_{name}"]


def saved(world):
    return dotenv_values(world.home / ".env")


def piped(world, text):
    return subprocess.run([HQBOT, "setup"], env=world.env, input=text, capture_output=True, text=True, timeout=60)


def test_a_new_user_gets_from_nothing_to_a_running_service_and_can_do_it_again(world):
    forget(world)
    project = world.root / "shop"
    (project / ".git").mkdir(parents=True)
    with Screen(world, "setup", cwd=project) as screen:
        screen.answer(r"Token \(not shown\): ", "hunter two")
        screen.answer(r"does not work[^$]*Token \(not shown\): ", f" {world.telegram.token} ")
        code = screen.expect(LINK)[1]
        world.telegram.say(666, "/start guess")
        world.say(f"/start {code}")
        screen.answer(r"Add .*shop\? \[Y/n\]")
        screen.answer(r"at every login\? \[Y/n\]")
        assert screen.exit_code() == 0
        assert "█" in screen.text and "enable-linger" in screen.text and "sleeps" in screen.text
        assert world.telegram.token not in screen.raw and "hunter" not in screen.raw

    assert [saved(world)[f"HQBOT_{name}"] for name in ("OWNER_ID", "OWNER_NAME")] == [str(OWNER), "Mei"]
    assert (world.home / ".env").stat().st_mode & 0o777 == 0o600
    assert world.messages("hqbot is connected")
    world.say("/status")
    world.message("shop")
    assert len(world.messages()) == 2, "the pairing message must not be taken as a command"
    assert [message for message in world.telegram.messages(666) if message.from_bot] == []

    before, bot = saved(world), standin.running(world.root / "user").pid
    with Screen(world, "setup", cwd=project) as screen:
        screen.answer(r"Press Enter to keep it[^$]*shown\): ")
        screen.answer(r"Already added: shop[^$]*Enter to skip\): ", "nowhere")
        screen.answer(r"is not a folder[^$]*Enter to skip\): ")
        assert screen.exit_code() == 0
    assert (saved(world), standin.running(world.root / "user").pid) == (before, bot)

    world.telegram.add_user(7, "Ana: `x`")
    with Screen(world, "setup", "--pair") as screen:
        screen.answer(r"shown\): ")
        world.telegram.say(7, f"/start {screen.expect(LINK)[1]}")
        screen.answer(r"Enter to skip\): ")
        assert screen.exit_code() == 0
    assert saved(world)["HQBOT_OWNER_NAME"] == "Ana x"
    world.telegram.say(7, "/status")
    until(lambda: [message for message in world.telegram.messages(7) if "shop" in message.text])


def test_pairing_waits_for_a_running_bot_and_keeps_the_answer_sent_meanwhile(world):
    project = world.project(questions=[question("First?")])
    card = world.start().message("First?")
    with Screen(world, "setup", "--pair", HQBOT_LANGUAGE="zh") as screen:
        screen.expect("另一个终端里有 bot 在运行")
        assert "t.me" not in screen.text
        world.stop()
        world.say("ten days", reply_to=card)
        code = screen.expect(LINK)[1]
        until(lambda: not world.telegram.pending)
        world.say(f"/start {code}")
        screen.answer("直接回车跳过")
        screen.answer("自动启动吗", "也许")
        screen.answer("请输入 y[^$]*自动启动吗", "否")
        assert screen.exit_code() == 0
    assert not standin.running(world.root / "user")
    assert world.messages("hqbot 已连接")

    world.start()
    until(lambda: "→ Mei: ten days" in project.read())


def test_the_clone_that_hqbot_was_installed_from_is_not_offered_as_a_project(world):
    clone = world.root / "clone"
    for name in (".git", "hqbot"):
        (clone / name).mkdir(parents=True)
    (clone / "hqbot/hook.py").touch()
    with Screen(world, "setup", cwd=clone) as screen:
        assert screen.expect(r"\[Y/n\]|Enter to skip")[0] == "Enter to skip"


def test_without_a_terminal_the_token_comes_from_stdin_and_nothing_is_asked(world):
    forget(world, "TELEGRAM_TOKEN", "OWNER_NAME")
    for given, cause in (("", "No token was given"), ("nonsense\n", "not a bot token"), ("1:WRONG\n", "refused")):
        done = piped(world, given)
        assert (done.returncode, cause in done.stderr, "WRONG" in done.stderr) == (2, True, False)
    assert not (world.home / ".env").exists()
    world.telegram.calls.clear()

    done = piped(world, f"{world.telegram.token}\r\n")

    assert done.returncode == 0, done.stderr
    assert "?" not in done.stdout and "\x1b" not in done.stdout and world.telegram.token not in done.stdout
    assert saved(world)["HQBOT_TELEGRAM_TOKEN"] == world.telegram.token
    assert saved(world)["HQBOT_OWNER_NAME"] == "Mei"
    assert "getUpdates" not in [call.method for call in world.telegram.calls]
    assert "owner's" in world.hqbot("setup", "--pair", env={"CLAUDECODE": "1"}, check=False).stderr


def test_an_owner_whom_the_bot_cannot_reach_is_paired_anew_and_ctrl_c_brings_the_service_back(world):
    world.hqbot("service", "install")
    world.telegram.block(OWNER)
    with Screen(world, "setup") as screen:
        screen.expect(LINK)
        assert not standin.running(world.root / "user")
        screen.process.send_signal(signal.SIGINT)
        assert screen.exit_code() != 0
        assert "Traceback" not in screen.text
    assert standin.running(world.root / "user")
    assert [call.method for call in world.telegram.rejected] == ["sendMessage"]
    world.telegram.calls.clear()


@pytest.mark.parametrize(
    ("name", "signed"), [("小梅：→", "小梅"), ("<>", "Owner"), ("a\nb", "a b"), ("x" * 99, "x" * 64)]
)
def test_a_telegram_name_becomes_one_that_can_sign_a_note(name, signed):
    assert signature(name) == signed
