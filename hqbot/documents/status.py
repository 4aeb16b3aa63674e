"""STATUS.md: what the agent reports, and where the owner answers."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from hqbot.documents import inline, items, outline
from hqbot.documents.blocks import apply
from hqbot.documents.items import Item, Marks
from hqbot.documents.marks import set_marks
from hqbot.documents.notes import clean_comment
from hqbot.documents.options import Option
from hqbot.documents.verify import set_verify_block, table_cell, verify_block

__all__ = [
    "BLANK_FINGERPRINT",
    "Item",
    "Marks",
    "Option",
    "Status",
    "clean_comment",
    "fingerprint",
    "parse",
    "set_marks",
    "set_verify_block",
    "table_cell",
    "verify_block",
]

BLANK_FINGERPRINT = hashlib.sha256().hexdigest()
_UPDATED = re.compile(
    r"(?<![^\r\n\ufeff])(?:[^\S\r\n]*+updated[^\S\r\n]*+[:：][^\r\n]*"
    # The same stamp as models write it in the text, when a date is all that the line holds.
    r"|[-*_>( \t]*+(?:(?:last[ _-])?updated?(?:[ _](?:at|on))?|(?:最后|最近|上次)?更新(?:时间|日期|于)?)[*_:： \t]*+"
    r"\d{4}[-+/.:*_()\d年月日TZ \t]*+(?:UTC|GMT|CST)?[*_.) \t]*+(?![^\r\n]))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Status:
    front: dict[str, str]
    state: str
    summary: str
    questions: tuple[Item, ...]
    blockers: tuple[Item, ...]
    next: tuple[Item, ...]


def parse(text: str, owners: Collection[str]) -> Status:
    """`owners` are the owner's present and earlier names."""
    return _parse(text, frozenset(owners))


@lru_cache(maxsize=4)  # an answer is written into the text that was read last
def _parse(text: str, owners: frozenset[str]) -> Status:
    found = outline.read(text)
    quote = next((block for _, block in found.sections if block.kind == "quote" and not block.bullets), None)
    return Status(
        front=found.front,
        state=found.front.get("state", "").lower() or "active",
        summary=inline.unwrap(inline.without_bold("\n".join(quote.lines(text)))) if quote else "",
        questions=_items(text, found, outline.QUESTIONS, owners),
        blockers=_items(text, found, outline.BLOCKERS, owners),
        next=_items(text, found, outline.NEXT, owners),
    )


def fingerprint(text: str, owners: Collection[str]) -> str:
    """Changes with a real status update only: not with the date, the check results, an answer or white space."""
    found, parsed = outline.read(text), parse(text, owners)
    ignored = [*found.markers, *(line.span() for line in _UPDATED.finditer(text))]
    ignored += [(heading.start, heading.end) for heading in found.checks_headings]
    if found.pair:
        ignored.append((found.pair[0][0], found.pair[1][1]))
    for item in parsed.questions + parsed.blockers:
        ignored += [item.place.box, *(note.alone or note.span for note in item.place.notes)]
    words = apply(text, [(start, end, "") for start, end in ignored]).replace("\ufeff", "").split()
    return hashlib.sha256("".join(words).encode(errors="replace")).hexdigest()


def _items(text: str, found: outline.Outline, emoji: str, owners: Collection[str]) -> tuple[Item, ...]:
    blocks = [block for section, block in found.sections if section == emoji]
    return items.read(text, blocks, owners, are_questions=emoji == outline.QUESTIONS)
