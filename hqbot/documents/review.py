"""A second model's review of a delivery."""

import re
from dataclasses import dataclass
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
    defects=r"(?:defects?|findings|issues|problems)(?: found)?|(?:发现的)?(?:缺陷|问题)(?:清单|列表)?",
    not_verified=r"(?:what (?:was |is )?)?(?:not[ -]verified|unverified|not checked|(?:I )?could not verify)"
    r"(?: list| items)?|(?:未经?|未能|没有?|无法)(?:验证|核实|复核|核验)的?(?:事?项|内容|清单|部分)?",
)
_ATTEMPT = r"(?:disprov|disproof|refut|falsif|counter-?check|rule (?:it |this )?out|反证|证伪|推翻|反驳)"
_NAMES_ATTEMPT = re.compile(_ATTEMPT, re.IGNORECASE)
_AFTER_ATTEMPT = re.compile(rf"{_ATTEMPT}(?:[^:：.。]{{0,20}}[:：]|[a-z]*+)(.*)", re.IGNORECASE)
_DETAIL = re.compile(
    rf"[^:：]{{0,25}}{_ATTEMPT}|(?:where|location|evidence|impact|severity|fix|位置|证据|影响|建议)[:：]", re.IGNORECASE
)
_NUMBERED = re.compile(r"(?:defect |缺陷 ?|[D#])?\d++[.):：、](?!\d)", re.IGNORECASE)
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
    rechecked = [entry for entry in parts.get("rechecked", []) if given != "accept" or not entry.says_none]
    present: dict[Gap, object] = {
        "verdict": given,
        "rechecked": rechecked,
        "defects": defects or given != "reject",
        "not_verified": parts.get("not_verified"),
    }
    delivery = _DELIVERY.search(text)
    return Review(
        verdict=given,
        reason=" ".join(entry.text for entry in stated),
        delivery=delivery[1].lower() if delivery else "",
        defects=defects,
        not_verified=[_whole(entry) for entry in parts.get("not_verified", []) if not _is_bare_none(entry)],
        gaps=[gap for gap, found in present.items() if not found],
        untested=[defect for defect in defects if not _was_tested(defect)],
    )


def _defects(entries: list[Entry]) -> list[str]:
    defects: list[list[str]] = []
    has_list, group, is_complete = any(entry.is_listed for entry in entries), "", False
    for entry in entries:
        text = " · ".join(f"{column}: {cell}" for column, cell in entry.cells.items()) or entry.text
        # Under one subheading there may be one defect in several entries, or several whole defects.
        goes_on = entry.group and entry.group == group and not (is_complete and _NAMES_ATTEMPT.search(text))
        # In prose, a defect runs on until its attempt to disprove it.
        runs_on = not (has_list or entry.group or is_complete or _NUMBERED.match(text))
        is_detail = _DETAIL.match(text) and not _is_second(text, is_complete)
        if defects and not entry.cells and (goes_on or runs_on or is_detail):
            defects[-1].append(text)
        elif not entry.says_none and (entry.is_listed or entry.group or not has_list):
            defects.append([*filter(None, [entry.group]), text])
            is_complete = False
        group, is_complete = entry.group, is_complete or bool(_NAMES_ATTEMPT.search(text))
    return [" · ".join(pieces) for pieces in defects]


def _is_second(text: str, is_complete: bool) -> bool:
    return is_complete and bool(_NAMES_ATTEMPT.search(text))


def _was_tested(defect: str) -> bool:
    attempt = _AFTER_ATTEMPT.search(defect)
    return attempt is not None and not Entry(0, attempt[1].strip()).says_none


def _is_bare_none(entry: Entry) -> bool:
    """“None. But I could not run it” is something that the owner should read."""
    most_words = 3
    words = re.findall(r"[a-z]+|\w", entry.text.lower())
    return entry.says_none and len(words) <= most_words and "no" not in words


def _whole(entry: Entry) -> str:
    return f"{entry.group} {entry.text}".strip()
