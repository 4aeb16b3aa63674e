"""Examines the bot, from its settings to the hook that agents call. A fault ends only the checks that depend on it."""

import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from hqbot import logs, redact, settings
from hqbot.care import connecting, managers, presence, project_doctor
from hqbot.care.symptom import Symptom
from hqbot.desk import health
from hqbot.enrol import entries
from hqbot.errors import HqError
from hqbot.gate import environment
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.settings import Settings
from hqbot.telegram import client

_FIRST_POLL_SECONDS = 5


def examine(path: Path, env: Mapping[str, str]) -> Iterator[Symptom]:
    loaded = None
    try:
        loaded = settings.load(path)
        yield _settings(path / ".env", loaded)
    except HqError as error:
        yield Symptom("settings", "fail", str(error), t("doctor.fix_settings"))
    if not shutil.which("git"):
        yield Symptom("git", "fail", t("doctor.no_git"), t("doctor.fix_git"))
        return
    try:
        home = Home(path, loaded or Settings.model_construct())
    except HqError as error:
        yield Symptom("home", "fail", str(error), t("doctor.fix_home"))
        return
    manager = managers.for_this_machine(path)
    restart = "hqbot service install" if manager.file.exists() else "hqbot run"
    yield from _bot(home, env, restart)
    yield _service(manager)
    if loaded:
        yield from _telegram(home, restart)
    yield from project_doctor.examine(home, env)


def _settings(file: Path, loaded: Settings) -> Symptom:
    zone = loaded.zone
    if file.exists() and file.stat().st_mode & 0o077:
        return Symptom("settings", "warn", t("doctor.env_readable", file=file), f"chmod 600 {file}")
    return Symptom("settings", "ok", f"{file if file.exists() else t('doctor.no_env')} · {loaded.language} · {zone}")


def _bot(home: Home, env: Mapping[str, str], restart: str) -> Iterator[Symptom]:
    if not home.bot_is_running():
        yield Symptom("bot", "fail", t("doctor.bot_down"), t("doctor.fix_start", command=restart))
        return
    yield Symptom("bot", "ok", t("doctor.bot_up"))
    fix = t("doctor.fix_restart", command=restart)
    if not presence.answers(home.path):
        yield Symptom("socket", "fail", t("doctor.socket_silent", log=logs.path(home.path)), fix)
        return
    yield Symptom("socket", "ok", t("doctor.socket_answers"))
    # Each project's own entry is compared with this one, so a command from a project's file is never run.
    [handler] = entries.wanted("claude", home.path)[presence.PROBE_EVENT]
    outside = {name: value for name, value in env.items() if name != environment.NESTED}
    started = time.monotonic()
    done = subprocess.run(handler["command"], shell=True, input=presence.PROBE, capture_output=True, env=outside)
    if presence.is_probe_reply(done.stdout):
        yield Symptom("hook", "ok", t("doctor.hook_answers", ms=(time.monotonic() - started) * 1000))
    else:
        yield Symptom("hook", "fail", t("doctor.hook_silent", launcher=home.path / entries.LAUNCHER), fix)


def _service(manager: managers.Manager) -> Symptom:
    if not manager.file.exists():
        fix = "hqbot service install" if manager.is_available() else t("doctor.fix_no_manager")
        return Symptom("service", "warn", t("doctor.no_service"), fix)
    if manager.is_running():
        return Symptom("service", "ok", t("doctor.service_up", name=manager.file.name))
    return Symptom("service", "fail", t("doctor.service_down"), t("doctor.fix_service", log=manager.log_command))


def _telegram(home: Home, restart: str) -> Iterator[Symptom]:
    current = home.settings
    if not current.telegram_token:
        yield Symptom("telegram", "warn", t("doctor.no_token"), "hqbot setup")
        return
    redact.hide(current.telegram_token.get_secret_value())
    proxy = client.proxy(current)
    address = proxy.rpartition("@")[2] if proxy else t("doctor.no_proxy")  # never its password
    try:
        name = connecting.bot_name(current)
    except connecting.TokenRefused:
        yield Symptom("telegram", "fail", t("doctor.token_refused"), t("doctor.fix_token"))
        return
    except HqError as error:
        fix = t("doctor.fix_proxy", address=address) if proxy else t("doctor.fix_network")
        text = str(error) if proxy else str(error).removeprefix(t("setup.telegram_problem", problem=""))
        yield Symptom("proxy" if proxy else "telegram", "fail", text, fix)
        return
    yield Symptom("proxy", "ok", address)
    if current.owner_id:
        yield Symptom("telegram", "ok", t("doctor.paired", name=name, owner=current.owner_name))
    else:
        yield Symptom("telegram", "fail", t("doctor.unpaired", name=name), "hqbot setup")
    if home.bot_is_running():
        yield _poll(home, restart)


def _poll(home: Home, restart: str) -> Symptom:
    presence.comes_true(lambda: health.link(home).last_good_poll, _FIRST_POLL_SECONDS)
    last, fix = health.link(home).last_good_poll, t("doctor.fix_restart", command=restart)
    if problems := health.problems(home):
        return Symptom("poll", "fail", problems[0], t("doctor.fix_poll", command=restart))
    if last is None:
        return Symptom("poll", "fail", t("doctor.never_polled"), fix)
    return Symptom("poll", "ok", t("doctor.polled", seconds=time.time() - last))
