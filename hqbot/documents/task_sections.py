"""Where things are in TASK.md. A section opens with a heading, or with a label such as "Goal:"."""

import re
from collections import defaultdict

from hqbot.documents import tables
from hqbot.documents.blocks import Block
from hqbot.documents.inline import without_bold
from hqbot.documents.markdown import scan

TITLE = "title"
BOX = r"[\[［【]\s?[xX✓✔√~/-]?\s?[\]］】]|[✅☑⬜☐]\ufe0f?"
_NAMES = {
    "goal": "goals?|objectives?|intent|目标|目的|任务目标",
    "scope": "scope(?: of (?:changes|work))?|in scope|files|allowed (?:files|paths)|(?:改动|修改)?范围",
    "done": "done|done (?:when|means|criteria)|definition of done|(?:acceptance|success)(?: criteria)?"
    "|完成(?:标准|条件|的定义)?|验收(?:标准|条件)?",
    "steps": "(?:implementation )?(?:plan|steps)|approach|(?:实施|实现|执行)?(?:计划|步骤|方案)",
    "risks": "risks?|risk register|risks (?:and|&) mitigations?|risky (?:operations|commands)"
    "|风险(?:[与和及](?:应对|对策|缓解))?",
    "verification": "verification|verify|test plan|testing|how to verify|验证(?:方式|方法)?",
    "subtasks": "sub[- ]?tasks?|tasks|queue|to ?do|checklist|子任务|任务(?:列表|队列)",
    "dependencies": "(?:new )?dependenc(?:y|ies)|tech(?:nology)? choices?|(?:新增)?依赖|技术选型",
    "review": "self[- ]?review|review|自查|自检|自审",
    "docs": "docs|documentation|文档",
    "rollback": "roll ?back(?: plan)?|回[滚退](?:方案|计划)?",
    "retrospective": "retro(?:spective)?|lessons(?: learned)?|复盘|回顾",
}
_NAME = "|".join(f"(?P<{section}>{names})" for section, names in _NAMES.items())
_SECOND_NAME = "|".join(_NAMES.values())  # as in “Verification plan” and “目标 / Goal”
_HEADING = re.compile(
    rf"(?i)[\W\d_]*+(?:[一二三四五六七八九十]+[、)）])?(?:{_NAME})(?:[ /]*+(?:{_SECOND_NAME}))?"
    r"\s*+(?:[(（][^)）]*[)）])?(?:\s*[:：](?P<rest>.*)|\W*$)"
)
_LABEL = re.compile(rf"(?i)【?(?:{_NAME})\s?(?:】?[:：]|】)(?P<rest>.*)")
_BOLD_NAME = re.compile(rf"(?i)\*\*(?:{_NAME})\*\*")
_LABELS_UNDER = {"steps": ("steps", "risks", "verification"), "review": ("docs", "rollback", "retrospective")}
_COMMENT = re.compile(r"<!--.*?(?:-->|$)")
_NOT_COMMAND = re.compile(r"""^#.*|\s#\s[^'"]*+$|^\$ """)
_TYPED_NUMBER = re.compile(r"\d{1,3}[、）]\s*+")


def read(text: str) -> dict[str, list[str]]:
    """Each section's entries. An entry is a paragraph, a table's row, or a list item with all that is nested in it."""
    entries: dict[str, dict[tuple[int, ...], list[str]]] = defaultdict(dict)
    blocks = [(block, _lines(text, block)) for block in scan(text)]
    sections_at = _section_headings(blocks)
    headed, section, rank, lent_to = "", "", 0, 0
    for block, lines in blocks:
        if block.kind == "heading":
            if named := sections_at.get(block.line):
                headed, rank, lines = _section(named), block.rank, [named["rest"] or ""]
            elif headed and block.rank > rank:
                lines = _subheading(lines[0], headed)
            else:
                entries[TITLE].setdefault((), lines)
                headed, lines = "", []
            section, lent_to = headed, 0
        if lent_to and lent_to not in block.bullets:
            section, lent_to = headed, 0
        rule, part = tables.rule_in(lines) if block.kind == "paragraph" else 0, 0
        for index, line in enumerate(lines):
            label = _LABEL.match(line) if block.kind == "paragraph" and len(block.bullets) < 2 else None
            if rule and index >= rule - 1:
                line, part = _row(lines[rule - 1], line, section) if index > rule else "", index
            elif label and (not headed or _section(label) in _LABELS_UNDER.get(headed, ())):
                section, line = _section(label), label["rest"]
                lent_to = block.bullets[0] if block.bullets else 0
            elif number := _TYPED_NUMBER.match(line):
                line, part = line[number.end() :], index
            if section and line.strip():
                item = block.bullets[: 2 if lent_to else 1] or (-block.line, part)
                entries[section].setdefault(item, []).append(line.strip())
    return {section: ["\n".join(lines) for lines in items.values()] for section, items in entries.items()}


def _section_headings(blocks: list[tuple[Block, list[str]]]) -> dict[int, re.Match[str]]:
    """By line. Where there is a “## Scope”, a “### Files” elsewhere is a mere subheading."""
    headings = [(block, _HEADING.match(lines[0])) for block, lines in blocks if block.kind == "heading"]
    main = {_section(named) for block, named in headings if named and block.rank <= 2}
    return {
        block.line: named for block, named in headings if named and (block.rank <= 2 or _section(named) not in main)
    }


def _subheading(words: str, section: str) -> list[str]:
    if section in ("review", "scope"):
        return [f"{words}:"]
    is_step = section == "steps" and any(map(str.isdigit, words))
    return [f"{words}:"] if is_step or section == "dependencies" else []


def _row(heading: str, row: str, section: str) -> str:
    """As a list item would put it: the box, the subject, and the other cells under their labels."""
    cells = [(column, cell) for column, cell in tables.cells(heading, row) if cell]
    box = next((cell for _, cell in cells if re.fullmatch(BOX, cell)), "")
    (_, subject), *others = [(column, cell) for column, cell in cells if cell != box] or [("", "")]
    details = (cell if section == "review" else f"{column}: {cell}" for column, cell in others)
    return f"{box} {' — '.join([subject, *details])}"


def _section(match: re.Match[str]) -> str:
    return next(section for section in _NAMES if match[section])


def _lines(text: str, block: Block) -> list[str]:
    lines = block.lines(text)
    if block.kind == "fence":
        script = "\n".join(line.strip() for line in lines[1 : -1 if block.closed else None]).replace("\\\n", "")
        return [f"`` {command} ``" for line in script.split("\n") if (command := _NOT_COMMAND.sub("", line).strip())]
    if block.kind == "comment":
        return []
    if block.kind == "paragraph" and not block.bullets:
        lines = [f"{line}:" if _BOLD_NAME.fullmatch(line) else line for line in lines]
    lines = [without_bold(_COMMENT.sub("", line)).strip() for line in lines]
    return [lines[0].strip("# ")] if block.kind == "heading" else lines
