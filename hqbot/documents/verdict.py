"""The verdict of a review. Where it is in doubt there is none, and the review goes back."""

import re
from typing import Literal

Verdict = Literal["accept", "reject", "owner"]

LABEL = r"(?:final |overall |review )?(?:verdict|decision)|(?:审查|评审|复核|最终)?(?:结论|裁定|判定)"
_IT = r"(?: it| this| (?:this|the) (?:delivery|result|report|analysis|work))?"
_WORDS: dict[Verdict, str] = {
    "accept": rf"(?:I )?(?:accept(?:ed)?|approved?|pass(?:ed)?){_IT}"
    r"(?: with (?:minor )?(?:notes|comments|nits)| as (?:is|it is|delivered|submitted))?"
    r"|(?:审查|评审|复核|予以|建议|同意|可以)?(?:通过|接受)",
    "reject": rf"(?:I )?(?:reject(?:ed)?|fail(?:ed)?|(?:do not|cannot|can.t|not) accept(?:ed)?){_IT}(?: and resubmit)?"
    r"|request changes|changes requested|(?:审查|评审|复核|予以|建议)?(?:[不未]予?通过|不予?接受|驳回|退回|打回|拒绝)",
    "owner": r"needs? (?:the )?owner(?:.s)?(?: decision| ruling| input| judge?ment)?"
    r"|(?:需要?|[交请]由?)负责人(?:决定|裁定|裁决|定夺|拍板|确认)?",
}
_NOT_CHOSEN = re.compile(r"\[ \][^\[\n]*+|\( \)[^(\n]*+|\[[xX]\]|~~[^~]*+~~")
_CROSSES = "❌✗✘🚫⛔"
_CLAUSE_END = re.compile(rf"[.。,，;；:：!！(（/|·—–\n]| - | or |或|(?=[{_CROSSES}])")
_WORD = re.compile(rf"[^\W_]+(?:['’][st])?|[?？{_CROSSES}]")

# What takes an acceptance back: in the clause right after it, in any later clause, or on a line anywhere else.
_AT_ONCE = re.compile(
    r"(?!if anything|not (?:a|any|one)\b|(?:once|when) (?:I|we|re(?:check|count|comput)ed)\b|待办)"
    rf"(?:(?:no|nope|never|false|0(?: of .*)?|否|不|不行|不是|不可以?|暂不)$|[{_CROSSES}?？]|not\b|except\b"
    r"|(?:but )?(?:if|once|when|pending|assuming|after(?! \w*(?:check|count|comput|verif|review|read|independent)))\b"
    r"|如果|待)",
    re.IGNORECASE,
)
_CONDITION = (
    r"(?:but )?(?:only (?:if|once|after|when)|provided|unless|subject to|conditional\w*|on condition|as long as"
    r"|contingent|with (?:\w+ )?(?:changes|fixes|revisions|corrections|reservations)|(?:please )?(?:fix|mend) the)\b"
    r"|(?:provisional|tentative|partial)(?:ly)?$|.*\b(?:provisional|tentative) (?:verdict|accept)"
    r"|(?:but|however)\b.*\b(?:must|needs?|ha(?:s|ve) to|first)\b"
    r"|前提|条件是|有条件|有保留|(?:但|不过).*(?:[需须]|先修)|修[改正复]后[再方才即]?可"
)
_NEITHER_DENIED_NOR_PAST = (
    r"(?!.*(?:\b(?:no|not|nothing|never|earlier|previous\w*)\b|n.t\b|[无没未曾]|不[必需足应]|上一?轮|[此之]前))"
)
_OBJECTION = (
    rf".*(?:(?:\breject(?:ing)?{_IT}|\bneeds the owner|\bresubmit|驳回|不通过)$"
    r"|\b(?:must|needs? to|ha(?:s|ve) to) be (?:fixed|mended|corrected)|\b(?:must|should) be rejected"
    r"|(?:需要?|须|请)先?(?:修[改正复]|[改更]正))"
)
_LATER = re.compile(
    rf"{_CONDITION}|{_NEITHER_DENIED_NOR_PAST}{_OBJECTION}"
    r"|.*(?:\b(?:do not|don.t|cannot|can.t) accept\b|(?:不能|无法|不予)(?:接受|通过$))",
    re.IGNORECASE,
)
_RESTATED = re.compile(
    rf"(?:revised |updated |corrected |my )?(?:{LABEL}|(?:final )?(?:conclusion|recommendation)|overall)", re.IGNORECASE
)


def read(stated: str, lines: list[str]) -> Verdict | None:
    """`stated` must begin with a verdict, and neither it nor the review's other `lines` may go against that."""
    clauses = [clause for clause in _clauses(stated) if not _RESTATED.fullmatch(clause)]
    said = [_named(clause) for clause in clauses]
    if said[:1] != ["accept"]:  # its reasons may well say which figures pass
        return said[0] if len(set(said[:2]) - {None}) == 1 else None
    if set(said) - {None, "accept"}:
        return None
    is_hedged = any(map(_AT_ONCE.match, clauses[:2])) or any(map(_LATER.match, clauses[1:]))
    return None if is_hedged or any(_given_by(line) in ("reject", "owner") for line in lines) else "accept"


def _given_by(line: str) -> Verdict | None:
    """A verdict that has the line to itself, or follows a label such as “Conclusion:”."""
    clauses = _clauses(line)
    if len(clauses) > 1 and _RESTATED.fullmatch(clauses[0]):
        return _named(clauses[1])
    return _named(clauses[0]) if len(clauses) == 1 else None


def _clauses(text: str) -> list[str]:
    pieces = _CLAUSE_END.split(_NOT_CHOSEN.sub("", text))
    return list(filter(None, (" ".join(_WORD.findall(piece)) for piece in pieces)))


def _named(clause: str) -> Verdict | None:
    words = clause.lstrip(f"{_CROSSES} ")
    return next((name for name, known in _WORDS.items() if re.fullmatch(known, words, re.IGNORECASE)), None)
