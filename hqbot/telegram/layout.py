"""Lays a message's blocks out as one redacted text, in runs that each have one look."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from hqbot.documents.message import Block
from hqbot.redact import redact
from hqbot.telegram.links import URL, may_label, opens

_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")
_INLINE = re.compile(
    r"(?<!`)(?P<ticks>`{1,3}+)(?!`)(?P<code>[^\n]{1,4000}?)(?<!`)(?P=ticks)(?!`)"
    r"|\[(?P<label>[^\[\]\n]{1,300}+)\]\((?P<target>https?://(?:[^\s()]|\([^\s()]*+\))++)\)"
    rf"|(?P<url>{URL})"
)
# Telegram drops or blanks these, which would shift entities and hide part of a command.
_STAND_INS = {
    **{code: chr(0x2400 + code) for code in range(0x20) if chr(code) != "\n"},
    **dict.fromkeys([*range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], "\ufffd"),
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
    **str.maketrans({"\t": "    ", "\u2028": "\n", "\u2029": "\n"}),
}


@dataclass(frozen=True)
class Run:
    text: str
    look: Literal["heading", "text", "commands", "code", "output", "span", "link"]
    url: str = ""


def showable(text: str) -> str:
    """Redacted, with a visible stand-in for each character that Telegram cannot carry."""
    return redact(text.replace("\r\n", "\n").translate(_STAND_INS))


def runs(blocks: list[Block]) -> Iterator[Run]:
    for block in blocks:
        text = showable(_COLOUR.sub("", block.text) if block.style == "output" else block.text)
        if block.style in ("code", "output"):
            yield Run(text.rstrip("\n"), block.style)
        else:
            yield from _prose(Block(text, block.style))
        yield Run("\n", "text")


def _prose(block: Block) -> Iterator[Run]:
    done = position = 0
    while found := _INLINE.search(block.text, position):
        if run := _inline(found):
            yield Run(block.text[done : found.start()], block.style)
            yield run
            done = position = found.end()
        else:
            position = found.start("target")
    yield Run(block.text[done:], block.style)


def _inline(found: re.Match[str]) -> Run | None:
    """None for a labelled link that has to stay as it was written, with its address in sight."""
    if found["code"]:
        return Run(found["code"], "span")
    if url := found["url"]:
        return Run(url, "link", url) if opens(url) else Run(url, "span")
    label, url = found["label"].replace("`", ""), found["target"]
    return Run(label, "link", url) if opens(url) and may_label(label, url) else None
