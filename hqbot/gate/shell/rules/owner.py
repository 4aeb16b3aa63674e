"""The hqbot commands that speak for the owner."""

from collections.abc import Iterator

from hqbot.gate.shell.model import Command, Place
from hqbot.gate.shell.options import names, parse

_OWNER_COMMANDS = names("ok note undo pause resume away say remove init setup service run")


def check(command: Command, place: Place) -> Iterator[str]:
    if command.program != "hqbot":
        return
    operands = parse(command.args).operands
    if _OWNER_COMMANDS.intersection(operands[:1]) or operands[:2] == ["handoff", "init"]:
        yield "owner_command"
