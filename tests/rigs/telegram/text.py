"""A message's text or caption, limited and tidied as Telegram does."""

from __future__ import annotations

import re

from tests.rigs.telegram.entities import DETECTED, autolink, check_entities, span
from tests.rigs.telegram.wire import bad, json_param

TEXT_LIMIT, CAPTION_LIMIT, RAW_TEXT_BYTES, ENTITY_LIMIT = 4096, 1024, 32768, 100
ENTITY_BYTES = 9500  # approximate; the real figure is not published


def read_text(params: dict, key: str, too_long: str, warnings: list[str]) -> dict:
    raw = params.get(key, "")
    if key == "text" and not raw:
        raise bad("message text is empty")
    if len(raw.encode()) > RAW_TEXT_BYTES:
        raise bad("text is too long")
    if params.get("parse_mode"):
        raise bad("the fake takes explicit entities only, and no parse_mode")
    entities = json_param(params, "entities" if key == "text" else "caption_entities", "entities", list)
    check_entities(raw, entities)
    text, entities = _tidy(raw, entities)
    if key == "text" and not text.strip(" \n\xa0\u200b\u200c\u200d\u2800\ufeff"):
        raise bad("text must be non-empty")
    if len(text) > (TEXT_LIMIT if key == "text" else CAPTION_LIMIT):  # code points
        raise bad(too_long)
    if sum(12 + len(e.get("url", "").encode()) for e in entities[:ENTITY_LIMIT]) > ENTITY_BYTES:
        raise bad("ENTITIES_TOO_LONG")
    if len(entities) > ENTITY_LIMIT:
        warnings.append(f"{len(entities)} entities; only {ENTITY_LIMIT} are shown: {text[:40]!r}")
    kept = [e for e in entities[:ENTITY_LIMIT] if e["type"] not in DETECTED]  # Telegram finds those afresh
    return {"text": text, "raw": raw, "entities": autolink(text, kept)}


def _tidy(text: str, entities: list[dict]) -> tuple[str, list[dict]]:
    """Control characters become spaces, CR goes, the ends are trimmed; entities follow."""
    text = re.sub(r"[\x00-\x09\x0b\x0c\x0e-\x1f]", " ", text)
    last = len(text.rstrip(" \r\n"))
    first = min([len(text) - len(text.lstrip(" \r\n"))] + [e["offset"] for e in entities])
    kept, moved = [], [0]  # moved[old UTF-16 offset] = new offset
    for index, char in enumerate(text):
        keep = first <= index < last and char != "\r" and not "\u2028" <= char <= "\u202e"
        if keep:
            kept.append(char)
        for _ in range(1 + (char > "\uffff")):
            moved.append(moved[-1] + keep)
    result = []
    for entity in entities:
        low, high = (moved[min(x, len(moved) - 1)] for x in span(entity))
        if high > low:
            result.append({**entity, "offset": low, "length": high - low})
    return "".join(kept), result
