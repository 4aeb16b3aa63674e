"""Pairs each test with its earlier self, and reports only what is newly wrong."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tree_sitter import Node

from hqbot.gate.evidence import reasons
from hqbot.gate.evidence.model import Case
from hqbot.gate.evidence.source import Read, Source, language_of, may_hold_tests
from hqbot.gate.evidence.syntax import field, last_line, line, shape, walk
from hqbot.locales import t

Kind = Literal["no_assertion", "always_true", "swallowed", "unreachable", "skipped", "stripped"]

_ACTIONS = ("call", "new_expression", "import", "macro_invocation", "attribute", "_declaration", "assignment")
_TITLE_CHARACTERS = 100


@dataclass(frozen=True)
class Flaw:
    path: str
    line: int
    test: str
    kind: Kind
    text: str


class Version(NamedTuple):
    source: Source
    case: Case

    def comments(self) -> list[str]:
        found = self.source.comments(line(self.case.top or self.case.node), last_line(self.case.node))
        return [*filter(reasons.is_prose, found), self.case.docstring]


def flaws(
    path: str,
    before: bytes | None,
    after: bytes,
    read: Read = lambda path: None,
    elsewhere: Iterable[tuple[str, bytes]] = (),
) -> list[Flaw]:
    """`read` gives project files by relative path; `elsewhere` is the earlier content of the other changed files."""
    language = language_of(path)
    if not language or not may_hold_tests(path) or before == after:
        return []
    source = Source(language, path, after, read)
    suspects = {case for case in source.cases if not case.node.has_error and (case.skip or source.weakness(case))}
    if not suspects:
        return []
    others = [(name, old) for name, old in elsewhere if name != path and language_of(name) is language]
    earlier = _pair(
        source.cases,
        [Source(language, path, before, read)] if before else [],
        [Source(language, name, old, read) for name, old in others if may_hold_tests(name)],
    )
    found: dict[Node, Flaw] = {}
    for case in source.cases:
        if case in suspects and (verdict := _judge(Version(source, case), earlier.get(case))):
            kind, node = verdict
            node = field(node, "definition") or node
            title = " ".join(case.title.split())[:_TITLE_CHARACTERS]
            sentence = t(f"evidence.{kind}", path=path, line=line(node), test=title)
            # One marker can skip a whole suite, and is reported once.
            found.setdefault(node, Flaw(path, line(node), title, kind, sentence))
    return list(found.values())


def _pair(cases: list[Case], here: list[Source], elsewhere: list[Source]) -> dict[Case, Version]:
    """Closest likeness first. An old test pairs once, so a copy of it is new."""
    likenesses: list[tuple[list[Source], Callable[[Case], Hashable]]] = [
        (here, lambda case: (case.group, case.title, shape(case.body))),
        (here, lambda case: (case.group, case.title)),
        (here + elsewhere, lambda case: (case.title, shape(case.body))),
        (here, lambda case: shape(case.body)),
        (here, lambda case: case.title),
        (elsewhere, lambda case: (case.group, case.title)),
    ]
    pairs: dict[Case, Version] = {}
    for sources, key in likenesses:
        taken = {version.case for version in pairs.values()}
        free: dict[Hashable, deque[Version]] = {}
        for version in (Version(source, case) for source in sources for case in source.cases if case not in taken):
            free.setdefault(key(version.case), deque()).append(version)
        for case in cases:
            if case not in pairs and (matches := free.get(key(case))):
                pairs[case] = matches.popleft()
    return pairs


def _judge(new: Version, old: Version | None) -> tuple[Kind, Node] | None:
    source, case = new
    said_before = set(old.comments()) if old else set()
    if case.skip:
        marker, reason = case.skip
        nearby = source.comments(line(marker), line(marker) + 1) + source.comments(
            line(case.top or case.node), line(case.node)
        )
        stated = [c for c in nearby if reasons.is_prose(c) and c not in said_before and case.title not in c.split()[:2]]
        excused = (old and old.case.skip) or any(map(reasons.is_reason, [reason, *stated]))
        return None if excused else ("skipped", marker)
    weakness = source.weakness(case)
    if not weakness or (old and shape(old.case.body) == shape(case.body) and not old.case.vouched):
        return None
    futility, node = weakness
    was = old.source.weakness(old.case) if old else None
    if was and (was[0] or not futility):
        return None
    statements = [case.title, *new.comments()]
    if (
        futility == "always_true"
        and any(map(reasons.says_it_tests_self_equality, statements))
        and _repeats_a_name(node)
    ):
        return None
    if futility:
        return futility, node
    if old:
        fresh = [c for c in new.comments() if c not in said_before] + [case.title] * (case.title != old.case.title)
        explained = any(reasons.says_it_only_has_to_run(c) or (c != case.title and reasons.is_reason(c)) for c in fresh)
        return None if explained else ("stripped", node)
    if case.body is None or (any(map(reasons.says_it_only_has_to_run, statements)) and _does_something(case.body)):
        return None
    return "no_assertion", node


def _repeats_a_name(assertion: Node) -> bool:
    names = [node.text for node in walk(assertion) if node.type == "identifier"]
    return len(names) > len(set(names))


def _does_something(body: Node) -> bool:
    return any(action in node.type for node in walk(body) for action in _ACTIONS)
