"""NAME.manifest.md: what a delivery rests on."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from hqbot.documents import citations, markdown, sections
from hqbot.documents.citations import Citation
from hqbot.documents.inline import mask
from hqbot.documents.sections import Entry

PARTS = sections.labels(
    files=r"(?:the )?(?:(?:input |source )?files?(?: (?:I |that were |that I )?(?:read|used|consulted))?|inputs?"
    r"|sources? read)|(?:已?读[取过了]?的?|读了哪些|输入|查阅的)?文件(?:清单|列表)?",
    figures=r"(?:key |every |all )?(?:figures?|numbers?|metrics)(?: (?:and|&|with) (?:their |its )?sources?)?"
    r"|(?:每个|关键)?(?:数字|数据|数值)(?:[及与和]其?|的)?(?:来源|出处|清单)?",
    inferences=r"(?:inferences?|assumptions?)(?:(?: and | ?[&/,] ?)(?:inferences?|assumptions?))?"
    r"|(?:推断|推论|推测|假设)(?:[与和及、/](?:推断|推论|推测|假设))?",
    not_done=r"(?:what |work |things )?(?:was |were |is )?(?:not done|left (?:out|undone))"
    r"|what (?:I |we )?did(?: not|n.t) do|what wasn.t done|omissions"
    r"|(?:没有?做|未做|未完成)(?:的?(?:事情?|事项|部分|工作)|的|什么)?",
)
_MARK_WORD = r"(?:measured|estimated?|实测|推算|估算|估计)"
_MARK = re.compile(rf"(?<![a-z])(?<!not )(?<![未非])(?<!未经|没有|不是){_MARK_WORD}(?![a-z])", re.IGNORECASE)
_UNCHOSEN = re.compile(rf"{_MARK_WORD}\W{{0,3}}(?:[/|]|or|或)\W{{0,3}}{_MARK_WORD}", re.IGNORECASE)
_HASH_COLUMN = re.compile(r"sha|hash|哈希", re.IGNORECASE)
_LINES_COLUMN = re.compile(r"lines?|行号?", re.IGNORECASE)
_DETAIL = re.compile(
    r"(?:source|status|type|kind|basis|method|mark|来源|出处|类型|性质|标注|(?:计算)?方法)[:：]", re.IGNORECASE
)
_CAPTION = re.compile(rf"[\W_]*+(?:{_MARK_WORD}[\W_]*+|(?:all |以下|全部|所有).*|.*[:：])", re.IGNORECASE)
_NO_FIGURES = re.compile(
    r"[\W_]*+(?:(?:there are )?no (?:\w+ )?(?:figure|number)|(?:无|没有)(?:任何)?数字)", re.IGNORECASE
)
_HASH_ALONE = re.compile(r"\W*+(?:sha-?256|hash|哈希值?)?\W*+[0-9a-f]{8,}+\W*+", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![A-Za-z\d_.#])([$€£¥]?)(\d++(?:,\d{3}(?!\d))*+(?:\.\d++)?)(?!\.\d)( ?[%×万亿倍])?")
_NOT_FIGURES = re.compile(
    r"://\S++|(?<!\d)\d{4}[-/年]\d\d?(?:[-/月]\d\d?)?|(?<![\d$€£¥,.])20[0-4]\d(?![\d%]|[,.]\d)|(?<!\d)\d++:\d\d"
    r"|(?<=[A-Za-z])[:-]\d++(?:-\d++)?"
)
_LEAD_CONTEXT = 40


@dataclass(frozen=True)
class Manifest:
    missing: list[str]  # the parts that are absent or empty
    cited: list[tuple[int, Citation]]  # each with its line in the manifest
    unmarked: list[Entry]
    numbers: frozenset[str]


def parse(text: str) -> Manifest:
    parts = sections.read(text, PARTS)
    files, figures = parts.get("files", []), parts.get("figures", [])
    cited = [(line, one) for line, file in _files(files) for one in citations.find(file, is_file_list=True)]
    cited += [(entry.line, one) for entry in figures for one in citations.find(_labelled(entry))]
    return Manifest(
        missing=[name for name in PARTS if not parts.get(name)],
        cited=cited,
        unmarked=list(_unmarked(_with_details(figures))),
        numbers=frozenset(_value(number) for entry in figures for number in _numbers(f"{entry.group} {entry.text}")),
    )


def unlisted(result: str, manifest: Manifest) -> list[str]:
    """The result's figures that the manifest does not list, each once, with its line and the words around it."""
    leads: dict[str, str] = {}
    for line, text in _prose(result):
        for number in _numbers(mask(text)):
            is_small_count = len(number[2]) == 1 and not number[1] and not number[3]
            if not is_small_count and _value(number) not in manifest.numbers:
                around = text[max(number.start() - _LEAD_CONTEXT, 0) : number.end() + _LEAD_CONTEXT]
                leads.setdefault(_value(number), f"{number[0]} (L{line}: {around})")
    return list(leads.values())


def cited_lines(result: str) -> list[tuple[int, Citation]]:
    """A result may name any file in passing; only `file:line` claims that it is in the project."""
    return [(line, one) for line, text in _prose(result) for one in citations.find(text) if one.last_line]


def _prose(text: str) -> Iterator[tuple[int, str]]:
    for block in markdown.scan(text):
        if block.kind not in ("fence", "comment"):
            yield from enumerate(block.lines(text), block.line)


def _labelled(entry: Entry) -> str:
    """A row's hash and lines are known by their columns."""
    cells = (
        "sha256 " * bool(_HASH_COLUMN.search(column)) + "lines " * bool(_LINES_COLUMN.fullmatch(column)) + cell
        for column, cell in entry.cells.items()
    )
    return " · ".join(cells) or entry.text


def _files(entries: list[Entry]) -> list[tuple[int, str]]:
    """A file may be named by a subheading, and its hash may have the next line to itself."""
    files: list[tuple[int, str]] = []
    for group, members in groupby(entries, key=lambda entry: entry.group):
        for index, entry in enumerate(members):
            if group and not index:
                files.append((entry.line, group))
            if files and _HASH_ALONE.fullmatch(entry.text):
                files[-1] = files[-1][0], f"{files[-1][1]} {entry.text}"
            else:
                files.append((entry.line, _labelled(entry)))
    return files


def _with_details(entries: list[Entry]) -> list[Entry]:
    """“Source: …” and “Type: …” belong to the figure above them."""
    figures: list[Entry] = []
    for entry in entries:
        if figures and _DETAIL.match(entry.text):
            figures[-1] = replace(figures[-1], text=f"{figures[-1].text} · {entry.text}")
        else:
            figures.append(entry)
    return figures


def _unmarked(entries: list[Entry]) -> Iterator[Entry]:
    """A line such as “Measured:” marks the list under it. Prose beside a list may mention a year or a quarter."""
    has_list, caption = any(entry.is_listed for entry in entries), ""
    for entry in entries:
        has_number = any(map(str.isdigit, entry.text))
        if entry.is_listed:
            is_figure = has_number or not (entry.says_none or _NO_FIGURES.match(entry.text))
        else:
            is_figure = any(_numbers(entry.text)) if has_list else has_number
            caption = entry.text if _CAPTION.fullmatch(entry.text) else ""
        if is_figure and not _is_marked(f"{caption} {entry.group} {entry.text}"):
            yield entry


def _is_marked(text: str) -> bool:
    return bool(_MARK.search(_UNCHOSEN.sub(" ", citations.without_paths(text))))


def _numbers(text: str) -> Iterator[re.Match[str]]:
    return _NUMBER.finditer(_NOT_FIGURES.sub(lambda found: " " * len(found[0]), text))


def _value(number: re.Match[str]) -> str:
    digits = unicodedata.normalize("NFKC", number[2]).replace(",", "")
    return digits.rstrip("0").rstrip(".") if "." in digits else digits
