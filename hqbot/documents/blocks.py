"""A Markdown file as a flat list of blocks that know their place in the original text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Span = tuple[int, int]
Edit = tuple[int, int, str]
Kind = Literal["heading", "paragraph", "quote", "fence", "comment", "cell"]

LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    line: int
    spans: tuple[Span, ...]  # one a line, without the indentation, bullet or quote mark
    bullets: tuple[int, ...]  # a serial number for each list item that holds it, outermost first
    rank: int = 0  # of a heading: 2 for ##
    closed: bool = True
    caption: str = ""  # of a cell: its column's heading, as a label

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    def lines(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self.spans]


def apply(text: str, edits: Iterable[Edit]) -> str:
    """Replace each span. Where spans overlap, what they share is removed once."""
    pieces, done = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[done:start], replacement]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def line_start(text: str, position: int) -> int:
    while position and text[position - 1] not in "\r\n\ufeff":
        position -= 1
    return position


def before_spaces(text: str, position: int) -> int:
    while position and text[position - 1].isspace():
        position -= 1
    return position


def with_line_ends_of(text: str, addition: str) -> str:
    first = LINE_END.search(text)
    return LINE_END.sub(first[0] if first else "\n", addition)


def append(text: str, blocks: list[Block], addition: str) -> str:
    """Add lines at the end, or before a fence or comment that was left open and would swallow them."""
    cut = len(text)
    if blocks and not blocks[-1].closed and (blocks[-1].kind == "comment" or not blocks[-1].bullets):
        holder = blocks[-1].bullets[:1]
        first = next(block for block in blocks if block.bullets[:1] == holder) if holder else blocks[-1]
        cut = line_start(text, first.start)
    head, tail = text[:cut], text[cut:]
    line_ends = len(LINE_END.findall(head, before_spaces(head, cut)))
    gap = "\n" * max(2 - line_ends, 0 if head.endswith(("\r", "\n")) else 1) if head.strip("\ufeff") else ""
    return head + with_line_ends_of(text, gap + addition + ("\n\n" if tail else "\n")) + tail
