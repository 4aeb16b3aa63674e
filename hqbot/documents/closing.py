"""Some agents mark an item as dealt with, instead of removing it."""

import re

_STRUCK_THROUGH = re.compile(r"~~(?:(?!~~).)*+(?:~~)?", re.DOTALL)
_DECORATION = re.compile(r"[*~\s]+")
_REPORT = re.compile(
    r"[\W_]*?(?:✅|done|resolved|implemented|applied|completed|handled|fixed|answered|已(?:完成|处理|解决|实现|落实|答复))"
    r"[^?？]*",
    re.IGNORECASE,
)


def is_struck_through(title: str) -> bool:
    return bool(_STRUCK_THROUGH.fullmatch(title))


def only_adds_a_report(old: str, new: str) -> bool:
    """Whether `new` is all of `old` with a remark such as "done in 3f2a" before or after it."""
    before, kept, after = _DECORATION.sub("", new).partition(_DECORATION.sub("", old))
    return bool(kept and (before or after) and all(_REPORT.fullmatch(part) for part in (before, after) if part))
