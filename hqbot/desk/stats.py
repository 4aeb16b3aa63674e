"""Catches and the owner's overrides, by guard and by week: `stats`."""

import math
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from hqbot.desk import record
from hqbot.documents.config import GUARDS
from hqbot.documents.message import Block, Message
from hqbot.gate.in_force import ChangedChecks
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.projects.registry import Project
from hqbot.relay.feature import FEATURE as RELAY

WEEKS = 8
_BAR_CELLS = 8  # with the longest guard's name and its figures, a line then fits a phone
# The Stop gate's other warnings are reminders, not catches.
_CATCH_BY_WARNING = (*GUARDS, ChangedChecks.name)


@dataclass
class Count:
    catches: int = 0
    overrides: int = 0


@dataclass(frozen=True)
class Stats:
    project: str | None
    total: Count
    by_guard: dict[str, Count]  # most catches first
    by_week: dict[str, Count]  # by the date of its Monday, oldest first


def count(home: Home, project: Project | None, weeks: int = WEEKS) -> Stats:
    now = time.time()
    by_week = {str(_monday(home, now) - timedelta(weeks=back)): Count() for back in reversed(range(weeks))}
    total, by_guard = Count(), defaultdict[str, Count](Count)
    relayed = {rule.name for rule in RELAY.rules}  # these refuse in the owner's name
    since = now - timedelta(weeks=weeks, days=1).total_seconds()
    for entry in record.entries(home, project, since, "block", "warn", "override"):
        week = by_week.get(str(_monday(home, entry.first_at)))
        if week and entry.rule not in relayed and (entry.outcome != "warn" or entry.rule in _CATCH_BY_WARNING):
            for tally in (total, week, by_guard[entry.rule]):
                tally.overrides += entry.outcome == "override"
                tally.catches += entry.outcome != "override"
    ranked = sorted(by_guard.items(), key=lambda pair: (-pair[1].catches, pair[0]))
    return Stats(project.name if project else None, total, dict(ranked), by_week)


def message(stats: Stats) -> Message:
    subject = stats.project or t("record.all_projects")
    title = Block(t("record.stats_title", subject=subject, n=len(stats.by_week)), "heading")
    if not stats.by_guard:
        return Message([title, Block(t("record.stats_empty"))])
    weeks = {monday[5:]: tally for monday, tally in stats.by_week.items()}
    blocks = [title, Block(t("record.stats_totals", catches=stats.total.catches, overrides=stats.total.overrides))]
    for heading, rows in ((t("record.by_guard"), stats.by_guard), (t("record.by_week"), weeks)):
        blocks += [Block(), Block(heading, "heading"), Block(_chart(rows), "code")]
    return Message([*blocks, Block(t("record.stats_legend"))])


def _chart(rows: Mapping[str, Count]) -> str:
    width = max(map(len, rows))
    scale = _BAR_CELLS / max(_BAR_CELLS, *(max(row.catches, row.overrides) for row in rows.values()))
    lines = []
    for name, row in rows.items():
        allowed = math.ceil(row.overrides * scale)
        bar = "█" * (math.ceil(row.catches * scale) - allowed) + "░" * allowed
        lines.append(f"{name:<{width}} {bar:<{_BAR_CELLS}} {row.catches}" + f" ░{row.overrides}" * bool(allowed))
    return "\n".join(lines)


def _monday(home: Home, moment: float) -> date:
    day = home.settings.local(moment).date()
    return day - timedelta(days=day.weekday())
