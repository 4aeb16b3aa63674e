"""Follows the shell's quoting, to lift heredocs out of a script and to find where a substitution ends.

The grammar misreads `cat <<A; b`, `psql <<A db` and two heredocs on one line, and is quadratic on a long line in a
body, so it is never shown a heredoc.
"""

import re
from dataclasses import dataclass

from hqbot.gate.shell.model import MAX_DEPTH, TooComplex

HEREDOC = "\ue004"
# The grammar's recovery from a syntax error is quadratic in the length of a pipeline.
MAX_PIPES = 2000

_CODE = re.compile(
    r"""\\. | \$'(?:[^'\\]|\\.)*+'? | '[^']*+'? | (?<![^\s;&|(])\#[^\n]*+ | \(\((?:[^()]|\([^()]*+\))*+\)\) | <<<
    | <<(?P<tabs>-?)[ \t]*+(?P<end>(?:'[^'\n]*+'|"[^"\n]*+"|[^\s;&|<>()'"`])++) | ["`()\n|]
    | (?<![^\s;&|(])(?:case(?=[ ]\S++[ ]in\s)|esac\b)""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = re.compile(r'\\.|\$\(|["`]', re.DOTALL)


@dataclass(frozen=True)
class Heredoc:
    body: str
    expands: bool


def _advance(text: str, position: int, opened: list[str]) -> re.Match[str] | None:
    """The next mark that matters, with `opened` brought up to date."""
    inside = opened[-1] if opened else ""
    match = (_QUOTED if inside == '"' else _CODE).search(text, position)
    mark = match[0] if match else ""
    if (inside, mark) in (('"', '"'), ("`", "`"), ("(", ")"), ("case", "esac")):
        opened.pop()
    elif mark in ('"', "`", "(", "$(", "case"):
        opened.append(mark.lstrip("$"))
        if len(opened) > MAX_DEPTH:
            raise TooComplex
    return match


def substitution_end(text: str, start: int) -> int:
    """Where the `)` or backtick is that closes the one just before `start`."""
    opened = [text[start - 1]]
    while match := _advance(text, start, opened):
        if not opened:
            return match.start()
        start = match.end()
    return len(text)


def lift_heredocs(script: str, heredocs: list[Heredoc]) -> str:
    """Moves each body to `heredocs`, leaving a redirection from HEREDOC and its index."""
    if "<<" not in script and len(script) < MAX_PIPES:
        return script
    kept: list[str] = []
    opened: list[str] = []
    waiting: list[re.Match[str]] = []
    copied = position = pipes = 0
    while match := _advance(script, position, opened):
        position = match.end()
        pipes += match[0] == "|"
        if pipes > MAX_PIPES:
            raise TooComplex
        if match.lastgroup == "end":
            kept.append(f"{script[copied : match.start()]}<{HEREDOC}{len(heredocs) + len(waiting)} ")
            waiting.append(match)
            copied = position
        elif match[0] == "\n" and waiting:
            kept.append(script[copied:position])
            for start in waiting:
                position = copied = _read_body(script, position, start, heredocs)
            waiting.clear()
    heredocs.extend(Heredoc("", expands=False) for _ in waiting)
    return "".join(kept) + script[copied:]


def _read_body(script: str, position: int, start: re.Match[str], heredocs: list[Heredoc]) -> int:
    word = re.sub(r"""['"\\]""", "", start["end"])
    indent = r"\t*" if start["tabs"] else ""
    end = re.compile(rf"^{indent}{re.escape(word)}(?:\r?$|(?=\)))", re.MULTILINE).search(script, position)
    heredocs.append(Heredoc(script[position : end.start() if end else None], expands=word == start["end"]))
    return end.end() if end else len(script)
