"""The owner's comments, ` → NAME: text`: finding them in a paragraph, and writing any text as one.

A comment is written as it is, except that a line break becomes ↵ and a character that would be taken for structure
becomes its numeric entity.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from hqbot.documents import inline, outline, parts
from hqbot.documents.blocks import LINE_END, Span, before_spaces

_HQ_OWNER = "Henry"
_LINE_BREAKERS = "\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029\ufeff"
_ENTITIES = {character: f"&#{ord(character)};" for character in "&<>`↵:：.…|\\" + outline.EMOJI + _LINE_BREAKERS}
_CHARACTERS = {entity: character for character, entity in _ENTITIES.items()}
_ENTITY = re.compile("|".join(_CHARACTERS))
_STRUCTURAL = re.compile(rf"&(?=#\d+;)|<(?=!--)|(?<=--)>|[↵{_LINE_BREAKERS}]")
_PLACEHOLDERS = ("…", "……", "...")


@dataclass(frozen=True)
class Note:
    comment: str  # empty where a signature only marks the place for one
    span: Span  # with the white space before it
    alone: Span | None = None  # the lines that it shares with nothing but other notes


def clean_comment(text: str) -> str:
    return re.sub("[\x00\ud800-\udfff]", "\ufffd", LINE_END.sub("\n", text)).strip()


def signature(owners: Collection[str]) -> re.Pattern[str]:
    names = sorted({r"\s+".join(map(re.escape, name.split())) for name in (*owners, _HQ_OWNER) if name.strip()})
    name = f"(?:{'|'.join(names)})"
    arrow = r"(?:→\ufe0f?|--?>)\s*+"
    bold = rf"(?:\*\*{arrow}|{arrow}\*\*){name}(?:\*\*[:：]|[:：]\*\*)"
    return re.compile(rf"{bold}|{arrow}{name}\s*+[:：]", re.IGNORECASE)


def find(paragraph: str, signed: re.Pattern[str]) -> Iterator[Note]:
    """The notes of a paragraph whose lines are stripped and joined by LF."""
    masked = inline.mask(paragraph)
    for found, following in pairwise([*signed.finditer(masked), None]):
        assert found
        end = following.start() if following else len(paragraph)
        line_end = masked.find("\n", found.end(), end)
        if line_end >= 0 and parts.LABEL.search(masked, line_end, end):
            end = line_end  # written after one line of a wrapped item, as hq does: the item goes on below
        end = before_spaces(paragraph, end)
        written = inline.unwrap(paragraph[found.end() : end].strip())
        comment = "" if written in _PLACEHOLDERS else _decode(written)
        yield Note(comment, (before_spaces(paragraph, found.start()), end))


def write(comment: str, owner: str, owners: Collection[str], *, reserved: str) -> str:
    """The text to put after an item."""
    text = _STRUCTURAL.sub(lambda found: _ENTITIES[found[0]], comment).replace("\n", " ↵ ")
    for pattern in (signature([*owners, owner]), parts.LABEL):
        text = pattern.sub(lambda found: _escape(found[0], ":："), text)
    text = _escape(text, reserved + "`" * ("`" in inline.mask(text)))
    if text in _PLACEHOLDERS:
        text = _escape(text, ".…")
    return f" → {' '.join(owner.split()) or _HQ_OWNER}: {text}"


def _escape(text: str, characters: str) -> str:
    return text.translate({ord(character): _ENTITIES[character] for character in characters})


def _decode(written: str) -> str:
    return clean_comment(_ENTITY.sub(lambda entity: _CHARACTERS[entity[0]], re.sub(" ?↵ ?", "\n", written)))
