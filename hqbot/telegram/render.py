"""Draws a message as Telegram texts with explicit entities, so that nobody's words are read as markup."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from telegram import ForceReply, InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity
from telegram.constants import InlineKeyboardMarkupLimit, MessageLimit

from hqbot.documents.message import Message
from hqbot.telegram.layout import Run, runs, showable
from hqbot.telegram.links import linkable_words

# Telegram publishes no figure; about 9500 bytes are reported to pass.
ENTITY_BYTES = 9000
BYTES_PER_ENTITY = 24
LABEL_CHARACTERS = 60
PLACEHOLDER_CHARACTERS = 64
ELLIPSIS = "…"

_COMMAND = re.compile(r"/[a-z0-9_]{1,64}")
_VISIBLE = re.compile(r"[^\s\u200b-\u200f\u2800\ufeff]")
_ENTITY_TYPES = {
    "code": [MessageEntity.PRE],
    "output": [MessageEntity.EXPANDABLE_BLOCKQUOTE, MessageEntity.CODE],
    "span": [MessageEntity.CODE],
    "link": [MessageEntity.TEXT_LINK],
}


@dataclass(frozen=True)
class Part:
    text: str
    entities: tuple[MessageEntity, ...]


def parts(message: Message) -> list[Part]:
    """The texts to send, in order. There is always one, so that buttons have something to hang on."""
    all_runs = list(runs(message.blocks))
    text = "".join(run.text for run in all_runs)
    starts = list(accumulate((len(run.text) for run in all_runs), initial=0))

    def entities_between(start: int, end: int) -> Iterator[MessageEntity]:
        for index in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1)):
            low, high = max(start, starts[index]), min(end, starts[index + 1])
            yield from _entities(replace(all_runs[index], text=text[low:high]), low - start)

    found, start = [], 0
    while start < len(text):
        if text[start] == "\n":
            start += 1
            continue
        limit: int | None = MessageLimit.MAX_TEXT_LENGTH
        # Entities are found after each cut, because half a word can be a link where the whole was none.
        while limit is not None:
            end = _cut(text, start, start + limit)
            shown = text[start:end].rstrip(" \n")
            entities, limit = _fitting(entities_between(start, start + len(shown)))
        if _VISIBLE.search(shown):
            found.append(Part(shown, tuple(MessageEntity.adjust_message_entities_to_utf_16(shown, entities))))
        start = end
    return found or [Part(ELLIPSIS, ())]


def keyboard(message: Message) -> InlineKeyboardMarkup | ForceReply | None:
    """Telegram takes one or the other: buttons come first. A long row wraps; buttons past the limit are left out."""
    rows = []
    width, room = int(InlineKeyboardMarkupLimit.BUTTONS_PER_ROW), int(InlineKeyboardMarkupLimit.TOTAL_BUTTON_NUMBER)
    for row in message.buttons:
        buttons = [InlineKeyboardButton(_label(b.label, LABEL_CHARACTERS), callback_data=b.action) for b in row[:room]]
        rows += [buttons[index : index + width] for index in range(0, len(buttons), width)]
        room -= len(buttons)
    if rows:
        return InlineKeyboardMarkup(rows)
    if message.reply_hint:
        return ForceReply(input_field_placeholder=_label(message.reply_hint, PLACEHOLDER_CHARACTERS))
    return None


def _label(text: str, most: int) -> str:
    line = " ".join(showable(text).split())
    if not _VISIBLE.search(line):
        return ELLIPSIS
    return line if len(line) <= most else line[: most - 1] + ELLIPSIS


def _cut(text: str, start: int, limit: int) -> int:
    """The last end of a line, or else of a word or clause, that leaves the part at least half full."""
    if limit >= len(text):
        return len(text)
    for separators in ("\n", " ", "。！？；，"):
        if (at := max(text.rfind(separator, (start + limit) // 2, limit) for separator in separators)) >= 0:
            return at + 1
    return limit


def _fitting(entities: Iterator[MessageEntity]) -> tuple[list[MessageEntity], int | None]:
    """The entities that one message can hold, and the offset of the first that it cannot."""
    kept: list[MessageEntity] = []
    size = 0
    for entity in entities:
        size += BYTES_PER_ENTITY + len((entity.url or "").encode())
        if len(kept) == MessageLimit.MESSAGE_ENTITIES or size > ENTITY_BYTES:
            return kept, entity.offset
        kept.append(entity)
    return kept, None


def _entities(run: Run, offset: int) -> Iterator[MessageEntity]:
    for kind, start, end in _marks(run):
        if run.text[start:end].strip():
            yield MessageEntity(kind, offset + start, end - start, url=run.url or None)


def _marks(run: Run) -> Iterator[tuple[str, int, int]]:
    if run.look in _ENTITY_TYPES:
        yield from ((kind, 0, len(run.text)) for kind in _ENTITY_TYPES[run.look])
        return
    done = 0
    for start, end in linkable_words(run.text):
        if run.look == "heading":  # bold may not contain code, so it goes around
            yield MessageEntity.BOLD, done, start
        tappable = run.look == "commands" and _COMMAND.fullmatch(run.text, start, end)
        yield MessageEntity.BOT_COMMAND if tappable else MessageEntity.CODE, start, end
        done = end
    if run.look == "heading":
        yield MessageEntity.BOLD, done, len(run.text)
