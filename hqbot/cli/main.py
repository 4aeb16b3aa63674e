"""Runs a command in the caller's own process."""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path

from hqbot import settings
from hqbot.errors import HqError


def run_here(arguments: list[str], key: str) -> int:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller: the next file opened would take its place
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
    # Help texts are chosen as the commands are imported, so the language must be known first.
    with suppress(HqError):
        settings.load(settings.home_path())
    from hqbot.cli import boundary
    from hqbot.cli.app import command
    from hqbot.cli.terminal import Terminal, open_home

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    columns = os.get_terminal_size().columns or 80 if sys.stdout.isatty() else 0
    try:
        cwd = Path.cwd()
    except FileNotFoundError:
        cwd = Path("/")
    terminal = Terminal(cwd, os.environ, key, sys.stdout, sys.stderr, columns, open_home)
    return boundary.run(command, terminal, arguments, in_bot=False)
