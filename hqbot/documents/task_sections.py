"""Where things are in TASK.md. A section opens with a heading, or with a label such as "Goal:"."""

import re
from collections import defaultdict

from hqbot.documents.blocks import Block
from hqbot.documents.inline import without_bold
from hqbot.documents.markdown import scan

TITLE = "title"
_NAMES = {
    "goal": "goals?|objectives?|intent|目标|目的|任务目标",
    "scope": "scope|in scope|files|allowed (?:files|paths)|(?:改动|修改)?范围",
    "done": "done|done (?:when|means|criteria)|definition of done|(?:acceptance|success)(?: criteria)?"
    "|完成(?:标准|条件|的定义)?|验收(?:标准|条件)?",
    "steps": "(?:implementation )?(?:plan|steps)|approach|(?:实施|执行)?(?:计划|步骤|方案)",
    "risks": "risks?|risk register|risks and mitigations?|risky (?:operations|commands)|风险",
    "verification": "verification|verify|test plan|testing|how to verify|验证(?:方式|方法)?",
    "subtasks": "sub[- ]?tasks?|tasks|queue|to ?do|checklist|子任务|任务(?:列表|队列)",
    "dependencies": "(?:new )?dependenc(?:y|ies)|tech(?:nology)? choices?|(?:新增)?依赖|技术选型",
    "review": "self[- ]?review|review|自查|自检|自审",
    "docs": "docs|documentation|文档",
    "rollback": "roll ?back(?: plan)?|回[滚退](?:方案|计划)?",
    "retrospective": "retro(?:spective)?|lessons(?: learned)?|复盘|回顾",
}
_NAME = "|".join(f"(?P<{section}>{names})" for section, names in _NAMES.items())
_HEADING = re.compile(
    rf"(?i)[\W\d_]*+(?:[一二三四五六七八九十]+、)?(?:{_NAME})\s*+(?:[(（][^)）]*[)）])?(?:\s*[:：](?P<rest>.*)|\W*$)"
)
_LABEL = re.compile(rf"(?i)(?:{_NAME})\s?[:：](?P<rest>.*)")
_LABELS_UNDER = {"steps": ("steps", "risks", "verification"), "review": ("docs", "rollback", "retrospective")}
_COMMENT = re.compile(r"<!--.*?(?:-->|$)")


def read(text: str) -> dict[str, list[str]]:
    """Each section's entries. An entry is a paragraph, or a list item with all that is nested in it."""
    entries: dict[str, dict[tuple[int, ...], list[str]]] = defaultdict(dict)
    headed, section, rank, lent_to = "", "", 0, 0
    for block in scan(text):
        lines = _lines(text, block)
        if block.kind == "heading":
            words = lines[0].strip("# ") if lines else ""
            if named := _HEADING.match(words):
                headed, rank, lines = _section(named), block.rank, [named["rest"] or ""]
            elif headed not in ("", "scope") and block.rank > rank:  # under Scope it may be "Out of scope"
                lines = [f"{words}:"] if headed == "review" else []
            else:
                entries[TITLE].setdefault((), [words])
                headed, lines = "", []
            section, lent_to = headed, 0
        if lent_to and lent_to not in block.bullets:
            section, lent_to = headed, 0
        for line in lines:
            label = _LABEL.match(line) if block.kind == "paragraph" and len(block.bullets) < 2 else None
            if label and (not headed or _section(label) in _LABELS_UNDER.get(headed, ())):
                section, line = _section(label), label["rest"]
                lent_to = block.bullets[0] if block.bullets else 0
            if section and line.strip():
                item = block.bullets[: 2 if lent_to else 1] or (-block.line,)
                entries[section].setdefault(item, []).append(line.strip())
    return {section: ["\n".join(lines) for lines in items.values()] for section, items in entries.items()}


def _section(match: re.Match[str]) -> str:
    return next(section for section in _NAMES if match[section])


def _lines(text: str, block: Block) -> list[str]:
    lines = block.lines(text)
    if block.kind == "fence":
        return [f"`` {line.strip()} ``" for line in lines[1 : -1 if block.closed else None] if line.strip()]
    return [] if block.kind == "comment" else [without_bold(_COMMENT.sub("", line)).strip() for line in lines]
