"""A second model's review of a delivery. Where its verdict is in doubt, it has none."""

import re
from dataclasses import dataclass
from typing import Literal

from hqbot.documents import sections
from hqbot.documents.sections import Entry

Verdict = Literal["accept", "reject", "owner"]
Gap = Literal["verdict", "rechecked", "defects", "not_verified"]

_PARTS = sections.labels(
    verdict=r"(?:final |overall |review )?(?:verdict|decision)|(?:审查|评审|复核|最终)?(?:结论|裁定|判定)",
    rechecked=r"(?:what (?:was |I )?)?(?:independent(?:ly)? )?"
    r"(?:re-?check(?:ed|s)?|checked|checks|verified|verification)"
    r"(?: independently)?|已?(?:独立)?(?:复核|核对|核实|复查|验证)(?:了什么|过?的?(?:内容|事?项))?",
    defects=r"(?:defects?|findings|issues|problems)(?: found)?|(?:发现的)?(?:缺陷|问题)(?:清单|列表)?",
    not_verified=r"(?:what (?:was |is )?)?(?:not[ -]verified|unverified|not checked|(?:I )?could not verify)"
    r"(?: list| items)?|(?:未经?|未能|没有?|无法)(?:验证|核实|复核|核验)的?(?:事?项|内容|清单|部分)?",
)
_VERDICTS: dict[Verdict, str] = {
    "accept": r"(?:I )?(?:accept(?:ed)?|approved?|pass(?:ed)?)(?: with (?:minor )?(?:notes|comments|nits))?|通过|接受",
    "reject": r"(?:I )?(?:reject(?:ed)?|fail(?:ed)?|(?:do not|cannot|not) accept(?:ed)?)"
    r"|不通过|未通过|不接受|驳回|退回|打回|拒绝",
    "owner": r"needs?[ _-](?:the[ _-])?owner(?:.s)?(?: decision| ruling)?"
    r"|(?:需要?|[交请]由?)负责人(?:决定|裁定|裁决|定夺|拍板)?",
}
_NOT_CHOSEN = re.compile(r"\[ \][^\[]*+|\[[xX]\]|~~[^~]*+~~")
_CLAUSE_END = re.compile(r"[.。,，;；:：!！(（/|·—–]| - | or |或")
_CONDITION = re.compile(
    r"(?:but |only )*(?:if|once|after|provided|unless|subject to|pending|conditional\w*|on condition)\b"
    r"|前提|但需|但须|如果|有条件",
    re.IGNORECASE,
)
_ATTEMPT = r"(?:disprov|disproof|refut|falsif|counter-?check|rule (?:it |this )?out|反证|证伪|推翻|反驳)"
_NAMES_ATTEMPT = re.compile(_ATTEMPT, re.IGNORECASE)
_AFTER_ATTEMPT = re.compile(rf"{_ATTEMPT}(?:[^:：.。]{{0,20}}[:：]|[a-z]*+)(.*)", re.IGNORECASE)
_DETAIL = re.compile(
    rf"[^:：]{{0,25}}{_ATTEMPT}|(?:where|location|evidence|impact|severity|fix|位置|证据|影响|建议)[:：]", re.IGNORECASE
)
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
    verdict, defects = _verdict(stated), _defects(parts.get("defects", []))
    rechecked = [entry for entry in parts.get("rechecked", []) if verdict != "accept" or not entry.says_none]
    present: dict[Gap, object] = {
        "verdict": verdict,
        "rechecked": rechecked,
        "defects": defects or verdict != "reject",
        "not_verified": parts.get("not_verified"),
    }
    delivery = _DELIVERY.search(text)
    return Review(
        verdict=verdict,
        reason=" ".join(entry.text for entry in stated),
        delivery=delivery[1].lower() if delivery else "",
        defects=defects,
        not_verified=[_whole(entry) for entry in parts.get("not_verified", []) if not _is_bare_none(entry)],
        gaps=[gap for gap, found in present.items() if not found],
        untested=[defect for defect in defects if not _was_tested(defect)],
    )


def _verdict(entries: list[Entry]) -> Verdict | None:
    """The first words must be a verdict, and nothing after them another verdict or a condition."""
    pieces = (piece for entry in entries for piece in _CLAUSE_END.split(_NOT_CHOSEN.sub("", entry.text)))
    clauses = list(filter(None, (" ".join(re.findall(r"[^\W_]+(?:['’]s)?|[?？]", piece)) for piece in pieces)))
    said = [_named(clause) for clause in clauses]
    if not said or len(set(said) - {None}) > 1 or (said[0] == "accept" and any(map(_CONDITION.match, clauses[1:2]))):
        return None
    return said[0]


def _named(clause: str) -> Verdict | None:
    return next((name for name, words in _VERDICTS.items() if re.fullmatch(words, clause, re.IGNORECASE)), None)


def _defects(entries: list[Entry]) -> list[str]:
    defects: list[list[str]] = []
    has_list, group, is_complete = any(entry.is_listed for entry in entries), "", False
    for entry in entries:
        text = " · ".join(f"{column}: {cell}" for column, cell in entry.cells.items()) or entry.text
        # Under one subheading there may be one defect in several entries, or several whole defects.
        goes_on = entry.group and entry.group == group and not (is_complete and _NAMES_ATTEMPT.search(text))
        if defects and not entry.cells and (goes_on or (_DETAIL.match(text) and not _is_second(text, is_complete))):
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
    return entry.says_none and len(re.findall(r"[A-Za-z]+|\w", entry.text)) <= most_words


def _whole(entry: Entry) -> str:
    return f"{entry.group} {entry.text}".strip()
