"""Markdown tables, which the block parser leaves as paragraphs."""

import re
from collections.abc import Sequence
from itertools import pairwise

from hqbot.documents.blocks import Span
from hqbot.documents.inline import mask

_RULE = re.compile(r"(?=.*\|)[|:\s]*+-[-|:\s]*+")
_BORDER = re.compile(r"(?<!\\)\|")
_CELL = re.compile(r"(?:\\\||[^|])++|(?<=\|)(?=\|)")
_SERIAL_COLUMNS = ("#", "no", "no.", "id", "序号", "编号")


def rule_in(lines: Sequence[str]) -> int:
    """The index of the dashes under the column headings; 0 if these lines hold no table."""
    return next((index for index, line in enumerate(lines) if index and _RULE.fullmatch(line)), 0)


def cells(heading: str, row: str) -> list[tuple[str, str]]:
    """Each cell with its column's heading, but not the row's serial number."""
    columns, values = _split(heading), _split(row)
    columns += [""] * (len(values) - len(columns))
    return [
        (column, value)
        for column, value in zip(columns, values, strict=False)
        if not (column.lower() in _SERIAL_COLUMNS and value.isdigit())
    ]


def cell_spans(text: str, row: Span) -> list[Span]:
    """Where each cell's words are. A row that is written into cannot trust backticks to hide a border."""
    spans = []
    for cell in _CELL.finditer(text, *row):
        start = cell.end() - len(cell[0].lstrip())
        spans.append((start, start + len(cell[0].strip())))
    return spans


def _split(line: str) -> list[str]:
    line = line.removeprefix("|").removesuffix("|")
    borders = [-1, *(border.start() for border in _BORDER.finditer(mask(line))), len(line)]
    return [line[left + 1 : right].strip().replace("\\|", "|") for left, right in pairwise(borders)]
