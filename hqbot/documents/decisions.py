"""DECISIONS.md: what the owner has already settled."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hqbot.documents import blocks, markdown
from hqbot.documents.inline import inert_line, without_bold
from hqbot.documents.resemblance import resemblance

_HEADING = re.compile(r"#*+\s*+D[-–－‑]?(\d{1,9})(?![A-Za-z0-9])[\s:：.、·—–]*+(.*)", re.IGNORECASE)
_ORIGIN = re.compile(r"[(（](?=[^()（）]*(?:·|\d{4}[-/.年]\d))(?:[^()（）]|[(（][^()（）]*+[)）])*+[)）]$")
_STRUCTURE = r"\\*+(?:#|```|~~~|[-=]++[^\S\n]*+$)"
_NEEDS_ESCAPE = re.compile(rf"^([^\S\n]*+)(?={_STRUCTURE})|(<)(?=\\*+!--)", re.MULTILINE)
_ESCAPED = re.compile(rf"^([^\S\n]*+)\\(?={_STRUCTURE})|(<)\\(?=\\*+!--)", re.MULTILINE)
_SQUARE_BRACKETS = str.maketrans("()（）", "[][]")


@dataclass(frozen=True)
class Decision:
    id: str
    title: str
    body: str


def parse(text: str) -> tuple[Decision, ...]:
    found: list[tuple[re.Match[str], list[str]]] = []
    rank = done = 0
    for block in markdown.scan(text):
        heading = _HEADING.match(without_bold(block.lines(text)[0])) if block.kind == "heading" else None
        if heading:
            found.append((heading, []))
            rank = block.rank
        elif block.kind == "heading" and block.rank <= rank:
            rank = 0
        elif rank and block.kind != "comment":
            found[-1][1].append(text[done : block.end])
        done = block.end
    return tuple(_decision(heading, "".join(body)) for heading, body in found)


def _decision(heading: re.Match[str], body: str) -> Decision:
    title = _ORIGIN.sub("", " ".join(heading[2].split()).rstrip("# ")).strip()
    lines = "\n".join(line.rstrip() for line in blocks.LINE_END.split(body))
    return Decision(f"D-{heading[1]}", title, _ESCAPED.sub(r"\1\2", lines).strip())


def append(text: str, title: str, body: str, date: str, source: str) -> tuple[str, str]:
    """The text with one more decision, and that decision's id."""
    number = max((int(decision.id.removeprefix("D-")) for decision in parse(text)), default=0) + 1
    new_id = f"D-{number:03}"
    origin = inert_line(f"{date} · {source}").translate(_SQUARE_BRACKETS)
    words = blocks.LINE_END.sub("\n", body).replace("\ufeff", "").strip()
    entry = f"## {new_id} {inert_line(title)} ({origin})\n\n" + _NEEDS_ESCAPE.sub(r"\1\2\\", words)
    return blocks.append(text, markdown.scan(text), entry.rstrip()), new_id


def similar(title: str, decisions: Sequence[Decision]) -> Decision | None:
    """The decision that this question most closely resembles, if any does; of equals, the latest."""
    scored = ((resemblance(title, decision.title), index) for index, decision in enumerate(decisions))
    score, index = max(scored, default=(0.0, 0))
    return decisions[index] if score else None
