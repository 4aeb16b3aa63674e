"""markdown-it's block rules, bent to files that are typed rather than rendered.

Indentation alone makes no code block, the only HTML is the comment, and a quote holds no structure.
"""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from hqbot.documents.blocks import Block, Kind, Span

Rule = Callable[[StateBlock, int, int, bool], bool]

_DEEPEST_LEVEL = 24
_INTERRUPTS = ["paragraph", "list"]
_ODD_SPACE = re.compile(r"[^\S \t\n]|\ufeff")
_TYPED_BULLET = re.compile(r"^([ \t]*+)[•·●◦](?=[ \t])", re.MULTILINE)
_UNSPACED_HASHES = re.compile(r"#{2,6}(?=[^\x00-\x7f])")
_QUOTE_MARKS = re.compile(r"(?:>[ \t]*+)*+")


def scan(text: str, skip: int) -> list[Block]:
    tokens: list[Token] = []
    _PARSER.block.parse(_view(text, skip), _PARSER, {}, tokens)
    first_line = 0 if text.startswith("\ufeff") else 1
    blocks, bullets = [], list[int]()
    for serial, token in enumerate(tokens):
        if token.type == "list_item_open":
            bullets.append(serial)
        elif token.type == "list_item_close":
            bullets.pop()
        elif token.type == "block":
            kind, line, spans, rank, closed = token.meta["block"]
            blocks.append(Block(kind, line + first_line, spans, tuple(bullets), rank, closed))
    return blocks


def _view(text: str, skip: int) -> str:
    """A tidy copy of the same length, so that its offsets hold for the original."""
    view = text.replace("\r\n", " \n").replace("\r", "\n")
    view = re.sub(r"[^\n]", " ", view[:skip]) + view[skip:]
    if text.startswith("\ufeff"):
        view = "\n" + view[1:]
    return _TYPED_BULLET.sub(r"\1-", _ODD_SPACE.sub(" ", view))


def _begin(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _span(state: StateBlock, line: int, begin: int) -> Span:
    return begin, begin + len(state.src[begin : state.eMarks[line]].rstrip())


def _record(state: StateBlock, kind: Kind, line: int, spans: list[Span], rank: int = 0, closed: bool = True) -> bool:
    state.push("block", "", 0).meta["block"] = (kind, line, tuple(spans), rank, closed)
    return True


def _spans(state: StateBlock, first: int) -> list[Span]:
    return [_span(state, line, _begin(state, line)) for line in range(first, state.line)]


def _paragraph(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    rules_block.paragraph(state, line, end, silent)
    del state.tokens[-3:]
    spans = _spans(state, line)
    while len(spans) > 1 and state.src[slice(*spans[-1])] in ("-", "*", "+"):  # a sub-bullet left empty
        spans.pop()
    return _record(state, "paragraph", line, spans)


def _quote(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    def quoted(line: int) -> bool:
        return state.src.startswith(">", _begin(state, line))

    if silent or not quoted(first):
        return quoted(first)
    state.line = first
    while state.line < end and quoted(state.line) and state.sCount[state.line] >= state.blkIndent:
        rules_block.paragraph(state, state.line, end, silent)
        del state.tokens[-3:]
    marks = (_QUOTE_MARKS.match(state.src, *span) for span in _spans(state, first))
    spans = [(mark.end(), mark.endpos) for mark in marks if mark and mark.end() < mark.endpos]
    return _record(state, "quote", first, spans) if spans else True


def _hashed(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Before an emoji or Chinese, people leave out the space after the hashes."""
    hashes = _UNSPACED_HASHES.match(state.src, _begin(state, line))
    if hashes and not silent:
        state.line = line + 1
        state.push("heading_close", f"h{len(hashes[0])}", 0)
    return bool(hashes) or rules_block.heading(state, line, end, silent)


def _heading(rule: Rule) -> Rule:
    def heading(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        if silent:
            return rule(state, line, end, silent)
        if state.level or not rule(state, line, end, silent):
            return False
        return _record(state, "heading", line, _spans(state, line), rank=int(state.tokens[-1].tag[1]))

    return heading


def _fence(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    found = rules_block.fence(state, first, end, silent)
    if silent or not found:
        return found
    markup = state.tokens.pop().markup
    spans = _spans(state, first)
    last = state.src[slice(*spans[-1])]
    closed = len(spans) > 1 and last.startswith(markup) and not last.strip(markup[0])
    for index, line in enumerate(range(first + 1, state.line), 1):  # code keeps its own indentation
        own_indent = min(max(state.sCount[line] - state.sCount[first], 0), state.tShift[line])
        if not state.isEmpty(line):
            spans[index] = (spans[index][0] - own_indent, spans[index][1])
    return _record(state, "fence", first, spans, closed=closed)


def _comment(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    begin = _begin(state, first)
    if not state.src.startswith("<!--", begin):
        return False
    inside_item = state.blkIndent and state.sCount[first] >= state.blkIndent
    if inside_item and state.src[begin : state.eMarks[first]].partition("-->")[2].strip():
        return False  # words follow the comment, and they belong to the item
    if silent:
        return True
    close = state.src.find("-->", begin + 2)
    state.line = first + 1
    while state.line < end and (close < 0 or state.eMarks[state.line - 1] < close):
        state.line += 1
    return _record(state, "comment", first, _spans(state, first), closed=close >= 0)


def _list(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    # At its own nesting limit markdown-it drops the rest of the file.
    return (silent or state.level < _DEEPEST_LEVEL) and rules_block.list_block(state, line, end, silent)


_PARSER = MarkdownIt("commonmark", {"maxNesting": 2 * _DEEPEST_LEVEL}).disable(["code", "reference"])
_PARSER.block.ruler.at("fence", _fence, {"alt": _INTERRUPTS})
_PARSER.block.ruler.at("blockquote", _quote, {"alt": _INTERRUPTS})
_PARSER.block.ruler.at("list", _list, {"alt": ["paragraph"]})
_PARSER.block.ruler.at("html_block", _comment, {"alt": ["paragraph"]})
_PARSER.block.ruler.at("heading", _heading(_hashed), {"alt": ["paragraph"]})
_PARSER.block.ruler.at("lheading", _heading(rules_block.lheading))
_PARSER.block.ruler.at("paragraph", _paragraph)
