"""A second model's review of a delivery."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from hqbot.documents import sections, verdict
from hqbot.documents.sections import Entry
from hqbot.documents.verdict import Verdict

Gap = Literal["verdict", "rechecked", "defects", "not_verified"]

_PARTS = sections.labels(
    verdict=verdict.LABEL,
    rechecked=r"(?:what (?:was |I )?)?(?:independent(?:ly)? )?"
    r"(?:re-?check(?:ed|s)?|checked|checks|verified|verification)"
    r"(?: independently)?|已?(?:独立)?(?:复核|核对|核实|复查|验证)(?:了什么|过?的?(?:内容|事?项))?",
    defects=r"(?:blocking |critical |major )?(?:defects?|findings|issues|problems)(?: found)?"
    r"|(?:发现的)?(?:缺陷|问题)(?:清单|列表)?",
    not_verified=r"(?:what (?:was |is )?)?(?:not[ -]verified|unverified|not checked|(?:I )?could not verify)"
    r"(?: list| items)?|(?:未经?|未能|没有?|无法)(?:验证|核实|复核|核验)的?(?:事?项|内容|清单|部分)?",
)
_ATTEMPT = r"(?:disprov|disproof|refut|falsif|counter-?check|rule (?:it |this )?out|反证|证伪|推翻|反驳)"
_NAMES_ATTEMPT = re.compile(_ATTEMPT, re.IGNORECASE)
_LABELLED_ATTEMPT = re.compile(rf"{_ATTEMPT}[^:：.。]{{0,20}}[:：]", re.IGNORECASE)
_AFTER_ATTEMPT = re.compile(rf"{_ATTEMPT}(?:[^:：.。]{{0,20}}[:：]|[a-z]*+)(.*)", re.IGNORECASE)
_NO_ATTEMPT = re.compile(
    r"[\W_]*+(?:none|nothing|no|n/?a|todo|tbd|skipped|(?:I )?(?:did not|didn.t|not) (?:try|tried|attempt(?:ed)?|done)"
    r"|暂?无|没有|略|(?:未|没有?)(?:尝试|做|进行)|<[^<>]*>)?[\W_]*+",
    re.IGNORECASE,
)
_NOT_ATTEMPTED = re.compile(
    rf"(?:(?:did not|didn.t|have not|no) (?:try|tried|attempt)(?: to)? |(?:未|没有?)(?:尝试|做)){_ATTEMPT}",
    re.IGNORECASE,
)
_NOT_RECHECKED = re.compile(
    r"[\W_]*+(?:(?:I |we )?(?:did not|didn.t|could not|couldn.t|cannot|(?:was |were )?unable to|not)"
    r" (?:independently )?(?:(?:re-?)?check|verif|access|read|open|done)|skipped|no files"
    r"|(?:none|nothing|n/?a|无|没有)[\s_*]*+[^\w\s]"
    r"|(?:未能?|没有?|无法)(?:进行|做)?(?:独立)?(?:复核|核对|验证|读取|访问|打开))",
    re.IGNORECASE,
)
_DETAIL = re.compile(
    rf"[^:：]{{0,25}}{_ATTEMPT}|(?:where|location|evidence|impact|severity|(?:suggested )?fix|expected|actual"
    r"|位置|证据|影响|(?:修改)?建议|严重程度|预期|实际)[:：]",
    re.IGNORECASE,
)
_STATEMENT = re.compile(r"(?:what|problem|issue|问题|描述)[:：]", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:defect |缺陷 ?|[D#])?\d++[.):：、](?!\d)", re.IGNORECASE)
_DELIVERY_LINE = re.compile(r"(?:delivery|交付)[*_]*+[:：][\s*_`]*+([0-9a-f]{16})(?![0-9a-z])", re.IGNORECASE)
_DELIVERY = re.compile(r"(?:delivery|交付)[^\r\n]{0,250}?(?<![0-9a-z])([0-9a-f]{16})(?![0-9a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Review:
    verdict: Verdict | None
    reason: str  # all that stands under the verdict
    delivery: str  # the id of the delivery that it says it is about
    defects: list[str]
    not_verified: list[str]
    gaps: list[Gap]
    untested: list[str]  # defects with no attempt to disprove them


def parse(text: str) -> Review:
    parts = sections.read(text, _PARTS)
    stated = parts.get("verdict", [])
    given = verdict.read("\n".join(f"{entry.group}\n{entry.text}" for entry in stated), sections.own_lines(text))
    defects = _defects(parts.get("defects", []))
    rechecked = [entry for entry in parts.get("rechecked", []) if given != "accept" or _is_recheck(entry)]
    present: dict[Gap, object] = {
        "verdict": given,
        "rechecked": rechecked,
        "defects": defects or given != "reject",
        "not_verified": parts.get("not_verified"),
    }
    delivery = _DELIVERY_LINE.search(text) or _DELIVERY.search(text)
    return Review(
        verdict=given,
        reason=" ".join(entry.text for entry in stated),
        delivery=delivery[1].lower() if delivery else "",
        defects=defects,
        not_verified=[_whole(entry) for entry in parts.get("not_verified", []) if not _is_bare_none(entry)],
        gaps=[gap for gap, found in present.items() if not found],
        untested=[defect for defect in defects if not _was_tested(defect)],
    )


def _is_recheck(entry: Entry) -> bool:
    """“No issues: the rows add up” is one; “No issues.” is not."""
    is_bare = entry.says_none and not re.search(r"[.。,，:：;；(（—–]\s*\w", entry.text)
    return not is_bare and not _NOT_RECHECKED.match(entry.text)


def _defects(entries: list[Entry]) -> list[str]:
    defects: list[list[str]] = []
    has_list, group, is_complete = any(entry.is_listed for entry in entries), "", False
    # Prose after “None” is a remark, such as that the last round's defects are mended.
    is_prose_aside = has_list or (
        any(entry.says_none for entry in entries[:1]) and not any(_LABELLED_ATTEMPT.search(one.text) for one in entries)
    )
    for previous, entry in pairwise([Entry(0, ""), *entries]):
        cells = sorted(entry.cells.items(), key=lambda cell: bool(_NAMES_ATTEMPT.search(cell[0])))  # the attempt last
        text = " · ".join(f"{column}: {cell}" for column, cell in cells) or entry.text
        # Under one subheading there may be one defect in several entries, or several whole defects.
        goes_on = entry.group and entry.group == group and not (is_complete and _NAMES_ATTEMPT.search(text))
        # In prose, a defect runs on until its attempt to disprove it.
        runs_on = not (has_list or entry.group or is_complete or _NUMBERED.match(text))
        is_detail = _DETAIL.match(text) and not _is_second(text, is_complete)
        is_statement = _STATEMENT.match(text) and _NUMBERED.match(previous.text) and not is_complete
        if defects and not entry.cells and (goes_on or runs_on or is_detail or is_statement):
            defects[-1].append(text)
        elif not entry.says_none and (entry.is_listed or entry.group or _NUMBERED.match(text) or not is_prose_aside):
            defects.append([*filter(None, [entry.group]), text])
            is_complete = False
        group, is_complete = entry.group, is_complete or bool(_NAMES_ATTEMPT.search(text))
    return [" · ".join(pieces) for pieces in defects]


def _is_second(text: str, is_complete: bool) -> bool:
    return is_complete and bool(_NAMES_ATTEMPT.search(text))


def _was_tested(defect: str) -> bool:
    attempt = _AFTER_ATTEMPT.search(defect)
    return attempt is not None and not _NO_ATTEMPT.fullmatch(attempt[1]) and not _NOT_ATTEMPTED.search(defect)


def _is_bare_none(entry: Entry) -> bool:
    """“None. But I could not run it” is something that the owner should read."""
    most_words = 3
    words = re.findall(r"[a-z]+|\w", entry.text.lower())
    return entry.says_none and len(words) <= most_words and "no" not in words


def _whole(entry: Entry) -> str:
    return f"{entry.group} {entry.text}".strip()
