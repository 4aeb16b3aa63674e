"""One parsed file: its tests, its comments and the helpers within its reach."""

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import PurePosixPath

from tree_sitter import Node

from hqbot.gate.evidence import go, javascript, python, rust
from hqbot.gate.evidence.model import Call, Case, Import, Language
from hqbot.gate.evidence.survey import Futility, survey
from hqbot.gate.evidence.syntax import COMMENTS, field, last_line, line, parse, text, walk

Read = Callable[[str], bytes | None]
Helper = tuple["Source", Node]

LANGUAGES = (python.LANGUAGE, javascript.LANGUAGE, go.LANGUAGE, rust.LANGUAGE)
_NOT_OURS = re.compile(r"(^|/)(node_modules|vendor|third_party|site-packages|testdata|_*fixtures_*)/")
_TEST_SUPPORT = re.compile(r"(^|[/._-])((conf)?test(s|ing|utils?|lib)?|specs?|helpers?|support|assert\w*)[/._-]")
_LONGEST_COMMENT_LINES = 30
_OWN = ("", "self", "cls", "this", "Self")


def language_of(path: str) -> Language | None:
    return next((language for language in LANGUAGES if PurePosixPath(path).suffix in language.grammars), None)


def may_hold_tests(path: str) -> bool:
    language = language_of(path)
    return bool(language and language.test_files.search(path) and not _NOT_OURS.search(path))


class Source:
    def __init__(self, language: Language, path: str, content: bytes, read: Read) -> None:
        self.language, self.path = language, path
        self.root = parse(language.grammars[PurePosixPath(path).suffix], content)
        self._read = read
        self._neighbours: dict[str, Source | None] = {path: self}
        self._asserting: dict[Helper, bool] = {}

    @cached_property
    def cases(self) -> list[Case]:
        return list(self.language.cases(self.root))

    def comments(self, first: int, last: int) -> list[str]:
        """The comments on these lines and in the block just above them."""
        highest = first - _LONGEST_COMMENT_LINES
        while first > highest and first - 1 in self._comments:
            first -= 1
        return list(dict.fromkeys(self._comments[n] for n in range(first, last + 1) if n in self._comments))

    def weakness(self, case: Case) -> tuple[Futility | None, Node] | None:
        """None if the test can fail. Otherwise why its first assertion cannot, if it has one, and where."""
        found = survey(self.language, case.node, case.body, is_test=True)
        if case.vouched or found.sound:
            return None
        for call, futility, node in found.calls:
            helpers, presumed = self._resolve(call)
            if presumed or any(self._asserts(helper) for helper in helpers if helper[1] != case.node):
                if not futility:
                    return None
                found.futile.append((futility, node))
        return min(found.futile, key=lambda futile: futile[1].start_byte, default=(None, case.node))

    def _asserts(self, start: Helper) -> bool:
        callers: dict[Helper, Helper | None] = {start: None}
        queue = [start]
        for helper in queue:
            if helper in self._asserting and not self._asserting[helper]:
                continue
            source, function = helper
            asserts, callees = (True, []) if helper in self._asserting else source._look_into(function)
            if asserts:
                link: Helper | None = helper
                while link:
                    self._asserting[link], link = True, callers[link]
                return True
            fresh = {callee: helper for callee in callees if callee not in callers}
            callers.update(fresh)
            queue.extend(fresh)
        self._asserting.update(dict.fromkeys(queue, False))
        return False

    def _look_into(self, function: Node) -> tuple[bool, list[Helper]]:
        found = survey(self.language, function, field(function, "body") or function, is_test=False)
        if found.sound:
            return True, []
        resolved = [self._resolve(call) for call in {call for call, futility, _ in found.calls if not futility}]
        return any(presumed for _, presumed in resolved), [helper for helpers, _ in resolved for helper in helpers]

    def _resolve(self, call: Call) -> tuple[list[Helper], bool]:
        """The functions that a call may reach, and whether to take it for an assertion unseen."""
        if local := self._named(call.name):
            return local, call.presumed and call.receiver not in _OWN
        if origin := self._imports.get(call.receiver or call.name):
            files = [file for file in origin.files if _TEST_SUPPORT.search(file)]
            name = call.name if call.receiver else origin.name
        else:
            files, name = list(self.language.implicit_files(self.path)), call.name
        for neighbour in filter(None, map(self._neighbour, files)):
            if helpers := neighbour._named(name):
                return helpers, call.presumed
        return [], call.presumed or bool(origin and files and call.discarded)

    def _named(self, name: str) -> list[Helper]:
        return self._helpers.get(name, [])

    def _neighbour(self, path: str) -> "Source | None":
        if path not in self._neighbours:
            content = None if path.startswith(("/", "../")) else self._read(path)
            neighbour = self._neighbours[path] = Source(self.language, path, content, self._read) if content else None
            if neighbour:
                neighbour._neighbours = self._neighbours
        return self._neighbours[path]

    @cached_property
    def _helpers(self) -> dict[str, list[Helper]]:
        helpers: dict[str, list[Helper]] = {}
        for name, function in self.language.helpers(self.root):
            helpers.setdefault(name, []).append((self, function))
        return helpers

    @cached_property
    def _imports(self) -> dict[str, Import]:
        return self.language.imports(self.root, self.path)

    @cached_property
    def _comments(self) -> dict[int, str]:
        by_line: dict[int, str] = {}
        for node in walk(self.root):
            if node.type in COMMENTS:
                by_line.update(dict.fromkeys(range(line(node), last_line(node) + 1), text(node)))
        return by_line
