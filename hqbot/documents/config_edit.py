"""Edits to hq.toml that keep the owner's comments, layout and line ends."""

import difflib
from collections.abc import Callable, Mapping
from typing import Any

import tomlkit


def set_project(text: str, path: str, is_it: Callable[[str], bool], values: Mapping[str, str] | None) -> str:
    """Set keys in the table whose path `is_it`, adding one for `path` if need be. None removes the table."""
    bom = "\ufeff" * text.startswith("\ufeff")
    text = text.removeprefix(bom)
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
    return bom + _merged(text, tomlkit.dumps(document))


def _merged(old: str, new: str) -> str:
    """tomlkit ends new lines with LF, and deletes with a table the comments that stand above the next."""
    before, after = old.split("\n"), new.split("\n")
    return_mark = "\r" * ("\r\n" in old)
    matcher = difflib.SequenceMatcher(None, [line.removesuffix("\r") for line in before], after, autojunk=False)
    lines = []
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        dropped = kind != "equal"
        lines += [line for line in before[start:end] if not dropped or line.lstrip().startswith("#")]
        lines += [line + return_mark for line in after[new_start:new_end] if dropped]
    if before[-1] in lines[:-1] and not before[-1].endswith("\r"):  # the last line had no end, and needs one now
        lines[:-1] = [line + return_mark if line == before[-1] else line for line in lines[:-1]]
    return "\n".join(lines).removesuffix("\r")
