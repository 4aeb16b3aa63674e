"""One list item of STATUS.md: its words, the owner's marks on it, and where those marks are."""

import re
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate

from hqbot.documents import closing, grouping, inline, notes, outline, parts
from hqbot.documents.blocks import Block, Span, apply, before_spaces, line_start
from hqbot.documents.options import Option

_NO_ITEMS = re.compile(
    r"[-–—]*|empty|not blocked"
    r"|(?:currently )?(?:none|nothing|no (?:open |known |pending |new )?(?:questions|blockers))(?: is)?"
    r"(?: open| pending| blocked| blocking| waiting(?: (?:on|for) \w+)?)?"
    r"(?: yet| right now| for now| so far| currently| at the moment| at this time)?"
    r"|(?:目前|当前|暂时)?(?:暂?无|没有)(?:问题|阻塞项?|(?:待|需要)\w{1,8}(?:问题|事项))?"
    r"|(?:none|n/a|暂?无)(?:(?:\s?[—–。]|\s-\s|\.\s)[^?？\n]*|\s?[(（][^?？\n)）]*)?"
)
# Outside a list, a comment stands where these would end the cell, or begin another section.
_RESERVED = {"cell": "|\\", "heading": outline.EMOJI}


@dataclass(frozen=True)
class Place:
    """Offsets in the text that an item was parsed from."""

    box: Span  # empty where there is none
    end: int  # of the first paragraph
    notes: tuple[notes.Note, ...]
    owners: tuple[str, ...]
    reserved: str  # characters that a comment here must not hold as they are


@dataclass(frozen=True)
class Marks:
    ticked: bool
    comments: tuple[str, ...]


@dataclass(frozen=True)
class Item:
    title: str
    text: str  # its identity: all its words, whatever the wrapping, without the owner's marks
    details: tuple[str, ...]
    check: str
    expect: str
    suggest: str
    options: tuple[Option, ...]
    boxed: bool
    ticked: bool
    comments: tuple[str, ...]
    line: int
    place: Place

    @property
    def marks(self) -> Marks:
        return Marks(self.ticked, self.comments)


def read(text: str, blocks: list[Block], owners: Collection[str], *, are_questions: bool) -> tuple[Item, ...]:
    """The items in the blocks of one section."""
    signed, names = notes.signature(owners), tuple(sorted(owners))
    groups = (grouping.asked if are_questions else grouping.listed)(text, blocks, signed)
    return tuple(filter(None, (_item(text, group, signed, names) for group in groups)))


def _item(text: str, blocks: list[Block], signed: re.Pattern[str], owners: tuple[str, ...]) -> Item | None:
    prose = (block for block in blocks if block.kind not in ("fence", "comment"))
    first = next((block for block in prose if not signed.match(text, block.start, block.end)), None)
    if first is None:
        return None
    box = grouping.BOX.match(text, *first.spans[0])
    pieces, found, stray_backtick = list[parts.Piece](), list[notes.Note](), False
    for block in blocks:
        if block.kind == "fence":
            pieces.append(parts.Piece("\n".join(block.lines(text)), block.bullets, code=True))
        elif block.kind != "comment":
            paragraph = "\n".join(block.lines(text))
            words, own = _without_notes(text, block, paragraph, signed)
            stray_backtick |= "`" in inline.mask(paragraph)
            found += own
            if block is first:
                pieces.insert(0, parts.Piece(words[len(box[0]) if box else 0 :].strip(), block.bullets))
            elif words:
                pieces.append(parts.Piece(block.caption + words, block.bullets))
    pieces = [piece for piece in pieces if piece.text]
    identity = "\n".join(map(_normalised, pieces))
    if _NO_ITEMS.fullmatch(identity.replace("*", "").strip("_()（）.。 ").lower()) and not parts.LABEL.search(identity):
        return None
    sorted_words = parts.read(pieces)
    if closing.is_struck_through(sorted_words.title):
        return None
    reserved = _RESERVED.get(first.kind, "") + "`" * stray_backtick  # a comment's backtick could pair with a stray one
    place = Place(box.span() if box else (first.start, first.start), first.end, tuple(found), owners, reserved)
    return Item(
        **vars(sorted_words),
        text=identity,
        boxed=bool(box),
        ticked=bool(box and box[1]),
        comments=tuple(note.comment for note in found if note.comment),
        line=blocks[0].line,
        place=place,
    )


def _without_notes(text: str, block: Block, paragraph: str, signed: re.Pattern[str]) -> tuple[str, list[notes.Note]]:
    """The paragraph's own words, and its notes with their offsets in `text`."""
    found = list(notes.find(paragraph, signed))
    if not found:
        return paragraph, []
    starts = [0, *accumulate(end - start + 1 for start, end in block.spans)]

    def in_text(offset: int) -> int:
        index = bisect_right(starts, offset) - 1
        return block.spans[index][0] + offset - starts[index]

    words = apply(paragraph, [(*note.span, "") for note in found]).strip()
    alone = None if words else (before_spaces(text, line_start(text, block.start)), block.end)
    return words, [notes.Note(note.comment, (in_text(note.span[0]), in_text(note.span[1])), alone) for note in found]


def _normalised(piece: parts.Piece) -> str:
    return piece.text if piece.code else inline.unformatted(piece.text)
