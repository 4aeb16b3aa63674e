"""Entities: those a bot passes, checked strictly, and those Telegram finds by itself."""

from __future__ import annotations

import itertools
import re

from tests.rigs.telegram.wire import bad

_AUTO = (
    ("url", re.compile(r"https?://[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/[^\s<>\"]*)?(?<![.,:;!?)])")),
    ("url", re.compile(r"(?<![\w@/.-])(?:[A-Za-z0-9-]+\.)+(?:com|org|net|io|dev|md|py|sh|rs)\b")),
    ("bot_command", re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>@])")),
    ("mention", re.compile(r"(?<!\w)@[A-Za-z0-9_]{4,32}(?!\w)")),
    ("hashtag", re.compile(r"(?<![\w#])#(?=\w*[^\W\d_])\w+")),
    ("cashtag", re.compile(r"(?<![\w$])\$[A-Z]{1,8}(?![\w$])")),
)


_STYLES = {"bold", "italic", "underline", "strikethrough", "spoiler"}
_QUOTES = {"blockquote", "expandable_blockquote"}
_EXCLUSIVE = {"code", "pre", "text_link"}
DETECTED = {kind for kind, _ in _AUTO}


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def kept_link(url: str) -> str | None:
    """The link as Telegram would keep it, or None where it is not a link to Telegram."""
    if re.match(r"(?i)(tg|ton|tonsite):", url):
        return url
    match = re.fullmatch(r"(?is)(https?://)?(?:[^/@]*@)?([\w.-]+|\[[0-9a-f:]+\])(:\d+)?([/?#].*)?", url)
    if not match or not ("." in match[2] or match[2].startswith("[")):
        return None
    return url if match[1] else "http://" + url


def span(entity: dict) -> tuple[int, int]:
    return entity["offset"], entity["offset"] + entity["length"]


def autolink(text: str, entities: list[dict]) -> list[dict]:
    taken = [span(e) for e in entities if e["type"] in _EXCLUSIVE]
    found = list(entities)
    for kind, pattern in _AUTO:
        for match in pattern.finditer(text):
            entity = {"type": kind, "offset": utf16_length(text[: match.start()]), "length": utf16_length(match[0])}
            low, high = span(entity)
            if not any(low < b and a < high for a, b in taken):
                taken.append((low, high))
                found.append(entity)
    return sorted(found, key=lambda e: (e["offset"], -e["length"]))


def check_entities(text: str, entities: list) -> None:
    """Refuse also what Telegram would quietly drop or mend, so that a test sees it."""
    boundaries = set(itertools.accumulate(map(utf16_length, text), initial=0))
    for entity in entities:
        if not isinstance(entity, dict) or any(type(entity.get(key)) is not int for key in ("offset", "length")):
            raise bad("can't parse MessageEntity: offset and length must be Numbers")
        if entity.get("type") not in _STYLES | _QUOTES | _EXCLUSIVE | DETECTED:
            raise bad("can't parse MessageEntity: Unsupported type specified")
        if entity["length"] <= 0 or not boundaries.issuperset(span(entity)):
            raise bad(f"entity {span(entity)} is empty, outside the text or in the middle of a UTF-16 symbol")
        url = entity.get("url", "")
        if entity["type"] == "text_link" and (not kept_link(url) or re.search(r"\s", url)):
            raise bad(f"entity URL '{url}' is invalid: Wrong HTTP URL")
    for kinds in (_EXCLUSIVE | DETECTED, _QUOTES):
        spans = sorted(span(entity) for entity in entities if entity["type"] in kinds)
        if any(later[0] < earlier[1] for earlier, later in itertools.pairwise(spans)):
            raise bad("entities that cannot contain each other overlap")
