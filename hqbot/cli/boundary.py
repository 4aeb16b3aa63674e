"""The one error boundary of the terminal: a sentence for the user, and any trace in the log."""

import logging
import os
import sqlite3
from contextlib import suppress
from typing import Any, TypeAlias

import typer

from hqbot import logs, settings
from hqbot.cli.terminal import Terminal
from hqbot.errors import HqError
from hqbot.gate import environment
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.redact import redact
from hqbot.server.caller import Caller
from hqbot.store import faults

Commands: TypeAlias = Any  # app.command, whose class typer keeps private
_FAULT_EXIT = 2
_INTERRUPTED_EXIT = 130


def run_in_bot(command: Commands, home: Home, caller: Caller) -> int | None:
    """None, for help or settings other than the bot's, has the caller run it instead."""
    env, arguments = caller.env, caller.arguments
    own = (name for name in env if name.startswith(settings.PREFIX) and name not in ("HQBOT_HOME", "HQBOT_NESTED"))
    if "--help" in arguments or "-h" in arguments or any(env[name] != os.environ.get(name) for name in own):
        return None
    if arguments[0] == "verify" and environment.is_agents(env):  # its checks must stay inside its sandbox
        return None
    terminal = Terminal(caller.cwd, env, caller.key, caller.out, caller.err, caller.columns, lambda: home)
    terminal.has_left = caller.has_left
    return run(command, terminal, arguments, in_bot=True)


def run(command: Commands, terminal: Terminal, arguments: list[str], *, in_bot: bool) -> int:
    try:
        code = command.main(arguments, "hqbot", obj=terminal, standalone_mode=False)
        return code if isinstance(code, int) else 0
    except typer.Abort:  # Ctrl-C or Ctrl-D at a prompt
        terminal.complain("")
        return _INTERRUPTED_EXIT
    except Exception as error:
        terminal.complain(redact(_explain(error, in_bot=in_bot)))
    return _FAULT_EXIT


def _explain(error: Exception, *, in_bot: bool) -> str:
    if isinstance(error, HqError):
        return str(error)
    if faults.is_damage(error):
        return t("store.damaged")
    if faults.is_unwritable(error):
        return t("store.unwritable", cause=error)
    if isinstance(error, OSError | sqlite3.OperationalError):
        return t("cli.system_error", cause=error)
    with suppress(OSError):
        if not in_bot:
            logs.start(settings.home_path(), to_terminal=False)
        logging.getLogger(__name__).error("A command failed", exc_info=error)
    return t("cli.internal_error", cause=repr(error), log=logs.path(settings.home_path()))
