"""Where every project stands, as plain values."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, get_args

from hqbot.asks import items, ledger, questions
from hqbot.asks.ledger import Ask
from hqbot.asks.reading import Reading
from hqbot.desk.features import FEATURES, KINDS
from hqbot.documents.acceptance import Check
from hqbot.documents.message import shortened
from hqbot.errors import HqError
from hqbot.gate import gave_up, in_force, results
from hqbot.gate.results import Standing, State
from hqbot.gate.scan import scan
from hqbot.locales import t
from hqbot.projects import pauses, sessions
from hqbot.projects.home import Folder, Home
from hqbot.projects.registry import Project
from hqbot.store import events, facts

DAY = 86400
_IDLE_AFTER_SECONDS = DAY
_IDLE_WITHIN_SECONDS = 7 * DAY

# amiss: the owner should look. asked: a card that waits says the same. remark: worth knowing, and no more.
Weight = Literal["amiss", "asked", "remark"]
Note = tuple[Weight, str]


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
        return _is_failing(self.checks)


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
    incidents, live = _incidents(home, since), [session for session in sessions.recent(home.db) if session.is_alive]
    board = []
    for project_id, (main, *worktrees) in folders.items():
        known, declared = readings[main.id]
        checks = standings(main, declared.checks)
        asks = waiting[project_id]
        notes: list[Note] = [("amiss", line) for line in _troubles(main, known, declared.problems)]
        notes += [*_check_notes(known, checks), *_feature_notes(main, asks)]
        notes += [(_weigh(what, asks, checks), line) for what, line in incidents[project_id].items()]
        notes += [
            (weight, f"{folder.path.name}: {line}")
            for folder in worktrees
            for weight, line in _feature_notes(folder, asks)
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


def age(seconds: float) -> str:
    for unit, length in (("days", DAY), ("hours", 3600)):
        if seconds >= length:
            return t(f"board.{unit}", n=int(seconds // length))
    return t("board.minutes", n=max(1, int(seconds // 60)))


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


def _is_failing(checks: Sequence[Standing]) -> bool:
    return any(one.result and one.result.state == "failed" for one in checks)


def _troubles(folder: Folder, known: Reading, problems: list[str]) -> Iterator[str]:
    now = time.time()
    if (until := pauses.paused_until(folder.home, folder.project)) is not None:
        yield (
            t("board.paused_until", time=f"{folder.home.settings.local(until):%m-%d %H:%M}")
            if until
            else t("board.paused")
        )
    if known.problem:
        yield known.problem
    yield from problems
    worked_at = folder.recall(facts.WORKED_AT, 0)
    is_idle = worked_at - known.moved_at > _IDLE_AFTER_SECONDS and now - worked_at < _IDLE_WITHIN_SECONDS
    if is_idle and known.fingerprint and known.state == "active":
        yield t("board.idle", worked=age(now - worked_at), status=age(now - known.moved_at))


def _check_notes(known: Reading, checks: Sequence[Standing]) -> Iterator[Note]:
    """No gate runs the full tier, so every edit leaves it behind: that is its usual state, and nothing is amiss."""
    outdated = [one for one in checks if one.result and not one.is_current]
    overdue = any(one.check.tier == "quick" or _is_failing([one]) for one in outdated)
    groups: list[tuple[Weight, str, list[Standing]]] = [
        ("amiss", "failed", [one for one in checks if _is_failing([one])]),
        ("amiss", "not_run", [one for one in checks if one.result and one.result.state == "not_run"]),
        ("amiss" if overdue else "remark", "outdated", outdated),
        ("remark", "never_run", [one for one in checks if not one.result]),
    ]
    for weight, name, group in groups:
        if group and (name == "failed" or known.state == "active"):
            yield weight, t(f"board.checks_{name}", ids=", ".join(one.check.id for one in group))


def _feature_notes(folder: Folder, waiting: list[Ask]) -> Iterator[Note]:
    for feature in FEATURES:
        if feature.attention:
            yield from (("amiss", line) for line in feature.attention(folder))
        if feature.progress:
            has_asked = any(ask.folder_id == folder.id and KINDS[ask.kind] in feature.kinds for ask in waiting)
            yield from (("asked" if has_asked else "remark", line) for line in feature.progress(folder))


def _weigh(incident: str, waiting: list[Ask], checks: Sequence[Standing]) -> Weight:
    if incident != "gave_up":
        return "amiss"
    if any(ask.kind == gave_up.GaveUp.name for ask in waiting):
        return "asked"
    return "amiss" if _is_failing(checks) else "remark"


def _incidents(home: Home, since: float) -> dict[int, dict[str, str]]:
    """By project, a line for each sort of incident."""
    project_of = {row["id"]: row["project_id"] for row in home.db.rows("SELECT id, project_id FROM folders")}
    details: dict[tuple[int, str], list[str]] = defaultdict(list)
    for ticket in events.since(home.db, since, "gave-up", "missed", "error"):
        details[project_of.get(ticket.folder_id, 0), ticket.outcome.replace("-", "_")].append(ticket.detail)
    dropped = "a.state = 'withdrawn' AND a.kind = ? AND a.closed_at > ?"
    for ask in ledger.select(home.db, dropped, items.QUESTION, since):
        details[ask.project_id, "withdrawn"].append(ask.title)
    lines: dict[int, dict[str, str]] = defaultdict(dict)
    for (project_id, what), texts in details.items():
        lines[project_id][what] = t(f"board.{what}", n=len(texts), last=shortened(texts[-1], 120))
    return lines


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
    return [*lines, *_incidents(home, since)[0].values()]
