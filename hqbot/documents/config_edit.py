"""Edits to hq.toml that keep the owner's comments, layout and line ends."""

import difflib
import re
from collections.abc import Callable, Mapping
from typing import Any

from hqbot.documents import config

_LINE = re.compile(r".*\n|.+")


def set_project(text: str, path: str, is_it: Callable[[str], bool], values: Mapping[str, str] | None) -> str:
    """Set keys in the table whose path `is_it`, adding one for `path` if need be. None removes the table."""
    import tomlkit  # slow to import, and only init and remove need it

    bom = "\ufeff" * text.startswith("\ufeff")
    line_end, text = "\r\n" if "\r\n" in text else "\n", text.removeprefix(bom)
    lacking = line_end if text and not text.endswith("\n") else ""
    text += lacking
    document: Any = tomlkit.parse(text.replace("\r\n", "\n"))
    tables = document.get("projects", [])
    found = [index for index, table in enumerate(tables) if is_it(table["path"])]
    if values is None:
        for index in reversed(found):
            del tables[index]
    elif found:
        tables[found[-1]].update(values)
    elif tables:
        tables.append({"path": path, **values})
    else:
        document["projects"] = [{"path": path, **values}]
    edited = bom + _merged(text, tomlkit.dumps(document), line_end).removesuffix(lacking)
    config.parse(edited)  # an edit must not leave a file that is refused
    return edited


def _merged(old: str, new: str, line_end: str) -> str:
    """tomlkit ends new lines with LF, and deletes with a table the comments that stand above the next."""
    before, after = _LINE.findall(old), _LINE.findall(new)
    matcher = difflib.SequenceMatcher(None, [line.replace("\r\n", "\n") for line in before], after, autojunk=False)
    lines = []
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        lines += [line for line in before[start:end] if kind == "equal" or line.lstrip().startswith("#")]
        lines += [line.replace("\n", line_end) for line in after[new_start:new_end] if kind != "equal"]
    return "".join(lines)
