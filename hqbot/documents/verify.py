"""The block of STATUS.md that holds the check results."""

import re

from hqbot.documents import blocks, outline
from hqbot.documents.inline import inert_line
from hqbot.locales import t

_START, _END = "<!-- hq:verify:start -->", "<!-- hq:verify:end -->"


def verify_block(text: str) -> str | None:
    pair = outline.read(text).pair
    return blocks.LINE_END.sub("\n", text[pair[0][1] : pair[1][0]]).strip() if pair else None


def set_verify_block(text: str, body: str) -> str:
    """Only text between a proper pair of markers is ever deleted."""
    found = outline.read(text)
    inside = f"\n{body.strip()}\n"
    block = _START + inside + _END
    if found.pair:
        start, end, new = found.pair[0][1], found.pair[1][0], inside
    elif found.markers:
        start, end, new = *found.markers[-1], block
    elif found.checks_headings:
        heading = min(found.checks_headings, key=lambda heading: heading.rank)
        line_end = blocks.LINE_END.search(text, heading.end)
        start = end = line_end.start() if line_end else len(text)
        new = "\n\n" + block
    else:
        return blocks.append(text, found.blocks, f"## {outline.CHECKS} {t('documents.checks_heading')}\n\n{block}")
    return text[:start] + blocks.with_line_ends_of(text, new) + text[end:]


def table_cell(text: str) -> str:
    return re.sub(r"[\\|]", r"\\\g<0>", inert_line(text))
