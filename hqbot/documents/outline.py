"""Where things are in STATUS.md: the front matter, the sections and the verify markers."""

import re
from dataclasses import dataclass
from functools import lru_cache

from hqbot.documents.blocks import LINE_END, Block, Span
from hqbot.documents.markdown import scan

QUESTIONS, BLOCKERS, NEXT, CHECKS = "❓", "⛔", "▶", "✅"
EMOJI = "❓⛔▶✅🟡"

_EMOJI = re.compile(f"[{EMOJI}]")
_FRONT = re.compile(r"[\s\ufeff]*+---[^\S\r\n]*+([\r\n].*?)(?<=[\r\n])(?:---+|\.\.\.)[^\S\r\n]*+(?![^\r\n])", re.DOTALL)
_SECTION_HEADING = re.compile(rf"[\r\n]##[^\r\n]*{_EMOJI.pattern}")
_FIELD = re.compile(r"\s*+([^#:：][^:：]*+)[:：](.*)")
_MARKER = re.compile(r"<!--\s*+hq:verify:(start|end)\s*+-->", re.IGNORECASE)


@dataclass(frozen=True)
class Outline:
    front: dict[str, str]
    blocks: list[Block]
    sections: list[tuple[str, Block]]  # each block outside the verify block, with its section's emoji
    markers: list[Span]
    pair: tuple[Span, Span] | None  # the two markers that enclose the verify block
    checks_headings: list[Block]


@lru_cache(maxsize=4)  # one save is read for its items, its fingerprint and its verify block
def read(text: str) -> Outline:
    front = _FRONT.match(text)
    if front and _SECTION_HEADING.search(front[1]):  # two horizontal rules with the document between them
        front = None
    blocks = scan(text, front.end() if front else 0)
    markers, pair = _markers(text, blocks)
    outside = [block for block in blocks if not (pair and pair[0][1] <= block.start < pair[1][0])]
    checks = [block for block in outside if block.rank > 1 and _emoji(text, block) == CHECKS]
    return Outline(_fields(front[1]) if front else {}, blocks, _sections(text, outside), markers, pair, checks)


def _fields(front: str) -> dict[str, str]:
    fields = filter(None, map(_FIELD.match, LINE_END.split(front)))
    return {field[1].strip().lower(): re.split(r"\s#", field[2])[0].strip().strip("\"'“”‘’") for field in fields}


def _emoji(text: str, block: Block) -> str:
    found = _EMOJI.search(text, block.start, block.end) if block.kind == "heading" else None
    return found[0] if found else ""


def _sections(text: str, blocks: list[Block]) -> list[tuple[str, Block]]:
    sections, above = [], [(0, "")]
    for block in blocks:
        if block.kind == "heading":
            above = [(rank, emoji) for rank, emoji in above if rank < block.rank]
            rank, inherited = above[-1]
            # An emoji in the document's title says nothing about the sections under it.
            above.append((block.rank, _emoji(text, block) or ("" if (rank, block.rank) == (1, 2) else inherited)))
        sections.append((above[-1][1], block))
    return sections


def _markers(text: str, blocks: list[Block]) -> tuple[list[Span], tuple[Span, Span] | None]:
    markers, pair, opened = [], None, None
    for block in blocks:
        if _emoji(text, block):  # a section between two markers means that one of them has strayed
            opened = None
        for start, end in block.spans if block.kind == "comment" else ():
            for marker in _MARKER.finditer(text, start, end) if _MARKER.match(text, start) else ():
                markers.append(marker.span())
                if marker[1].lower() == "start":
                    opened = marker.span()
                elif opened and not pair:
                    pair = (opened, marker.span())
    return markers, pair
