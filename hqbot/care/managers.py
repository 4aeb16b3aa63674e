"""systemd and launchd behind one face: the file that describes the bot, and the commands that drive it."""

import hashlib
import os
import plistlib
import re
import shlex
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from hqbot import assets
from hqbot.care import presence
from hqbot.errors import HqError
from hqbot.locales import t

_COMMAND = (*presence.HQBOT, "run")
_STOP_SECONDS = 30


class Manager(ABC):
    file: Path
    log_command: str
    login_note: str

    def __init__(self, home: Path) -> None:
        self.home = home
        is_usual = home.resolve() == (Path.home() / ".hqbot").resolve()
        self.name = "hqbot" if is_usual else f"hqbot-{hashlib.sha256(bytes(home.resolve())).hexdigest()[:6]}"

    @abstractmethod
    def render(self, environment: Mapping[str, str]) -> str: ...

    @abstractmethod
    def is_available(self) -> bool: ...

    @abstractmethod
    def is_running(self) -> bool: ...

    @abstractmethod
    def start(self) -> None:
        """Read the file anew, and run the bot now and at every login."""

    @abstractmethod
    def stop(self) -> None: ...

    def remove(self) -> None:
        self.stop()
        self.file.unlink()


class Systemd(Manager):
    def __init__(self, home: Path) -> None:
        super().__init__(home)
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        self.file = config / "systemd" / "user" / f"{self.name}.service"
        self.log_command = f"journalctl --user -u {self.name}"
        self.login_note = t("service.linger")

    def render(self, environment: Mapping[str, str]) -> str:
        return assets.read("deploy/hqbot.service").format(
            command=" ".join([_unit_word(_COMMAND[0]), *_COMMAND[1:]]),
            environment=" ".join(_unit_word(f"{name}={value}") for name, value in environment.items()),
        )

    def is_available(self) -> bool:
        return _output("systemctl", "--user", "show-environment") is not None

    def is_running(self) -> bool:
        return _output("systemctl", "--user", "is-active", self.file.name) is not None

    def start(self) -> None:
        _run("systemctl", "--user", "daemon-reload")
        _run("systemctl", "--user", "enable", self.file.name)
        _run("systemctl", "--user", "restart", self.file.name)

    def stop(self) -> None:
        _run("systemctl", "--user", "stop", self.file.name)

    def remove(self) -> None:
        _run("systemctl", "--user", "disable", self.file.name)
        super().remove()
        _run("systemctl", "--user", "daemon-reload")


class Launchd(Manager):
    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self._label, self._domain = f"local.{self.name}", f"gui/{os.getuid()}"
        self._target = f"{self._domain}/{self._label}"
        self._log = home / "service.log"
        self.file = Path.home() / "Library" / "LaunchAgents" / f"{self._label}.plist"
        self.log_command = f"tail {shlex.quote(str(self._log))}"
        self.login_note = t("service.login")

    def render(self, environment: Mapping[str, str]) -> str:
        own = {"Label": self._label, "ProgramArguments": _COMMAND, "EnvironmentVariables": dict(environment)}
        own |= dict.fromkeys(("StandardOutPath", "StandardErrorPath"), str(self._log))
        return plistlib.dumps(plistlib.loads(assets.read("deploy/hqbot.plist").encode()) | own).decode()

    def is_available(self) -> bool:
        return _output("launchctl", "print", self._domain) is not None

    def is_running(self) -> bool:
        return "state = running" in (self._description() or "")

    def start(self) -> None:
        self.stop()
        _run("launchctl", "enable", self._target)
        _run("launchctl", "bootstrap", self._domain, str(self.file))

    def stop(self) -> None:
        # bootout can return before the agent has gone, and a bootstrap at that moment fails.
        _output("launchctl", "bootout", self._target)
        if not presence.comes_true(lambda: self._description() is None, _STOP_SECONDS):
            _run("launchctl", "bootout", self._target)

    def _description(self) -> str | None:
        return _output("launchctl", "print", self._target)


def for_this_machine(home: Path) -> Manager:
    return Launchd(home) if sys.platform == "darwin" else Systemd(home)


def _unit_word(text: str) -> str:
    escaped = re.sub(r'["\\\x00-\x1f]', lambda found: f"\\x{ord(found[0]):02x}", text)
    return '"' + escaped.replace("%", "%%") + '"'


def _run(*command: str) -> str:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise HqError(t("service.command_failed", command=shlex.join(command), cause=error.strerror)) from error
    if done.returncode:
        cause = " ".join(done.stderr.split()) or done.returncode
        raise HqError(t("service.command_failed", command=shlex.join(command), cause=cause))
    return done.stdout


def _output(*command: str) -> str | None:
    """None if the command fails."""
    try:
        return _run(*command)
    except HqError:
        return None
