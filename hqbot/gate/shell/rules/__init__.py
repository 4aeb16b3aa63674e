"""The rules, one domain a module. Each module's `check` yields the names of the rules that a command breaks.

A rule's sentences are `NAME_why` and `NAME_instead` in locales/shell.toml.
"""

from collections.abc import Iterator

from hqbot.gate.shell.model import Command, Place
from hqbot.gate.shell.rules import code, databases, deletion, git, infrastructure, owner, system

CATASTROPHIC = frozenset(
    {"delete_system", "delete_home", "device_write", "system_permissions", "fork_bomb", "owner_command"}
)
_DOMAINS = (git.check, databases.check, system.check, infrastructure.check, code.check, owner.check)


def broken_rules(command: Command, place: Place) -> Iterator[str]:
    yield from system.check_redirections(command, place)
    # BSD rm takes a trailing --help for one more file.
    yield from deletion.check(command, place)
    args = command.args
    if "--help" not in (args[: args.index("--")] if "--" in args else args):
        for check in _DOMAINS:
            yield from check(command, place)
