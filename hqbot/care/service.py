"""Keeping the bot running, as a service of the user's own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from hqbot import assets, files, settings
from hqbot.care import presence
from hqbot.care.managers import Manager
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.telegram import client

# What the bot needs from a shell to find its tools, language, time and certificates. None of it is secret.
_CARRIED = ("PATH", "LANG", "LC_ALL", "LC_MESSAGES", "TZ", "SSL_CERT_FILE", "SSL_CERT_DIR", "CODEX_HOME")


def save_settings(home: Home, values: dict[str, object]) -> None:
    """Write to .env, which starts as the commented example and is for its owner's eyes only."""
    path = home.path / ".env"
    if not path.exists():
        files.write(path, assets.read(".env.example"), mode=0o600)
    settings.save(home.path, values)
    path.chmod(0o600)


def shell_settings(home: Home) -> dict[str, object]:
    """The settings that this shell supplies, which a service would not see."""
    named = {field: os.environ.get(settings.PREFIX + field.upper(), "") for field in settings.Settings.model_fields}
    if not home.settings.proxy:
        named["proxy"] = client.proxy(home.settings) or ""
    return {field: value.strip() for field, value in named.items() if value.strip()}


def install(home: Home, manager: Manager) -> list[str]:
    """Returns what the user should be told. Running it again restarts the bot."""
    if not manager.is_available():
        raise HqError(t("service.no_manager"))
    notes = []
    if values := shell_settings(home):
        save_settings(home, values)
        names = ", ".join(settings.PREFIX + field.upper() for field in values)
        notes.append(t("service.saved_from_shell", names=names, env=home.path / ".env"))
    is_in_a_terminal = home.bot_is_running() and not manager.is_running()
    carried = {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
    manager.file.parent.mkdir(parents=True, exist_ok=True)
    files.write(manager.file, manager.render({"HQBOT_HOME": str(home.path), **carried}))
    if is_in_a_terminal:
        manager.start()
        return [*notes, t("service.takes_over")]
    restart(manager)
    return notes


def restart(manager: Manager) -> None:
    manager.start()
    if not presence.comes_true(lambda: presence.answers(manager.home), presence.START_SECONDS):
        raise HqError(t("service.did_not_start", log=manager.log_command))


@contextmanager
def stopped(manager: Manager) -> Iterator[None]:
    """If the service runs, stop it for a while."""
    if not (manager.file.exists() and manager.is_running()):
        yield
        return
    manager.stop()
    try:
        yield
    finally:
        restart(manager)
