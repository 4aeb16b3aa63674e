"""The steps of `hqbot setup`. Each saves what it learns, so a run that is cut short loses nothing."""

import getpass
import io
import sys
from contextlib import AbstractContextManager
from pathlib import Path

import segno
import typer
from pydantic import SecretStr, ValidationError

from hqbot import files, redact, settings
from hqbot.care import connecting, managers, presence, service
from hqbot.cli import project, terminal
from hqbot.cli import service as service_command
from hqbot.cli.terminal import Terminal
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.settings import Settings
from hqbot.telegram import pairing


def run(term: Terminal, *, pair_again: bool) -> None:
    home = terminal.open_home()
    if home.settings.owner_id:
        term.require_owner()
    manager, env_file = managers.for_this_machine(home.path), home.path / ".env"
    before = files.read(env_file)

    _heading(term, t("setup.step_bot"))
    token, bot_name = _working_token(term, home.settings)
    service.save_settings(home, {"telegram_token": token})
    term.say(t("setup.bot_found", name=bot_name, env=env_file), "green")
    for note in service.keep_shell_settings(home):
        term.say(f"• {note}")

    _heading(term, t("setup.step_owner"))
    home = terminal.open_home()
    owner = None if pair_again else connecting.greet(home.settings)
    if owner is None:
        owner = _pair(term, home, manager, bot_name)
        before = files.read(env_file)  # any bot that runs now was started after this
        if connecting.greet(settings.load(home.path)) is None:
            raise HqError(t("setup.telegram_problem", problem=t("telegram.no_chat")))
    elif "owner_name" not in home.settings.model_fields_set:
        service.save_settings(home, {"owner_name": owner})
    term.say(t("setup.paired", name=owner), "green")

    if term.can_prompt:
        _heading(term, t("setup.step_project"))
        _offer_project(term)
    _heading(term, t("setup.step_service"))
    _keep_running(term, home, manager, has_changed=files.read(env_file) != before)
    service_command.say_what_stops_it(term, manager)
    term.say("")
    term.say(t("setup.done"), "bold")


def _heading(term: Terminal, text: str) -> None:
    term.say("")
    term.say(text, "bold")


def _working_token(term: Terminal, current: Settings) -> tuple[str, str]:
    """The token and its bot's name. One in the environment would win over .env, so it is never replaced."""
    saved = current.telegram_token.get_secret_value() if current.telegram_token else ""
    if term.env.get("HQBOT_TELEGRAM_TOKEN"):
        return saved, _checked(term, current, saved)
    if not sys.stdin.isatty():
        term.say(t("setup.token_from_stdin"))
        if not (token := sys.stdin.readline().strip() or saved):
            raise HqError(t("setup.no_token"))
        return token, _checked(term, current, token)
    term.say(t("setup.token_known") if saved else t("setup.botfather"))
    while True:
        try:
            if token := getpass.getpass(t("setup.token_prompt")).strip() or saved:
                return token, _checked(term, current, token)
        except connecting.TokenRefused:
            term.say(t("setup.token_refused"), "red")
        except EOFError:
            raise typer.Abort from None


def _checked(term: Terminal, current: Settings, token: str) -> str:
    try:
        Settings(telegram_token=SecretStr(token))
    except ValidationError:
        raise connecting.TokenRefused(t("setup.not_a_token")) from None
    redact.hide(token)
    with term.console.status(t("setup.checking")):
        return connecting.bot_name(current.model_copy(update={"telegram_token": SecretStr(token)}))


def _pair(term: Terminal, home: Home, manager: managers.Manager, bot_name: str) -> str:
    with service.stopped(manager), _as_the_only_poller(term, home):
        invitation = pairing.Invitation(bot_name)
        term.say(t("setup.scan", minutes=pairing.LIFETIME_MINUTES))
        if term.columns:
            _draw_code(term, invitation.link)
        term.say(invitation.link, "cyan")
        with term.console.status(t("setup.waiting")):
            user = connecting.wait_for_owner(home, home.settings, invitation, lambda text: term.say(text, "yellow"))
        if term.env.get("HQBOT_OWNER_ID") and user.id != home.settings.owner_id:
            raise HqError(t("setup.owner_in_environment"))
        name = connecting.signature(user.first_name)
        keeps_name = "owner_name" in home.settings.model_fields_set and home.settings.owner_id in (None, user.id)
        service.save_settings(home, {"owner_id": user.id} | ({} if keeps_name else {"owner_name": name}))
    return name


def _as_the_only_poller(term: Terminal, home: Home) -> AbstractContextManager[None]:
    """Two pollers of one token cut each other off, and a running bot would not learn of the new owner."""
    if home.bot_is_running():
        if not term.can_prompt:
            raise HqError(t("setup.stop_the_bot"))
        term.say(t("setup.waiting_for_the_bot"), "yellow")
    return home.lock("bot")


def _draw_code(term: Terminal, link: str) -> None:
    drawing = io.StringIO()
    segno.make(link, error="l", micro=False).terminal(drawing, compact=True, border=2)
    term.say(drawing.getvalue().rstrip("\n"), "bright_white on black")


def _offer_project(term: Terminal) -> None:
    if names := ", ".join(one.name for one in term.home.registry.projects()):
        term.say(t("setup.projects", names=names))
    is_our_clone = (term.cwd / "hqbot" / "hook.py").exists()  # where one stands after installing
    is_candidate = (term.cwd / ".git").exists() and term.here is None and not is_our_clone
    answer = "." if is_candidate and term.confirm(t("setup.add_this", path=term.cwd)) else ""
    while answer := answer or typer.prompt(t("setup.add_which"), default="", show_default=False).strip():
        try:
            return project.add_project(term, Path(answer))
        except HqError as error:
            term.say(str(error), "red")
            answer = ""
    return None


def _keep_running(term: Terminal, home: Home, manager: managers.Manager, *, has_changed: bool) -> None:
    if manager.file.exists() and manager.is_running():
        if has_changed:
            with term.console.status(t("service.starting")):
                service.restart(manager)
        term.say(f"✓ {t('service.running')}", "green")
    elif term.can_prompt and manager.is_available() and term.confirm(t("setup.install_service")):
        service_command.install(term, manager)
    elif presence.answers(home.path):
        term.say(t("setup.restart_the_bot") if has_changed else t("setup.bot_runs"), "yellow" * has_changed)
    else:
        term.say(t("setup.start_either_way") if manager.is_available() else t("setup.start_by_hand"), "yellow")
