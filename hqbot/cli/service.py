"""service: install, uninstall and status."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from hqbot import settings
from hqbot.cli import terminal
from hqbot.cli.terminal import AsJson, Terminal
from hqbot.locales import t

if TYPE_CHECKING:
    from hqbot.care.managers import Manager


class Action(StrEnum):
    install = "install"
    uninstall = "uninstall"
    status = "status"


def service(
    context: typer.Context,
    action: Annotated[Action, typer.Argument(help=t("service.help_action"))] = Action.status,
    as_json: AsJson = False,
) -> None:
    from hqbot.care import managers

    term, manager = terminal.of(context), managers.for_this_machine(settings.home_path())
    if action is Action.status:
        return _status(term, manager, as_json)
    term.require_owner()
    if action is Action.install:
        install(term, manager)
        say_what_stops_it(term, manager)
    elif manager.file.exists():
        manager.remove()
        term.say(t("service.removed"))
    else:
        term.say(t("service.absent"))
    return None


def install(term: Terminal, manager: "Manager") -> None:
    from hqbot.care import service

    with term.console.status(t("service.starting")):
        notes = service.install(terminal.open_home(), manager)
    term.say(t("service.installed", file=manager.file), "green")
    for note in notes:
        term.say(f"• {note}", "yellow")


def say_what_stops_it(term: Terminal, manager: "Manager") -> None:
    for note in (t("service.sleep"), *[manager.login_note] * manager.file.exists()):
        term.say(f"• {note}")


def _status(term: Terminal, manager: "Manager", as_json: bool) -> None:
    is_installed = manager.file.exists()
    is_running = is_installed and manager.is_running()
    if as_json:
        term.json({"installed": is_installed, "running": is_running, "file": manager.file, "log": manager.log_command})
    elif is_installed:
        term.say(t("service.running") if is_running else t("service.stopped"), "green" if is_running else "red")
        term.say(t("service.where", file=manager.file, log=manager.log_command))
    else:
        term.say(t("service.absent"))
    raise typer.Exit(0 if is_running else 1)
