"""The hqbot commands that speak for the owner."""

from collections.abc import Iterator

from hqbot.gate.shell.model import Command, Place
from hqbot.gate.shell.options import names, parse

_OWNER_COMMANDS = names("ok note undo pause resume away say remove init setup run")
_OWNER_SUBCOMMANDS = {
    "handoff": names("init"),
    "service": names("install uninstall"),
    "task": names("approve keep rework replan pause resume rollback end"),
}


def check(command: Command, place: Place) -> Iterator[str]:
    if command.program != "hqbot":
        return
    verb, subcommand, *_ = *parse(command.args, "-p --project").operands, "", ""
    if verb in _OWNER_COMMANDS or subcommand in _OWNER_SUBCOMMANDS.get(verb, ()):
        yield "owner_command"
