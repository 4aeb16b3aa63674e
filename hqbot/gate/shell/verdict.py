"""Folds the rules' findings on every command of a line into one denial."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from hqbot.documents.message import shortened
from hqbot.gate.shell.model import Command, Denial, Place, TooComplex
from hqbot.gate.shell.rules import CATASTROPHIC, broken_rules
from hqbot.gate.shell.walk import Walk
from hqbot.locales import t

_SHOWN_CHARACTERS = 500


def worst_denial(command: str, place: Place) -> Denial | None:
    worst = min(_findings(command, place), key=lambda finding: finding[0] not in CATASTROPHIC, default=None)
    if worst is None:
        return None
    rule, shown = worst
    shown = shortened(shown, _SHOWN_CHARACTERS)
    return Denial(rule, shown, t(f"shell.{rule}_why"), t(f"shell.{rule}_instead"), rule in CATASTROPHIC)


def _follow(line: str, place: Place) -> tuple[list[Command], bool]:
    walk = Walk(place)
    try:
        walk.follow(line)
    except TooComplex:
        return walk.commands, False
    return walk.commands, True


def _findings(line: str, place: Place) -> Iterator[tuple[str, str]]:
    commands, complete = _follow(line, place)
    for command in commands:
        for rule in broken_rules(command, place):
            if rule in CATASTROPHIC or not _listed(command, place.allow):
                yield rule, command.shown()
        if _listed(command, place.deny):
            yield "project_rule", command.shown()
    if not complete:
        yield "too_complex", line


def _listed(command: Command, patterns: Sequence[str]) -> bool:
    if not patterns:
        return False
    words = command.words()
    spellings = {command.shown(), " ".join(words), " ".join([command.program, *words[1:]])}
    return any(fnmatchcase(spelling, pattern) for pattern in patterns for spelling in spellings)
