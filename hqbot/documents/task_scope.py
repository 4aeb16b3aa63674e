"""The globs under TASK.md's Scope, without the prose around them or what it calls out of scope."""

import re

from hqbot.documents.blocks import apply
from hqbot.documents.inline import mask
from hqbot.documents.task_words import code_spans, listed_spans, tidy

_EXCLUDES = re.compile(
    r"(?i)\b(?:out[ -]of[ -]scope|not in scope|off[ -]limits|non-goals?|except|exclud(?:ed|ing)|exclusions"
    r"|do not|don't|won't|no changes (?:to|in)|not(?= (?:\x00|\S*[/*]|\S+\.\w))"
    r"|(?:not|never) (?:be |to )?(?:touch|chang|modif|edit|includ)\w*)\b"
    r"|不(?:会|要|得|在)?(?:包[括含]|修?改动?|动|含|碰|涉及|范围内?)|范围之?外|排除|禁止"
)
_ASIDE = re.compile(r"[(（][^()（）\n]*+[)）]")
_CAPTION = re.compile(r"[^`/*.]*[:：]")
_LINK = re.compile(r"\[[^\[\]]*+\]\(([^()]++)\)")
_COMMA = r"(?:,(?![^{}]{0,200}+\})|[，、;；])"
_PATH_LIKE = re.compile(r"[/*]|\.\w")
_NAME_WITH_SPACES = re.compile(r"[\w./-]*/[\w-]++(?: [\w-]++)++\.\w++")
_LINE_NUMBERS = re.compile(r":\d++(?:-\d++)?$")


def globs(entries: list[str]) -> list[str]:
    found, is_excluded = [], False
    for entry in entries:
        if not is_excluded:
            found += [glob for line in _wanted(entry).split("\n") for glob in _in_line(line)]
        last = entry.rpartition("\n")[2]
        if _CAPTION.fullmatch(last) or _EXCLUDES.fullmatch(last):  # it speaks for the entries that follow
            is_excluded = bool(_EXCLUDES.search(last))
    bare = (re.sub(r"^\./(?=.)", "", _LINE_NUMBERS.sub("", glob.strip("\"'“”"))) for glob in found)
    return list(dict.fromkeys("**" if glob in (".", "./") else glob for glob in bare if _is_filled(glob)))


def _is_filled(glob: str) -> bool:
    return glob in (".", "./") or "*" in glob or bool(tidy(glob))


def _wanted(entry: str) -> str:
    asides = [(*aside.span(), "") for aside in _ASIDE.finditer(mask(entry)) if _EXCLUDES.search(aside[0])]
    entry = apply(entry, asides)
    excluded = _EXCLUDES.search(mask(entry))
    return entry[: excluded.start()] if excluded else entry


def _in_line(line: str) -> list[str]:
    if "`" not in line:
        line = _LINK.sub(r"`\1`", line)
    if spans := code_spans(line):
        # After the list that opens a line, a span may be a function or a flag that its description names.
        later = [span for span in spans if _PATH_LIKE.search(span) and span != "*" and not span.endswith(")")]
        return [
            glob for span in (*listed_spans(line), *later) if _is_filled(span) for glob in re.split(f"{_COMMA} ", span)
        ]
    if _CAPTION.fullmatch(line):
        return []
    pieces = [piece.strip() for piece in re.split(_COMMA, line)]
    if all((piece.isascii() and " " not in piece) or _NAME_WITH_SPACES.fullmatch(piece) for piece in pieces):
        return [piece if piece == "." else piece.rstrip(".") for piece in pieces]
    words = (word.rstrip(".") for word in re.split(rf"{_COMMA}|[\s()（）:：。]", line))
    return list(filter(_PATH_LIKE.search, words))
