"""Within one entry of TASK.md: its code spans, and whether it says anything."""

import re

from hqbot.documents.blocks import apply
from hqbot.documents.inline import mask, unwrap

_CODE = re.compile(r"(?<!`)(`{1,3})(?!`)(.{1,2000}?)(?<!`)\1(?!`)")
_JOINS = re.compile(r"(?i)[\s,，、;；&+]*+|.*(?:\band|\bthen|&&|和|以?及|并?且|然后)\s*+")
_UNFILLED = re.compile(
    r"(?i)[\W_]*+(?:todo|fixme|xxx|pending|later|not yet|待定|待补充?|待完成|.{0,8}(?:后再?|待)(?:填写?|补充)"
    r"|(?:tbd|todo|(?:to be |will be |will |to )?(?:fill|filled|completed?|written)(?: in| out)?)"
    r"(?: (?:when|once|after|later|at the end|on completion)\b[\w ']{0,40})|tbd|to be (?:filled(?: in)?|completed)"
    r")?[\W_]*+|<[^<>]*>"
)
_NONE = re.compile(
    r"(?i)[\W_]*+(?:(?:none|nothing|n/?a|no new \w+)(?![a-z])[\s_*)]*(?:$|[.,;(—–-]|needed|known)|no\W*$"
    r"|(?:暂?无|没有)(?:$|\W|新))"
)


def code_spans(text: str) -> list[str]:
    return [span[2].strip() for span in _CODE.finditer(text)]


def listed_spans(text: str) -> list[str]:
    """The first span and those joined to it. In “`a` and `b` print `c`”, that is a and b."""
    spans: list[re.Match[str]] = []
    for span in _CODE.finditer(text):
        if spans and not _JOINS.fullmatch(text[spans[-1].end() : span.start()]):
            break
        spans.append(span)
    return [span[2].strip() for span in spans]


def is_none(answer: str) -> bool:
    return _NONE.match(answer) is not None


def tidy(text: str) -> str:
    """One line; empty if it is only a placeholder. Spaces within backticks are part of a command."""
    line = unwrap(text).replace("\xa0", " ")
    line = apply(line, [(*gap.span(), " ") for gap in re.finditer(r"[ \t]+", mask(line))]).strip()
    return "" if _UNFILLED.fullmatch(line) else line
