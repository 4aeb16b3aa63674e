"""One line of doctor's report."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Symptom:
    check: str  # for scripts; the locale has its label
    state: Literal["ok", "warn", "fail"]
    text: str
    fix: str = ""
    project: str = ""
