"""Expands a word as the shell would: quotes, escapes, variables, substitutions, braces and `~`. Globs stay."""

import codecs
import posixpath
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from hqbot.gate.shell.model import STREAM, UNKNOWN, UNSET, TooComplex
from hqbot.gate.shell.quoting import substitution_end

# Among the variables once a file is sourced or `set -u` is on: an unknown name is then not taken for empty.
NONE_UNSET = "none unset"
MAX_ALTERNATIVES = 1024
MAX_WORD_CHARACTERS = 32 * 1024 * 1024

_PLAIN = re.compile(r"""[^\\'"$`{~( ]*""")
_SHARED = r"""\\(?P<escaped>.) | (?P<substitution>\$\(|`) | \$(?P<name>[A-Za-z_]\w*|[\d@*?$!\#])
    | \$\{(?P<braced>(?:[^{}]|\{[^{}]*+\})*+)\}"""
_UNQUOTED = re.compile(
    _SHARED
    + r"""| '(?P<raw>[^']*+)'? | \$'(?P<ansi>(?:[^'\\]|\\.)*+)'? | (?P<quote>\$?") | (?P<stream>[<>]\()
    | (?P<text>[^\\'"$`<>]+|.)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(_SHARED + r'| (?P<quote>") | (?P<text>[^\\"$`]+|.)', re.VERBOSE | re.DOTALL)
_PARAMETER = re.compile(r"(\w+|[@*])(?:\[[@*]\])?(:?[-=?]|%/\*$|%/$|$)(.*)", re.DOTALL)

# Unquoted syntax is swapped for private characters, so that it stays apart from the same characters in quotes.
_OPEN, _COMMA, _CLOSE, _TILDE, _SPLIT = _PRIVATE = "\ue010\ue011\ue012\ue013\ue014"
_MARK, _UNMARK = str.maketrans("{,}~ ", _PRIVATE), str.maketrans(_PRIVATE, "{,}~ ")
_BRACES = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}{_COMMA}]*+{_COMMA}[^{_OPEN}{_CLOSE}]*+){_CLOSE}")


@dataclass(slots=True)
class Expander:
    """A variable holds every value it may have, as in a loop; a word expands to all of them."""

    variables: Mapping[str, list[str]]
    output_of: Callable[[str], str]

    def fields(self, word: str) -> list[str]:
        if _PLAIN.fullmatch(word):
            return [word]
        choices, is_quoted = _expand_braces(self._choices(word)), '"' in word or "'" in word
        return [self._finish(part) for choice in choices for part in choice.split(_SPLIT) if part or is_quoted]

    def values(self, word: str) -> list[str]:
        """For an assignment or a redirection, where nothing is split."""
        return [self._finish(choice) for choice in self._choices(word)]

    def heredoc(self, body: str) -> str:
        return self._choices(body, in_heredoc=True)[0]

    def _choices(self, word: str, in_heredoc: bool = False) -> list[str]:
        choices: list[list[str]] = [[]]
        position, size, quoted = 0, 0, in_heredoc
        while match := (_QUOTED if quoted else _UNQUOTED).match(word, position):
            kind, position = match.lastgroup or "", match.end()
            text = match[kind]
            if kind == "quote" and not in_heredoc:
                quoted = not quoted
                continue
            if kind in ("substitution", "stream"):
                end = substitution_end(word, position)
                output = self.output_of(word[position:end]).rstrip("\n")
                values, position = [STREAM + output if kind == "stream" else output], end + 1
            else:
                values = self._parameter(text) if kind in ("name", "braced") else [_literal(kind, text, quoted)]
            size += sum(map(len, values)) * len(choices)
            if size > MAX_WORD_CHARACTERS:
                raise TooComplex
            if not quoted and kind in ("substitution", "name", "braced"):
                values = [re.sub(r"\s+", _SPLIT, value) for value in values]
            if len(values) > 1 and not in_heredoc and len(choices) * len(values) <= MAX_ALTERNATIVES:
                choices = [[*choice, value] for choice in choices for value in values]
            else:
                for choice in choices:
                    choice.append(values[0] if values else "")
        return ["".join(choice) for choice in choices]

    def _parameter(self, expression: str) -> list[str]:
        match = _PARAMETER.match(expression)
        if not match:
            return [UNKNOWN]
        name, operator, default = match.groups()
        values = self.variables.get(name)
        if operator.endswith(("-", "=")):
            fallback = self.values(default)
            return values if values and any(values) else fallback
        if values is None:
            may_be_empty = not operator and not name.isdigit() and NONE_UNSET not in self.variables
            return [f"{UNSET}${name}" if may_be_empty else UNKNOWN]
        return [posixpath.dirname(value) for value in values] if operator == "%/*" else values

    def _finish(self, word: str) -> str:
        if word.startswith(_TILDE):
            user, slash, rest = word[1:].partition("/")
            home = self.variables["HOME"][0]
            folder = {"": home, "+": self.variables["PWD"][0], "-": UNKNOWN, "root": "/root"}.get(user)
            word = (posixpath.join(posixpath.dirname(home), user) if folder is None else folder) + slash + rest
        return word.translate(_UNMARK)


def _literal(kind: str, text: str, quoted: bool) -> str:
    if kind == "escaped":
        return "" if text == "\n" else f"\\{text}" if quoted and text not in '$`"\\' else text
    if kind == "ansi":
        return unescape(text)
    return text.translate(_MARK) if kind == "text" and not quoted else text


def unescape(text: str) -> str:
    """Backslash escapes as in `$'…'` and printf."""
    escape = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-3]?[0-7]{1,2}|[nrt\\'\"])"
    return re.sub(escape, lambda match: codecs.decode(match[0], "unicode_escape"), text)


def _expand_braces(words: list[str]) -> list[str]:
    done, pending = [], words[::-1]
    room = MAX_ALTERNATIVES
    while pending:
        word = pending.pop()
        if room > 0 and (match := _BRACES.search(word)):
            options = match[1].split(_COMMA)[:room]
            room -= len(options) + len(word) // 64
            pending.extend(word[: match.start()] + option + word[match.end() :] for option in reversed(options))
        else:
            done.append(word)
    return done
