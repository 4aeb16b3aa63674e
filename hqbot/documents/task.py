"""TASK.md: what an agent means to do, how, and what it says of the result."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from hqbot.documents import task_scope, task_sections
from hqbot.documents.inline import mask
from hqbot.documents.task_words import is_none, listed_spans, tidy

_FIELDS = {
    "check": "check|compatibility(?: check)?|(?:兼容性)?检查(?:命令)?|兼容性",
    "test": "verify|verification|test|command|验证(?:命令|方式)?|怎么验|命令",  # where nothing is labelled "check"
    "after": "after|depends on|needs|前置|依赖",
    "reason": "reason|why|rationale|理由|原因",
    "comparison": r"compared(?: with| to)?|comparison|alternatives?(?: considered)?|instead of|vs\.?"
    "|对比|比较|备选(?:方案)?",
    "changed": "(?:what |files )?changed|changes|改了什么|改动(?:内容|文件)?",
    "tested": "(?:how (?:it was )?)?tested|tests(?: run)?|ran|怎么测的|测试(?:情况|结果)?",
    "unverified": "unverified|not (?:verified|tested)|untested|未验证(?:项|的?部分)?|没验证什么",
}
_LABEL_START = r"(?:^|(?<=[\s—–|;；,，。(（：→]))[*_]{0,2}"
_LABEL_END = r"[*_]{0,2}(?P<end>\s?[:：?？]++(?:[*_]{1,2}(?=[\s\x00]))?|$| [—–-] )"
_BOX = re.compile(rf"(?m)^(?:{task_sections.BOX})\s*+")
_TICK = re.compile("[xX✓✔√✅☑]")
_TICK_AT_END = re.compile(r"(?m)[✓✔✅]\ufe0f?$")
_NUMBER = re.compile(r"\d{1,3}(?:[.)]\s|[、）])\s*+")
_NOTHING_NEW = re.compile(
    r"(?i)\b(?:no|not|none|nothing|only|existing|standard library|stdlib)(?![\w-])|[无不仅只]|没有|现有|标准库|[:：]$"
)
_SEPARATORS = " \n—–-|;；,，(（:：→"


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
        return [item for entry in entries(name) if (item := tidy(_TICK_AT_END.sub("", _BOX.sub("", entry))))]

    goal = " ".join(items("goal"))
    title = re.sub(r"(?i)^(?:task(?:\.md)?|任务)\s*(?:[:：—–-]|$)", "", "".join(entries(task_sections.TITLE)))
    review = _fields("\n\n".join(entries("review")), "changed", "tested", "unverified")
    subtasks = _with_details(entries("subtasks"), "check", "after")
    dependencies = _with_details(entries("dependencies"), "reason", "comparison", "check")
    return Draft(
        title=tidy(title) or goal,
        intent=Intent(goal, task_scope.globs(entries("scope")), items("done")),
        steps=_steps(items("steps")),
        risks=items("risks"),
        verification=" ".join(items("verification")),
        subtasks=list(filter(None, map(_subtask, subtasks))),
        dependencies=list(filter(None, map(_dependency, dependencies))),
        review={name: answer for name, answer in review.items() if name and answer},
        docs=" ".join(items("docs")),
        rollback=" ".join(items("rollback")),
        retrospective=" ".join(items("retrospective")),
    )


def _steps(items: list[str]) -> list[str]:
    """A caption such as “Step 1:” and the entry under it are one step."""
    steps: list[str] = []
    for before, item in pairwise(["", *items]):
        is_under_caption = before.endswith((":", "：")) and not item.endswith((":", "："))
        steps.append(f"{steps.pop()} {item}" if is_under_caption else item)
    return steps


def _labels(text: str, *names: str) -> list[re.Match[str]]:
    """Blank lines part the entries. A label that opens one outranks the same word within another."""
    labels = "|".join(f"(?P<{name}>{_FIELDS[name]})" for name in names)
    found = list(re.finditer(f"(?im){_LABEL_START}(?:{labels}){_LABEL_END}", mask(text)))
    opening = [one for one in found if not one.start() or text.endswith("\n\n", 0, one.start())]
    starts, opened = {one.start() for one in opening}, {_name(one) for one in opening}
    return [one for one in found if one.start() in starts or (_name(one) not in opened and one["end"].strip(" —–-"))]


def _name(label: re.Match[str]) -> str:
    return next(name for name, words in label.groupdict().items() if words)


def _with_details(entries: list[str], *names: str) -> list[str]:
    """An entry such as “Reason: …” belongs to the one before it."""
    joined: list[list[str]] = []
    for entry in entries:
        if joined and any(label.start() == 0 for label in _labels(entry, *names)):
            joined[-1].append(entry)
        else:
            joined.append([entry])
    return ["\n".join(parts) for parts in joined]


def _fields(text: str, *names: str) -> dict[str, str]:
    """The text or command under each label, and under "" what precedes the first."""
    cuts = [("", 0, 0), *((_name(label), *label.span()) for label in _labels(text, *names)), ("", len(text), 0)]
    fields: dict[str, list[str]] = {name: [] for name in ("", *names)}
    for (name, _, start), (_, end, _) in pairwise(cuts):
        fields[name].append(tidy(text[start:end].rstrip(_SEPARATORS)))
    return {
        name: _command(parts) if name in ("check", "test") else " ".join(filter(None, parts))
        for name, parts in fields.items()
    }


def _command(parts: list[str]) -> str:
    """With no backticks, Chinese is a description rather than a command."""
    commands = (command for part in parts for command in listed_spans(part) or [part] * part[:1].isascii())
    return " && ".join(filter(tidy, commands))


def _subtask(entry: str) -> Subtask | None:
    """None for a note, which has neither a box nor a check."""
    box = _BOX.match(entry)
    text = f" {entry[box.end() if box else 0 :]}"  # no label opens it, since a title too may begin “Test:”
    fields = _fields(text, "check", "after")
    if not _labels(text, "check") and (other := _fields(text, "test", "after"))[""]:
        fields = other | {"check": other["test"]}
    number = _NUMBER.match(fields[""])
    after = [int(digits) for digits in re.findall(r"\b\d{1,3}\b", fields["after"])]
    title = tidy(fields[""][number.end() if number else 0 :]) or fields["check"]
    is_subtask = title and not is_none(title) and (box or fields["check"])
    return Subtask(title, fields["check"], bool(box and _TICK.search(box[0])), after) if is_subtask else None


def _dependency(entry: str) -> Dependency | None:
    """None for a caption, or a note such as “Standard library only.”"""
    fields = _fields(entry, "reason", "comparison", "check")
    name = fields.pop("").replace("`", "")
    is_note = not any(fields.values()) and _NOTHING_NEW.search(entry)
    return Dependency(name, **fields) if name and not is_none(name) and not is_note else None
