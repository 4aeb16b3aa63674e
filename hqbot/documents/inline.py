"""The little that hqbot needs to know about text inside a paragraph."""

import re
from collections import defaultdict, deque

from hqbot.documents.blocks import apply

WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"

_HIDDEN = "\x00"
_BACKTICKS = re.compile(r"`+")
_OPENER = re.compile(r"`+|<!--")
_WRAP_IN_CHINESE = re.compile(rf"(?<=[{WIDE}])\n(?=[{WIDE}])")
_BOLD = re.compile(r"(?<![A-Za-z0-9/*])(\*{2,3})(?![\s/*])(?:[^*]|\*(?!\*))++(?<![\s/])(\1)")
_SPACE_BY_CHINESE = re.compile(rf"(?<!—) (?=[{WIDE}])|(?<=[{WIDE}]) (?!—)")
_ESCAPE = re.compile(r"\\(?=[*_#+\[\]<>&~$.)-])")
_UNDERSCORED = re.compile(r"(?<![A-Za-z0-9_])(_{1,2}+)(?=\S)(?:[^_]|(?<=[A-Za-z0-9])_(?=[A-Za-z0-9]))++(\1)")


def mask(text: str) -> str:
    """A copy of the same length with code spans and HTML comments blotted out, for patterns to search."""
    if "`" not in text and "<!--" not in text:
        return text
    runs: dict[str, deque[int]] = defaultdict(deque)
    for run in _BACKTICKS.finditer(text):
        runs[run[0]].append(run.end())
    hidden, done, last_close = [], 0, text.rfind("-->")
    for opener in _OPENER.finditer(text):
        if opener.start() < done or text[opener.start() - 1 : opener.start()] == "\\":
            continue
        if opener[0] == "<!--":
            end = text.find("-->", opener.end()) + 3 if last_close >= opener.end() else 0
        else:
            closers = runs[opener[0]]
            while closers and closers[0] <= opener.end():
                closers.popleft()
            end = closers[0] if closers else 0
        if end:
            hidden.append((opener.start(), end, _HIDDEN * (end - opener.start())))
            done = end
    return apply(text, hidden)


def unwrap(text: str) -> str:
    """Join wrapped lines. Chinese takes no space where it was wrapped."""
    return _WRAP_IN_CHINESE.sub("", text).replace("\n", " ")


def without_bold(text: str) -> str:
    """Unlike CommonMark, this also sees bold that touches Chinese punctuation. Globs and powers are left alone."""
    if "**" not in text:
        return text
    return apply(text, [(*bold.span(group), "") for bold in _BOLD.finditer(mask(text)) for group in (1, 2)])


def unformatted(text: str) -> str:
    """The same before and after a formatter such as Prettier has wrapped the text and respelled its emphasis."""
    if "\\" in text:
        text = apply(text, [(*escape.span(), "") for escape in _ESCAPE.finditer(mask(text))])
    if text.count("_") > 1:
        pairs = _UNDERSCORED.finditer(mask(text))
        text = apply(text, [(*pair.span(side), "*" * len(pair[side])) for pair in pairs for side in (1, 2)])
    return _SPACE_BY_CHINESE.sub("", " ".join(text.split()))


def inert_line(text: str) -> str:
    """One line that neither opens nor closes an HTML comment."""
    return " ".join(text.replace("\x00", " ").split()).replace("<!--", "&lt;!--").replace("-->", "--&gt;")
