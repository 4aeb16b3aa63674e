"""ACCEPTANCE.md: the checks in its hq-checks fences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from unicodedata import normalize

from hqbot.documents.blocks import Block
from hqbot.documents.markdown import scan
from hqbot.locales import t

Tier = Literal["quick", "full"]

_TIERS: dict[str, tuple[Tier, int]] = {"quick": ("quick", 120), "full": ("full", 1800)}
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}
_LONGEST_TIMEOUT = 7 * 24 * 3600
_LONGEST_ID = 60  # at four bytes a character, ID.log still fits a file name

_FENCE = re.compile(r"(?:`{3,}+|~{3,}+)\s*+hq-checks(?!\S)", re.IGNORECASE)
_MISSPELT_FENCE = re.compile(r"[`~｀·'‘’]++\s*+hq(?:bot)?[\s_–—-]?checks?\s*$", re.IGNORECASE)
_PARALLEL = re.compile(r"#\s*+hqbot\s*+[:：]\s*+parallel\s*+(?:#|$)", re.IGNORECASE)
_FIELDS = re.compile(r"(\S+)\s*(\S*)\s*(?:timeout\s*+[=＝]\s*+(\S*)\s*)?(.*)", re.IGNORECASE)
_ID = re.compile(r"\w[\w.:+@-]*")
_QUOTED = re.compile(r"""'[^']*+'|"[^"]*+"|\s#.*""")
_ODD_SPACE = re.compile(r"[^\S \t]")
_TIMEOUT = re.compile(r"(\d{1,9})([smh]?)")


@dataclass(frozen=True)
class Check:
    id: str
    tier: Tier
    command: str
    timeout: int
    group: int | None  # shared by the checks of one parallel fence
    line: int


@dataclass(frozen=True)
class Problem:
    line: int
    text: str
    id: str = ""


@dataclass(frozen=True)
class Acceptance:
    checks: tuple[Check, ...]
    problems: tuple[Problem, ...]


def parse(text: str) -> Acceptance:
    checks: dict[str, Check] = {}
    problems = []
    for entry in _entries(text):
        if isinstance(entry, Problem):
            problems.append(entry)
            continue
        # Ids name log files, and macOS tells neither letter case nor Unicode forms apart.
        first = checks.setdefault(normalize("NFC", entry.id).casefold(), entry)
        if first is not entry:
            problems.append(_problem(entry.line, t("documents.duplicate_id", id=entry.id, first=first.line), entry.id))
    return Acceptance(tuple(checks.values()), tuple(problems))


def _entries(text: str) -> Iterator[Check | Problem]:
    groups = 0
    for block in scan(text):
        lines = block.lines(text)
        if block.kind == "fence" and _FENCE.match(lines[0]):
            parallel = any(_PARALLEL.match(line.strip()) for line in lines)
            groups += parallel
            yield from _fence(block, lines, groups if parallel else None)
        elif block.kind != "comment":
            yield from _lost_fences(block, lines)


def _lost_fences(block: Block, lines: list[str]) -> Iterator[Problem]:
    """Fences that were meant to hold checks and do not, as opposed to those shown inside a longer one."""
    for index, line in enumerate(lines):
        if _MISSPELT_FENCE.match(line.strip()):
            if block.kind != "fence" or index == 0:
                yield _problem(block.line + index, t("documents.misspelt_fence"))
            elif not block.closed or line.strip().startswith(lines[-1].strip()):
                yield _problem(block.line, t("documents.fence_hides_checks", hidden=block.line + index))


def _fence(block: Block, lines: list[str], group: int | None) -> Iterator[Check | Problem]:
    body = [line.strip() for line in lines[1 : -1 if block.closed else None]]
    unclosed = not block.closed or any(map(_FENCE.match, body))
    if unclosed:
        yield _problem(block.line, t("documents.unclosed_fence"))
    continued = maybe_prose = False
    for number, line in enumerate(body, block.line + 1):
        if _FENCE.match(line):
            maybe_prose = False
        elif not line:
            maybe_prose = unclosed  # "Full tests run nightly" must not become a command
        elif not (maybe_prose or line.startswith(("#", "＃")) or (continued and line.split()[0].lower() not in _TIERS)):
            yield _check(line, number, group)
        continued = _continues(line) and not line.startswith("#")


def _continues(line: str) -> bool:
    return (len(line) - len(line.rstrip("\\"))) % 2 == 1


def _check(line: str, number: int, group: int | None) -> Check | Problem:
    fields = _FIELDS.match(line)
    assert fields
    word, name, timeout, command = fields.groups()
    safe_id = name if _ID.fullmatch(normalize("NFC", name)) and len(name) <= _LONGEST_ID else ""
    if word.lower() not in _TIERS:
        return _problem(number, t("documents.unknown_tier", word=word[:_LONGEST_ID]), safe_id if command else "")
    if name and not safe_id:
        return _problem(number, t("documents.unsafe_id", id=name[:_LONGEST_ID], longest=_LONGEST_ID))
    if not command or command.startswith("#"):
        return _problem(number, t("documents.no_command"), safe_id)
    tier, seconds = _TIERS[word.lower()]
    if timeout is not None:
        given = _TIMEOUT.fullmatch(timeout.lower())
        seconds = int(given[1]) * _SECONDS[given[2]] if given else 0
        if not 0 < seconds <= _LONGEST_TIMEOUT:
            cause = t("documents.bad_timeout", value=timeout[:_LONGEST_ID], longest=_LONGEST_TIMEOUT)
            return _problem(number, cause, safe_id)
    if _continues(command):
        return _problem(number, t("documents.continued_line"), safe_id)
    if "\x00" in command:
        return _problem(number, t("documents.nul_in_command"), safe_id)
    if space := _ODD_SPACE.search(_QUOTED.sub("", command)):
        return _problem(number, t("documents.odd_space", code=f"U+{ord(space[0]):04X}"), safe_id)
    return Check(name, tier, command, seconds, group, number)


def _problem(line: int, cause: str, check_id: str = "") -> Problem:
    return Problem(line, t("documents.problem", line=line, cause=cause), check_id)
