"""Check results. One counts only for the content and the command that it ran on."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hqbot.documents.acceptance import Check
from hqbot.documents.message import Block
from hqbot.documents.status import table_cell
from hqbot.locales import t
from hqbot.projects.home import Folder

State = Literal["passed", "failed", "not_run"]
ICONS: dict[State, str] = {"passed": "✅", "failed": "❌", "not_run": "⏸"}


@dataclass(frozen=True)
class Result:
    id: str
    tier: str
    state: State
    cause: str  # why it did not pass
    seconds: float
    tail: str
    at: float

    @property
    def line(self) -> str:
        parts = [f"{ICONS[self.state]} {self.id}", self.cause, t("checks.seconds", seconds=self.seconds)]
        return " · ".join(filter(None, parts))

    @property
    def blocks(self) -> list[Block]:
        return [Block(self.line), *([Block(self.tail, "output")] if self.tail and self.state != "passed" else [])]


@dataclass(frozen=True)
class Standing:
    check: Check
    result: Result | None
    is_current: bool


def _signature(check: Check) -> str:
    return f"{check.id} {check.timeout} {check.command}"


def save(folder: Folder, check: Check, snapshot: str, result: Result) -> None:
    values = folder.id, _signature(check), snapshot, result.at, json.dumps(vars(result))
    folder.db.run("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?)", *values)


def standing(folder: Folder, checks: Sequence[Check], snapshot: str | None) -> list[Standing]:
    """Each check's result for this snapshot, or else its latest."""
    standings = []
    for check in checks:
        row = folder.db.row(
            """SELECT data, snapshot IS ? AS is_current FROM results WHERE folder_id = ? AND signature = ?
               ORDER BY is_current DESC, at DESC LIMIT 1""",
            *(snapshot, folder.id, _signature(check)),
        )
        standings.append(Standing(check, Result(**json.loads(row[0])) if row else None, bool(row and row[1])))
    return standings


def table(folder: Folder, standings: Sequence[Standing]) -> str:
    """The ✅ block of STATUS.md."""
    if not standings:
        return t("checks.none")
    lines = [t("checks.table_heading"), "|---|---|---|---|---|---|"]
    for one in standings:
        cells = [one.check.id, one.check.tier, "–", "–", "–", "–"]
        if result := one.result:
            cells[2:] = (
                f"{ICONS[result.state]} {result.cause}".strip(),
                t("checks.seconds", seconds=result.seconds),
                f"{folder.home.settings.local(result.at):%Y-%m-%d %H:%M}",
                t("checks.current" if one.is_current else "checks.outdated"),
            )
        lines.append(f"| {' | '.join(map(table_cell, cells))} |")
    return "\n".join(lines)
