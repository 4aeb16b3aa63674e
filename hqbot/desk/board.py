"""Where every project stands, as plain values."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import get_args

from hqbot.asks import items, ledger, questions
from hqbot.asks.ledger import Ask
from hqbot.desk import attention
from hqbot.desk.attention import DAY, Note, Weight
from hqbot.desk.features import KINDS
from hqbot.documents.acceptance import Check
from hqbot.errors import HqError
from hqbot.gate import in_force, results
from hqbot.gate.results import Standing, State
from hqbot.gate.scan import scan
from hqbot.locales import t
from hqbot.projects import sessions
from hqbot.projects.home import Folder, Home
from hqbot.projects.registry import Project
from hqbot.store import facts


@dataclass(frozen=True)
class Row:
    project: Project
    state: str
    summary: str
    waiting: list[Ask]
    blockers: list[Ask]
    checks: list[Standing]
    notes: list[Note]
    agents: list[str]

    def texts(self, *weights: Weight) -> list[str]:
        return [text for weight in weights for own, text in self.notes if own == weight]

    @property
    def attention(self) -> list[str]:
        """Every note, the gravest first."""
        return self.texts(*get_args(Weight))

    @property
    def figures(self) -> list[str]:
        icons = Counter(KINDS[ask.kind].icon for ask in (*self.waiting, *self.blockers))
        counts = [f"{icon} {count}" for icon, count in icons.items()]
        return [*([] if self.state == "active" else [self.state]), *counts, tally(self.checks), *self.agents]

    @property
    def is_failing(self) -> bool:
        return attention.is_failing(self.checks)


def todo(home: Home, project: Project | None = None) -> list[Ask]:
    """The open asks, by project and number."""
    for folder in home.folders(project):
        scan(folder, "wait")
    return open_asks(home, project)


def open_asks(home: Home, project: Project | None = None) -> list[Ask]:
    order = {one.id: index for index, one in enumerate([project] if project else home.registry.projects())}
    asks = ledger.select(home.db, f"a.state = 'open' AND NOT {items.LEAVING}")
    return sorted((ask for ask in asks if ask.project_id in order), key=lambda ask: order[ask.project_id])


def rows(home: Home, since: float | None = None) -> list[Row]:
    """Incidents are counted from `since`, by default a day ago."""
    since = since or time.time() - DAY
    folders: dict[int, list[Folder]] = defaultdict(list)
    readings = {}
    for folder in home.folders():
        readings[folder.id] = questions.sync(folder, "wait"), in_force.sync(folder)
        folders[folder.project.id].append(folder)
    waiting = _by_project(ask for ask in open_asks(home) if ask.kind != items.BLOCKER)
    held = "a.id IN (SELECT ask_id FROM items WHERE missing_since IS NULL)"
    blockers = _by_project(ledger.select(home.db, f"a.kind = ? AND a.state != 'withdrawn' AND {held}", items.BLOCKER))
    incidents = attention.incidents(home, since)
    live = [session for session in sessions.recent(home.db) if session.is_alive]
    board = []
    for project_id, (main, *worktrees) in folders.items():
        known, declared = readings[main.id]
        checks = standings(main, declared.checks)
        asks = waiting[project_id]
        notes = attention.of_project(main, known, declared.problems, checks, asks, incidents[project_id])
        notes += [
            (weight, f"{folder.path.name}: {line}")
            for folder in worktrees
            for weight, line in attention.of_features(folder, asks)
        ]
        ids = {folder.id for folder in folders[project_id]}
        agents = [_agent(session, asks) for session in live if session.folder_id in ids]
        board.append(Row(main.project, known.state, known.summary, asks, blockers[project_id], checks, notes, agents))
    return board


def standings(folder: Folder, checks: Sequence[Check]) -> list[Standing]:
    """A folder whose checks have never run is spared the snapshot."""
    snapshot = None
    if folder.db.value("SELECT 1 FROM results WHERE folder_id = ? LIMIT 1", folder.id):
        with suppress(HqError):
            snapshot = folder.snapshots.take()
    return results.standing(folder, checks, snapshot)


def tally(checks: Sequence[Standing]) -> str:
    """Such as "✅ 2/2", or "❌ 1 ✅ 1/3 stale"."""
    counts = Counter(one.result.state for one in checks if one.result)
    if not counts:
        return t("board.not_run_yet") if checks else t("checks.none")
    parts = [f"{results.ICONS[state]} {counts[state]}" for state in get_args(State)[1:] if counts[state]]
    if counts["passed"]:
        parts.append(f"{results.ICONS['passed']} {counts['passed']}/{len(checks)}")
    if any(one.result and not one.is_current for one in checks):
        parts.append(t("board.stale"))
    return " ".join(parts)


def _by_project(asks: Iterable[Ask]) -> dict[int, list[Ask]]:
    grouped = defaultdict(list)
    for ask in asks:
        grouped[ask.project_id].append(ask)
    return grouped


def _agent(session: sessions.Session, waiting: list[Ask]) -> str:
    asked = [KINDS[ask.kind] for ask in waiting if ask.session == session.id]
    is_held = any(kind.holds_agent for kind in asked)
    state = "working" if session.is_working and not is_held else "waiting" if asked else "idle"
    return t(f"board.agent_{state}", client=session.client_name)


def warnings(home: Home, board: Sequence[Row], since: float | None = None) -> list[str]:
    """What concerns the bot itself, or all projects at once."""
    listing = home.registry.listing()
    lines = [listing.problem] if listing.problem else []
    active = sum(row.state == "active" for row in board)
    if listing.wip_limit and active > listing.wip_limit:
        lines.append(t("board.too_many_active", n=active, limit=listing.wip_limit))
    since = since or time.time() - DAY
    if (aside := home.db.recall(facts.SET_ASIDE)) and aside["at"] > since:
        lines.append(t("store.was_set_aside", name=aside["name"]))
    return [*lines, *attention.incidents(home, since)[0].values()]
