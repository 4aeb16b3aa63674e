"""The notes under a project on the board and in the brief, and how much each weighs."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from hqbot.asks import items, ledger
from hqbot.asks.ledger import Ask
from hqbot.asks.reading import Reading
from hqbot.desk.features import FEATURES, KINDS
from hqbot.documents.message import shortened
from hqbot.gate import gave_up
from hqbot.gate.results import Standing
from hqbot.locales import t
from hqbot.projects import pauses
from hqbot.projects.home import Folder, Home
from hqbot.store import events, facts

DAY = 86400
_IDLE_AFTER_SECONDS = DAY
_IDLE_WITHIN_SECONDS = 7 * DAY

# amiss: the owner should look. asked: a card that waits says the same. remark: worth knowing, and no more.
Weight = Literal["amiss", "asked", "remark"]
Note = tuple[Weight, str]


def of_project(
    main: Folder,
    known: Reading,
    problems: list[str],
    checks: Sequence[Standing],
    waiting: list[Ask],
    met: dict[str, str],
) -> list[Note]:
    """`met` holds the project's `incidents`."""
    notes: list[Note] = [("amiss", line) for line in _troubles(main, known, problems)]
    notes += [*_check_notes(known, checks), *of_features(main, waiting)]
    return notes + [(_weigh(what, waiting, checks), line) for what, line in met.items()]


def age(seconds: float) -> str:
    for unit, length in (("days", DAY), ("hours", 3600)):
        if seconds >= length:
            return t(f"board.{unit}", n=int(seconds // length))
    return t("board.minutes", n=max(1, int(seconds // 60)))


def is_failing(checks: Sequence[Standing]) -> bool:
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
    overdue = any(one.check.tier == "quick" or is_failing([one]) for one in outdated)
    groups: list[tuple[Weight, str, list[Standing]]] = [
        ("amiss", "failed", [one for one in checks if is_failing([one])]),
        ("amiss", "not_run", [one for one in checks if one.result and one.result.state == "not_run"]),
        ("amiss" if overdue else "remark", "outdated", outdated),
        ("remark", "never_run", [one for one in checks if not one.result]),
    ]
    for weight, name, group in groups:
        if group and (name == "failed" or known.state == "active"):
            yield weight, t(f"board.checks_{name}", ids=", ".join(one.check.id for one in group))


def of_features(folder: Folder, waiting: list[Ask]) -> Iterator[Note]:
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
    return "amiss" if is_failing(checks) else "remark"


def incidents(home: Home, since: float) -> dict[int, dict[str, str]]:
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
