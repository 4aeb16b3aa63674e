"""Stands in for systemctl and launchctl: reads the installed file as they would, and really runs its command."""

import os
import plistlib
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil


def put_on_path(folder):
    folder.mkdir()
    for name in ("systemctl", "launchctl"):
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, __file__])} {name} "$@"\n')
        (folder / name).chmod(0o755)


def read_unit(path):
    """Its command and environment."""

    def words(key):
        line = re.search(rf"(?m)^{key}=(.*)", path.read_text())[1]
        assert "%" not in line.replace("%%", ""), "systemd would expand a specifier"
        return [re.sub(r"\\x(..)", lambda m: chr(int(m[1], 16)), word).replace("%%", "%") for word in shlex.split(line)]

    return words("ExecStart"), dict(pair.split("=", 1) for pair in words("Environment"))


def running(user):
    try:
        process = psutil.Process(int((user / "service.pid").read_text()))
        return process if process.status() != psutil.STATUS_ZOMBIE else None
    except (FileNotFoundError, psutil.NoSuchProcess):
        return None


def stop(user):
    if process := running(user):
        process.send_signal(signal.SIGTERM)
    while running(user):
        time.sleep(0.02)
    (user / "service.pid").unlink(missing_ok=True)


def _start(user, command, env):
    with (user / "service.out").open("a") as out:
        streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": out}
        bot = subprocess.Popen(command, cwd=user, env={"HOME": str(user), **env}, start_new_session=True, **streams)
    (user / "service.pid").write_text(str(bot.pid))


def _main(user, arguments):
    with (user / "service.calls").open("a") as calls:
        print(*arguments, file=calls)
    match arguments:
        case ["systemctl", "--user", "show-environment" | "daemon-reload"] | ["launchctl", "enable", _]:
            return True
        case ["systemctl", "--user", "enable" | "disable", unit]:
            return (user / ".config/systemd/user" / unit).exists()
        case ["systemctl", "--user", "is-active", _]:
            return running(user)
        case ["systemctl", "--user", "stop", _] | ["launchctl", "bootout", _]:
            stop(user)
        case ["systemctl", "--user", "restart", unit]:
            stop(user)
            _start(user, *read_unit(user / ".config/systemd/user" / unit))
        case ["launchctl", "print", target]:
            print("state = running" if running(user) else "")
            return target.count("/") == 1 or running(user)
        case ["launchctl", "bootstrap", _, file] if not running(user):
            agent = plistlib.loads(Path(file).read_bytes())
            _start(user, agent["ProgramArguments"], agent["EnvironmentVariables"])
        case _:
            return False
    return True


if __name__ == "__main__":
    sys.exit(0 if _main(Path(os.environ["HOME"]), sys.argv[1:]) else 1)
