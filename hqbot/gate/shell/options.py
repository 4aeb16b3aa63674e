"""Splits arguments into options and operands."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache


@cache
def names(spaced: str) -> frozenset[str]:
    """Tables list names in one string, separated by spaces."""
    return frozenset(spaced.split())


@dataclass(slots=True)
class Options:
    given: list[tuple[str, str]]
    operands: list[str]

    def has(self, flags: str) -> bool:
        return bool(self.values(flags))

    def values(self, flags: str) -> list[str]:
        wanted = names(flags)
        return [value for flag, value in self.given if flag in wanted]


def parse(args: Sequence[str], valued: str = "", *, stop_at_operand: bool = False) -> Options:
    """Reads options as getopt does. `valued` names those that take a value."""
    takes_value = names(valued)
    options = Options([], [])
    rest = iter(args)
    for arg in rest:
        if arg == "--":
            break
        if not arg.startswith("-") or arg == "-":
            options.operands.append(arg)
            if stop_at_operand:
                break
        elif arg.startswith("--") or arg in takes_value:
            flag, equals, value = arg.partition("=")
            options.given.append((flag, next(rest, "") if flag in takes_value and not equals else value))
        else:
            for index, letter in enumerate(arg[1:], 2):
                if f"-{letter}" in takes_value:
                    options.given.append((f"-{letter}", arg[index:] or next(rest, "")))
                    break
                options.given.append((f"-{letter}", ""))
    options.operands.extend(rest)
    return options
