"""Which blocks of a section make up each item.

An item is a list item. But a question that is written as a paragraph, a sub-heading or a table row must reach the
owner too, and so must parts that were not indented under their title.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from hqbot.documents import inline, parts, tables
from hqbot.documents.blocks import Block

BOX = re.compile(r"\[[^\S\r\n]{0,2}([xXｘＸ✓✔√✅]?)\ufe0f?[^\S\r\n]{0,2}\](?!\()")

_NUMBER = r"\d{1,3}(?:[、．）]|[.)](?![\da-z]))|[(（]\d{1,3}[)）]"
# What people type for a bullet, though Markdown sees none.
_TYPED_BULLET = re.compile(rf"(?:{_NUMBER})\s*+(?=\S)|-?(?={BOX.pattern})|(?=\**+Q\d)")
_HEADING_MARKS = re.compile(rf"#++\s*+(?:(?:{_NUMBER})\s*+)?(?=\S)")
_QUESTION_MARK = re.compile(r"？|\?(?![\w=&.])", re.ASCII)
_QUESTION_COLUMN = re.compile(r"question|问题", re.IGNORECASE)
_SERIAL = re.compile(r"[*#Qq-]*+\d*+[.*]*+")
_USUAL_ITEM = re.compile(r"\[[ x]\] \**+(?![A-Z][.):．、）：])")  # spares a closer look
_OPTION = re.compile(r"[A-Z](?:[.):]\s|[．、）：])")


def listed(text: str, blocks: list[Block], signed: re.Pattern[str]) -> Iterator[list[Block]]:
    group: list[Block] = []
    for block in blocks:
        if group and _is_under(text, group[0].bullets[:1], block, signed):
            group.append(block)
        elif block.kind != "comment":
            yield group
            group = [block] if block.bullets else []
    yield group


def asked(text: str, blocks: list[Block], signed: re.Pattern[str]) -> Iterator[list[Block]]:
    """The questions, in whatever shape."""
    reader = _Reader(text, signed)
    section_rank = blocks[0].rank if blocks else 0
    group: list[Block] = []
    holder: tuple[int, ...] = ()  # the list item that the group has reached
    for whole in blocks:
        if whole.kind == "comment":
            continue
        if group and _is_under(text, holder, whole, signed):
            if len(group) == 1 and reader.is_only_a_topic(group[0], whole):
                group, holder = [whole], whole.bullets
            else:
                group.append(whole)
        elif rows := reader.rows(whole):
            yield from reader.if_asking(group)
            *done, group = rows
            yield from done
            holder = ()
        else:
            holder = whole.bullets[: len(holder) if whole.bullets[:1] == holder[:1] else 1]
            for block in reader.divided(whole):
                if group and reader.continues(group, block):
                    group.append(block)
                    continue
                yield from reader.if_asking(group)
                group = reader.begun(block, section_rank)
    yield from reader.if_asking(group)


def _is_under(text: str, holder: tuple[int, ...], block: Block, signed: re.Pattern[str]) -> bool:
    """A note typed under an item belongs to it, even without the indentation."""
    is_inside = holder and block.bullets[: len(holder)] == holder
    return bool(is_inside or signed.match(text, block.start, block.end))


class _Reader:
    def __init__(self, text: str, signed: re.Pattern[str]) -> None:
        self._text, self._signed = text, signed

    def begun(self, block: Block, section_rank: int) -> list[Block]:
        if block.kind == "heading":
            marks = _HEADING_MARKS.match(self._text, *block.spans[0])
            return [replace(block, spans=((marks.end(), block.end),))] if marks and block.rank > section_rank else []
        return [block] if block.bullets or block.kind == "paragraph" else []

    def if_asking(self, group: list[Block]) -> Iterator[list[Block]]:
        """Outside a list, other words are a topic or a remark."""
        if group and (group[0].bullets or self._asks(group[0]) or any(map(self._has_part, group[1:]))):
            yield group

    def is_only_a_topic(self, outer: Block, inner: Block) -> bool:
        """A bullet such as "Database", with boxed questions under it."""
        if not (len(inner.bullets) > len(outer.bullets) > 0 and self._is_boxed(inner)):
            return False
        return self._has_question(inner) and not self._is_part(inner) and not self._asks(outer)

    def continues(self, group: list[Block], block: Block) -> bool:
        if block.kind == "heading" or _USUAL_ITEM.match(self._text, block.start):
            return False
        first, words = group[0], self._words(block)
        if label := parts.LABEL.match(words):
            given = {parts.field(one["name"]) for other in group for one in parts.LABEL.finditer(self._words(other))}
            return not self._is_boxed(block) and parts.field(label["name"]) not in given
        if _OPTION.match(words):
            # Questions may be lettered too, and then the first of them begins its group.
            is_lettered = _OPTION.match(self._words(first))
            return not (is_lettered or self._has_question(block))
        if first.kind != "heading" or self._is_boxed(block):
            return False
        if not self._has_question(first):
            return not block.bullets and not self._has_question(block)
        return not (block.bullets and self._has_question(block))

    def divided(self, block: Block) -> Iterator[Block]:
        """A paragraph, cut before each line that was meant for a list item."""
        if block.kind != "paragraph" or block.bullets:
            yield block
            return
        typed = [_TYPED_BULLET.match(self._text, *span) for span in block.spans]
        starts = [index for index, bullet in enumerate(typed) if bullet or not index]
        for first, end in pairwise([*starts, len(typed)]):
            spans, line = block.spans[first:end], block.line + first
            if bullet := typed[first]:
                yield Block("paragraph", line, ((bullet.end(), spans[0][1]), *spans[1:]), (-line,))
            else:
                yield replace(block, spans=spans)

    def rows(self, block: Block) -> list[list[Block]]:
        """A group of cells for each row, if this is a table of questions."""
        if block.kind != "paragraph" or block.bullets or not (rule := tables.rule_in(block.lines(self._text))):
            return []
        spans = tables.cell_spans(self._text, block.spans[rule - 1])
        columns = [inline.without_bold(self._text[start:end]) for start, end in spans]
        titles = [index for index, name in enumerate(columns) if _QUESTION_COLUMN.search(name)]
        if not titles and sum(bool(parts.LABEL.match(f"{name}:")) for name in columns) < 2:
            return []
        rows = []
        for line, row in enumerate(block.spans[rule + 1 :], block.line + rule + 1):
            spans = tables.cell_spans(self._text, row)
            worded = (index for index, span in enumerate(spans) if not _SERIAL.fullmatch(self._text, *span))
            title = next((index for index in worded if not titles or index in titles), None)
            if title is not None:
                cells = [
                    Block("cell", line, (span,), (-line,), caption=f"{name}: " if name else "")
                    for index, (span, name) in enumerate(zip(spans, columns + [""] * len(spans), strict=False))
                    if index != title and span[0] < span[1] and (index or not _SERIAL.fullmatch(self._text, *span))
                ]
                rows.append([Block("cell", line, (spans[title],), (-line,)), *cells])
        return rows

    def _words(self, block: Block) -> str:
        """Without the owner's marks, so that an answer never changes what an item is."""
        if block.kind == "fence":
            return ""
        words = inline.mask("\n".join(block.lines(self._text)))
        box, note = BOX.match(words), self._signed.search(words)
        return inline.without_bold(words[box.end() if box else 0 : note.start() if note else None].strip())

    def _is_boxed(self, block: Block) -> bool:
        return bool(BOX.match(self._text, *block.spans[0]))

    def _is_part(self, block: Block) -> bool:
        return bool(parts.LABEL.match(words := self._words(block)) or _OPTION.match(words))

    def _has_part(self, block: Block) -> bool:
        return self._is_part(block) or bool(parts.LABEL.search(self._words(block)))

    def _has_question(self, block: Block) -> bool:
        return bool(_QUESTION_MARK.search(words := self._words(block)) or parts.LABEL.search(words, 1))

    def _asks(self, block: Block) -> bool:
        return self._is_boxed(block) or self._has_question(block)
