"""TASK.md: what an agent means to do, how, and what it says of the result."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from hqbot.documents import task_sections
from hqbot.documents.blocks import apply
from hqbot.documents.inline import mask, unwrap

_FIELDS = {
    "check": "check|verify|test|compatibility(?: check)?|(?:兼容性)?检查|验证|怎么验|兼容性",
    "after": "after|depends on|needs|前置|依赖",
    "reason": "reason|why|理由|原因",
    "comparison": "compared(?: with| to)?|comparison|alternatives?|instead of|对比|比较|备选",
    "changed": "(?:what )?changed|changes|改了什么|改动",
    "tested": "(?:how )?tested|tests|ran|怎么测的|测试",
    "unverified": "unverified|not verified|untested|未验证|没验证什么",
}
_CODE = re.compile(r"(?<!`)(`{1,3})(?!`)(.{1,2000}?)(?<!`)\1(?!`)")
_BOX = re.compile(r"(?m)^[\[［【]\s?([xX✓✔√]?)\s?[\]］】]\s*+|^(✅)\s*+")
_NUMBER = re.compile(r"\d{1,3}(?:[.)]\s|[、）])\s*+")
_UNFILLED = re.compile(r"(?i)\W*+(?:todo|tbd|fixme|xxx|待定|待补充|待填写?)?\W*+|<[^<>]*>")
_NONE = re.compile(
    r"(?i)\W*+(?:(?:none|nothing|n/?a|no new \w+)\b\s*(?:$|[.,;(—–-]|needed|known)|no\W*$|(?:暂?无|没有)(?:$|\W|新))"
)
_EXCLUDES = re.compile(
    r"(?i)\b(?:out of scope|not in scope|do not|don't|not|except|excluding)\s|out of scope|不[包改动含]|范围外"
)
_PATH_LIKE = re.compile(r"[/*]|\.\w")
_SEPARATORS = " \n—–-|;；,，(（"


@dataclass(frozen=True)
class Intent:
    goal: str = ""
    scope: list[str] = field(default_factory=list)
    done: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Subtask:
    title: str
    check: str
    is_ticked: bool
    after: list[int]


@dataclass(frozen=True)
class Dependency:
    name: str
    reason: str
    comparison: str
    check: str


@dataclass(frozen=True)
class Draft:
    title: str
    intent: Intent
    steps: list[str]
    risks: list[str]
    verification: str
    subtasks: list[Subtask]
    dependencies: list[Dependency]
    review: dict[str, str]  # changed, tested, unverified
    docs: str
    rollback: str
    retrospective: str


def parse(text: str) -> Draft:
    sections = task_sections.read(text)

    def entries(name: str) -> list[str]:
        return sections.get(name, [])

    def items(name: str) -> list[str]:
        return [item for entry in entries(name) if (item := _tidy(_BOX.sub("", entry)))]

    goal = " ".join(items("goal"))
    title = re.sub(r"(?i)^(?:task(?:\.md)?|任务)\s*(?:[:：—–-]|$)", "", "".join(entries(task_sections.TITLE)))
    review = _fields("\n".join(entries("review")), "changed", "tested", "unverified")
    listed = [entry for entry in entries("subtasks") if _BOX.match(entry)] or entries("subtasks")
    return Draft(
        title=_tidy(title) or goal,
        intent=Intent(goal, _globs(entries("scope")), items("done")),
        steps=items("steps"),
        risks=items("risks"),
        verification=" ".join(items("verification")),
        subtasks=[one for one in map(_subtask, listed) if one.title and not is_none(one.title)],
        dependencies=[one for one in map(_dependency, entries("dependencies")) if one.name and not is_none(one.name)],
        review={name: answer for name, answer in review.items() if name and answer},
        docs=" ".join(items("docs")),
        rollback=" ".join(items("rollback")),
        retrospective=" ".join(items("retrospective")),
    )


def code_spans(text: str) -> list[str]:
    return [span[2].strip() for span in _CODE.finditer(text)]


def is_none(answer: str) -> bool:
    return _NONE.match(answer) is not None


def _tidy(text: str) -> str:
    """One line; empty if it is only a placeholder. Spaces within backticks are part of a command."""
    line = unwrap(text).replace("\xa0", " ")
    line = apply(line, [(*gap.span(), " ") for gap in re.finditer(r"[ \t]+", mask(line))]).strip()
    return "" if _UNFILLED.fullmatch(line) else line


def _fields(text: str, *names: str) -> dict[str, str]:
    """The text under each label, and under "" what precedes the first."""
    labels = "|".join(f"(?P<{name}>{_FIELDS[name]})" for name in names)
    found = re.finditer(rf"(?im)(?:^|(?<=[\s—–|;；,，。(（]))(?:{labels})\s?[:：?？]++", mask(text))
    cuts = [("", 0, 0), *((label.lastgroup or "", *label.span()) for label in found), ("", len(text), 0)]
    fields: dict[str, list[str]] = {name: [] for name in ("", *names)}
    for (name, _, start), (_, end, _) in pairwise(cuts):
        fields[name].append(_tidy(text[start:end].rstrip(_SEPARATORS)))
    return {name: " ".join(filter(None, parts)) for name, parts in fields.items()}


def _command(text: str) -> str:
    spans = code_spans(text)
    return " && ".join(filter(_tidy, spans)) if spans else text


def _subtask(entry: str) -> Subtask:
    box = _BOX.match(entry)
    fields = _fields(entry[box.end() :] if box else entry, "check", "after")
    number = _NUMBER.match(fields[""])
    after = [int(digits) for digits in re.findall(r"\b\d{1,3}\b", fields["after"])]
    title = _tidy(fields[""][number.end() if number else 0 :])
    return Subtask(title, _command(fields["check"]), bool(box and (box[1] or box[2])), after)


def _dependency(entry: str) -> Dependency:
    fields = _fields(entry, "reason", "comparison", "check")
    return Dependency(fields[""].replace("`", ""), fields["reason"], fields["comparison"], _command(fields["check"]))


def _globs(entries: list[str]) -> list[str]:
    globs = []
    for line in (line for entry in entries for line in _wanted(entry).split("\n")):
        pieces = [piece.strip() for piece in re.split(r"[,，、;；]", line)]
        if spans := code_spans(line):
            globs += spans
        elif all(piece.isascii() and " " not in piece for piece in pieces):
            globs += [piece if piece == "." else piece.rstrip(".") for piece in pieces]
        else:
            words = (word.rstrip(".") for word in re.split(r"[\s,，、;；()（）:：。]", line))
            globs += filter(_PATH_LIKE.search, words)
    named = (glob.removeprefix("./") for glob in globs if "*" in glob or glob == "." or _tidy(glob))
    return list(dict.fromkeys("**" if glob == "." else glob for glob in named))


def _wanted(entry: str) -> str:
    excluded = _EXCLUDES.search(mask(entry))
    return entry[: excluded.start()] if excluded else entry
