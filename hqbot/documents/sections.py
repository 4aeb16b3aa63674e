"""A document of named parts, each a list of entries, however it is laid out: headings or labels, lists or tables."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby

from hqbot.documents import blocks, markdown, tables
from hqbot.documents.inline import unwrap, without_bold

Labels = Mapping[str, re.Pattern[str]]

_WRAPPER = re.compile(r"^(`{3,}+|~{3,}+)(?:markdown|md)[^\S\r\n]*+(?=[\r\n])", re.MULTILINE)
_NUMBERING = re.compile(r"[\W_]*+(?:(?:part )?\d++[.)、:：]?|[一二三四五六]\W|第.部分)?[\W_]*+", re.IGNORECASE)
_LABEL_END = re.compile(r"[\s_*#]*+(?:[(（][^()（）]{0,80}[)）])?[\s_*#]*+(?:$|】?[:：]|】|[—–-]++\s|/)[\s_*]*+")
_NOTHING = re.compile(
    r"[\W_]*+(?:(?:none|nothing|n/?a|nil)"
    r"(?: (?:was |were |that )?"
    r"(?:found|noted|identified|to report|(?:re-?)?checked|remain|outstanding|blocking|surviv)[a-z ]{0,40})?"
    r"|(?:(?:I found |there (?:are|were) )?no|I did(?: not|n.t) find any) (?:\w+ )?(?:defects?|issues?|problems?)"
    r"(?: [a-z ]{1,40})?"
    r"|暂?无|没有|(?:无|没有|(?:未|没有?)发现)(?:任何|明显|实质性?|新的?)?(?:缺陷|问题)?)"
    r"(?:[\W_]*+$|[_*]*+(?:[.。;；]| ?[—–]|(?:[,，:：]| ?[(（])(?!.*(?:\bbut\b|except|however|但|除|不过))))",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"[\W_]*+(?:todo|tbd|待补充?|待填写?|待定)?[\W_]*+", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """A list item with all that is under it, a table row, or a sentence of prose."""

    line: int
    text: str
    group: str = ""  # the subheading, or the item ending in a colon, that it stands under
    cells: dict[str, str] = field(default_factory=dict)  # of a row, by column heading
    is_listed: bool = False

    @property
    def says_none(self) -> bool:
        return bool(_NOTHING.match(self.text)) or self.is_placeholder

    @property
    def is_placeholder(self) -> bool:
        return bool(_PLACEHOLDER.fullmatch(self.text))


@dataclass(frozen=True)
class _Line:
    number: int
    text: str
    block: blocks.Block
    opens_block: bool


def labels(**patterns: str) -> Labels:
    return {name: re.compile(f"(?:{pattern})(?![a-z])", re.IGNORECASE) for name, pattern in patterns.items()}


def unwrapped(text: str) -> str:
    """Models like to put a whole answer in a ```markdown fence. Its lines keep their numbers."""
    opener = _WRAPPER.search(text.removeprefix("\ufeff"))
    if not opener:
        return text
    before, inside = opener.string[: opener.start()], opener.string[opener.end() :]
    is_excerpt = re.search(r"(?m)^#", before)
    return text if is_excerpt else before + (inside.rpartition(opener[1])[0] or inside)


def read(text: str, known: Labels) -> dict[str, list[Entry]]:
    """The entries of each part that is present."""
    lines = list(_lines(unwrapped(text)))
    ranked = {(_label(line.text, known)[0], line.block.rank) for line in lines if line.block.rank}
    headed = {name for name, _ in ranked}
    parts: dict[str, list[tuple[str, _Line]]] = {}
    current, rank, group = "", 0, ""  # rank 0: the part was opened by a label, not a heading
    for line in lines:
        name, rest = _label(line.text, known)
        is_subheading = bool(current) and line.block.rank > rank
        if is_subheading and rank and (name, rank) in ranked:  # that part has a heading of its own
            name = ""
        if line.block.rank and not name and not (is_subheading and rank):
            name = _label(line.text, {k: v for k, v in known.items() if k not in headed}, loosely=True)[0]
        may_open = line.block.kind != "fence" and len(line.block.bullets) <= (0 if rank else 1)
        if name and (line.block.rank or (may_open and name not in headed)):
            current, rank, group = name, line.block.rank, ""
            parts.setdefault(name, []).extend([("", replace(line, text=rest))] if rest else [])
        elif line.block.rank and is_subheading:
            group = line.text.strip("# ")
            parts[current].append((group, replace(line, text="")))
        elif line.block.rank:
            current, rank = "", 0
        elif current:
            parts[current].append((group, line))
    return {name: [one for one in _entries(members) if not one.is_placeholder] for name, members in parts.items()}


def own_lines(text: str) -> list[str]:
    """Whatever part they are in, but not from code or quotations."""
    return [line.text for line in _lines(unwrapped(text)) if line.block.kind in ("heading", "paragraph")]


def _lines(text: str) -> Iterator[_Line]:
    for block in markdown.scan(text):
        lines = list(enumerate(block.lines(text)))
        if block.kind == "heading":
            lines = lines[:1]
        elif block.kind == "fence":
            lines = lines[1 : -1 if block.closed else None]
        for index, line in lines if block.kind != "comment" else ():
            tidy = " ".join(without_bold(line).replace("\ufeff", "").split())
            if tidy:
                yield _Line(block.line + index, tidy, block, opens_block=index == 0)


def _label(text: str, known: Labels, *, loosely: bool = False) -> tuple[str, str]:
    """The part that this line opens, and the words after its label. A loose label may run on into other words."""
    numbering = _NUMBERING.match(text)
    for name, pattern in known.items():
        if numbering and not text.startswith(("|", "`")) and (label := pattern.match(text, numbering.end())):
            if end := _LABEL_END.match(text, label.end()):
                rest = text[end.end() :]
                is_translation = end[0].rstrip().endswith("/")
                if not is_translation or pattern.match(rest):
                    return name, "" if is_translation else rest
            if loosely:
                return name, ""
    return "", ""


def _entries(members: list[tuple[str, _Line]]) -> Iterator[Entry]:
    for group, run in groupby(members, key=lambda member: member[0]):
        heading, *_ = lines = [line for _, line in run]
        lines = [line for line in lines if line.text]
        if not lines:
            yield Entry(heading.number, group, is_listed=True)
        for _, held in groupby(lines, key=lambda line: line.block.bullets[:1] or line.block.start):
            for entry in _from_block(list(held)):
                yield replace(entry, group=" ".join(filter(None, [group, entry.group])))


def _from_block(lines: list[_Line], depth: int = 1) -> Iterator[Entry]:
    first = lines[0]
    rule = tables.rule_in([line.text for line in lines])
    # An item that holds only a label has had its own line taken away, or cut down to nothing.
    is_orphaned = len(first.block.bullets) > depth
    is_list_of_lists = first.text.endswith((":", "：")) and any(len(line.block.bullets) > depth for line in lines[1:2])
    if rule:
        yield from _rows(lines[rule - 1], lines[rule + 1 :])
    elif is_orphaned or (is_list_of_lists and depth == 1):
        for _, held in groupby(lines[not is_orphaned :], key=lambda line: line.block.bullets[: depth + 1]):
            for entry in _from_block(list(held), depth + 1):
                yield replace(entry, group="" if is_orphaned else first.text)
    elif first.block.bullets:
        yield Entry(first.number, _joined(lines), is_listed=True)
    else:
        starts = [index for index in range(len(lines)) if not index or not _is_wrapped(lines[index - 1], lines[index])]
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
            yield Entry(lines[start].number, _joined(lines[start:end]))


def _is_wrapped(before: _Line, line: _Line) -> bool:
    long_line = 60
    runs_on = len(before.text.encode()) > long_line and not before.text.endswith((".", "。", ")", "）"))
    return line.block.kind != "fence" and runs_on and not line.text[0].isupper()


def _joined(lines: list[_Line]) -> str:
    return unwrap("".join((" · " if line.opens_block else "\n") + line.text for line in lines)).lstrip(" ·")


def _rows(heading: _Line, rows: list[_Line]) -> Iterator[Entry]:
    for row in rows:
        cells = tables.cells(heading.text, row.text)
        if text := " · ".join(cell for _, cell in cells if cell):
            yield Entry(row.number, text, cells=dict(cells), is_listed=True)
