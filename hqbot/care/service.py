"""Keeping the bot running, as a service of the user's own."""

import os
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from dotenv import dotenv_values

from hqbot import assets, files, settings
from hqbot.care import presence
from hqbot.care.managers import Manager
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.telegram import client

# What the bot needs from a shell to find its tools, language, time and certificates. None of it is secret.
_CARRIED = ("PATH", "LANG", "LC_ALL", "LC_MESSAGES", "TZ", "SSL_CERT_FILE", "SSL_CERT_DIR", "CODEX_HOME")


def save_settings(home: Home, values: Mapping[str, object]) -> list[str]:
    """Write to .env, which starts as the commented example and stays private. Returns the names that changed."""
    path = home.path / ".env"
    if not path.exists():
        files.write(path, assets.read(".env.example"), mode=0o600)
    path.chmod(0o600)
    in_file = dotenv_values(path, encoding="utf-8-sig")
    changed = {field: value for field, value in values.items() if str(value) != in_file.get(_variable(field))}
    if changed:
        settings.save(home.path, changed)
    return [_variable(field) for field in changed]


def keep_shell_settings(home: Home, **others: str) -> list[str]:
    """Copy the HQBOT_ variables to .env, where a service finds them. Returns a note if that changed anything."""
    fields = settings.Settings.model_fields
    given = {field: os.environ.get(_variable(field), "").strip() or others.get(field) for field in fields}
    names = save_settings(home, {field: value for field, value in given.items() if value})
    return [t("service.saved_from_shell", names=", ".join(names))] if names else []


def _variable(field: str) -> str:
    return settings.PREFIX + field.upper()


def install(home: Home, manager: Manager) -> list[str]:
    """Returns what the user should be told. Running it again restarts the bot."""
    if not manager.is_available():
        raise HqError(t("service.no_manager"))
    has_shell_proxy = not home.settings.proxy and urllib.request.getproxies_environment()
    notes = keep_shell_settings(home, proxy=(client.proxy(home.settings) or "") if has_shell_proxy else "")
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
