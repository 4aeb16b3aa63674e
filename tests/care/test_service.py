import json
import os
import plistlib
import socket
import subprocess
import sys

import pytest

from hqbot.care import managers, presence, service
from hqbot.projects.home import Home
from hqbot.settings import load
from tests.care import standin
from tests.rigs.world import question

AWKWARD = '100% "R&D" <$HOME> 主页\\n'


def test_the_service_runs_the_bot_with_this_shells_settings_and_no_secret_in_its_file(world):
    user, world.home = world.root / "user", world.root / AWKWARD
    world.env["HQBOT_HOME"] = str(world.home)
    world.project(questions=[question("First?")])
    assert world.hqbot("service", "status", check=False).returncode == 1

    assert "HQBOT_TELEGRAM_TOKEN" in world.hqbot("service", "install").stdout

    world.message("First?")
    [unit] = (user / ".config/systemd/user").iterdir()
    assert world.telegram.token not in unit.read_text()
    assert standin.read_unit(unit)[1]["HQBOT_HOME"] == str(world.home)
    assert f"systemctl --user enable {unit.name}" in (user / "service.calls").read_text()
    assert json.loads(world.hqbot("service", "status", "--json").stdout)["running"]
    assert "owner's" in world.hqbot("service", "uninstall", env={"CLAUDECODE": "1"}, check=False).stderr

    world.hqbot("service", "uninstall")
    assert not unit.exists() and not presence.answers(world.home)
    assert "not installed" in world.hqbot("service", "uninstall").stdout


def test_with_no_service_manager_nothing_is_written(world):
    (world.root / "bin/systemctl").write_text("#!/bin/sh\nexit 1\n")
    assert "hqbot run" in world.hqbot("service", "install", check=False).stderr
    assert not (world.root / "user/.config").exists()


def test_a_bot_in_a_terminal_is_left_running(world):
    assert "Ctrl-C" in world.start().hqbot("service", "install").stdout
    assert world.bot.poll() is None


@pytest.fixture
def inside(world, monkeypatch):
    for name in list(os.environ):
        monkeypatch.delenv(name)
    for name, value in world.env.items():
        monkeypatch.setenv(name, value)
    return world


def test_systemd_accepts_the_unit(inside, monkeypatch):
    python = inside.root / "50% R&D" / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    monkeypatch.setattr(managers, "_COMMAND", (str(python), "-m", "hqbot", "run"))
    unit = inside.root / "hqbot.service"
    unit.write_text(managers.Systemd(inside.home).render({"HQBOT_HOME": f"/{AWKWARD}"}))

    def verify(**env):
        env |= {"XDG_RUNTIME_DIR": str(inside.root), **os.environ}
        return subprocess.run(["systemd-analyze", "--user", "verify", unit], env=env, capture_output=True, text=True)

    assert (verify().returncode, verify().stderr) == (0, "")
    understood = verify(SYSTEMD_LOG_LEVEL="debug").stdout
    assert f"Environment: HQBOT_HOME=/{AWKWARD}\n" in understood
    assert "Restart=on-failure" in unit.read_text()
    python.unlink()
    assert "50% R&D/python is not executable" in verify().stderr


def test_the_launchd_agent_starts_restarts_and_goes(inside):
    path = inside.root / AWKWARD
    home, manager = Home(path, load(path)), managers.Launchd(path)
    service.install(home, manager)
    first = standin.running(inside.root / "user").pid

    agent = plistlib.loads(manager.file.read_bytes())
    assert manager.file == inside.root / f"user/Library/LaunchAgents/{agent['Label']}.plist"
    assert (agent["RunAtLoad"], agent["KeepAlive"]) == (True, {"SuccessfulExit": False})
    assert agent["EnvironmentVariables"]["HQBOT_HOME"] == str(path)
    assert inside.telegram.token not in manager.file.read_text()

    service.install(home, manager)
    assert manager.is_running() and standin.running(inside.root / "user").pid != first
    manager.remove()
    assert not (manager.is_running() or manager.file.exists() or presence.answers(path))


def test_each_home_has_a_service_of_its_own(inside):
    names = [managers.Systemd(path).file.name for path in (inside.home, inside.root / "a", inside.root / "b")]
    assert names[0] == "hqbot.service" and len(set(names)) == 3


def test_the_shells_proxy_is_saved_for_the_service_once_and_kept_out_of_its_file(world):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        world.env["http_proxy"] = proxy = f"http://mei:sesame@127.0.0.1:{closed.getsockname()[1]}"
        assert "HQBOT_PROXY" in world.hqbot("service", "install").stdout
        assert "Copied" not in world.hqbot("service", "install").stdout
    assert f"HQBOT_PROXY={proxy}\n" in (world.home / ".env").read_text()
    assert "sesame" not in (world.root / "user/.config/systemd/user/hqbot.service").read_text()
