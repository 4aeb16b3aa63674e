"""The one error boundary of the terminal: a sentence for the user, and any trace in the log."""

import io
import logging
import os
import sqlite3
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from hqbot import logs, settings
from hqbot.errors import HqError
from hqbot.gate import environment
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.redact import redact
from hqbot.server.caller import Caller
from hqbot.store import faults

if TYPE_CHECKING:
    from hqbot.cli.terminal import Terminal

_FAULT_EXIT = 2
_INTERRUPTED_EXIT = 130


def run_here(arguments: list[str], key: str) -> int:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller: the next file opened would take its place
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
    # Help texts are chosen as the commands are imported, so the language must be known first.
    with suppress(HqError):
        settings.load(settings.home_path())
    from hqbot.cli.terminal import Terminal, open_home

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    columns = os.get_terminal_size().columns or 80 if sys.stdout.isatty() else 0
    try:
        cwd = Path.cwd()
    except FileNotFoundError:
        cwd = Path("/")
    return _run(Terminal(cwd, os.environ, key, sys.stdout, sys.stderr, columns, open_home), arguments, in_bot=False)


def run_in_bot(home: Home, caller: Caller) -> int | None:
    """None, for help or settings other than the bot's, has the caller run it instead."""
    from hqbot.cli.terminal import Terminal

    env, arguments = caller.env, caller.arguments
    own = (name for name in env if name.startswith(settings.PREFIX) and name not in ("HQBOT_HOME", "HQBOT_NESTED"))
    if "--help" in arguments or "-h" in arguments or any(env[name] != os.environ.get(name) for name in own):
        return None
    if arguments[0] == "verify" and environment.is_agents(env):  # its checks must stay inside its sandbox
        return None
    terminal = Terminal(caller.cwd, env, caller.key, caller.out, caller.err, caller.columns, lambda: home)
    terminal.has_left = caller.has_left
    return _run(terminal, arguments, in_bot=True)


def _run(terminal: "Terminal", arguments: list[str], *, in_bot: bool) -> int:
    from hqbot.cli.app import command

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
