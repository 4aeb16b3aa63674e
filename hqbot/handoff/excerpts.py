"""Agents' words, cut down to what a card or a letter has room for."""

import re
from collections.abc import Iterable

from hqbot.documents import sections
from hqbot.documents.message import shortened
from hqbot.locales import t

_MOST_LISTED = 30
_QUOTED_CHARACTERS = 120
_TITLE_WITHIN = 5000
_FRONT_MATTER = re.compile(r"\A---\r?\n(?:[\w-]+:.*\n|[ -] .*\n)+---")
_CAPTION = re.compile(r"^(?:question(?: for the owner)?|问题)(?:$|[:：] ?)", re.IGNORECASE)


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def capped(items: list[str]) -> list[str]:
    more = len(items) - _MOST_LISTED
    return [*items[:_MOST_LISTED], t("handoff.and_more", n=more)] if more > 0 else items


def title_of(text: str) -> str:
    """The first line that says more than “Question”."""
    start = _FRONT_MATTER.sub("", text[:_TITLE_WITHIN].removeprefix("\ufeff"))
    lines = (_CAPTION.sub("", line.strip("#*- ")) for line in sections.own_lines(start))
    return quoted(next(filter(None, lines), ""))


def quoted(text: str) -> str:
    return shortened(text, _QUOTED_CHARACTERS)
