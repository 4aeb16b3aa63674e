"""The record of what the rules caught: `log`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from hqbot.documents.message import Block, Message, shortened
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.projects.registry import Project
from hqbot.redact import redact
from hqbot.store import events
from hqbot.store.events import Outcome

_RETRY_SECONDS = 3600
_DURATION = re.compile(r"· [\d.]+ (s|秒)")
_BRIEF_CHARACTERS = 250


@dataclass
class Entry:
    """One finding with its retries. `at` and `detail` are the latest one's."""

    first_at: float
    at: float
    project: str
    rule: str
    outcome: Outcome
    detail: str
    times: int = 1


def entries(home: Home, project: Project | None, since: float, *outcomes: Outcome) -> list[Entry]:
    """Oldest first. The same finding again within an hour is a retry."""
    folder_by_id = cache(home.folder_by_id)
    found: list[Entry] = []
    latest: dict[tuple[object, ...], Entry] = {}
    for ticket in events.since(home.db, since, *outcomes):
        folder = folder_by_id(ticket.folder_id)
        if folder is None or (project and folder.project.id != project.id):
            continue
        key = folder.id, ticket.rule, ticket.outcome, _DURATION.sub("", ticket.detail.partition("\n")[0])
        entry = latest.get(key)
        if entry and ticket.outcome != "override" and ticket.at - entry.at < _RETRY_SECONDS:
            entry.at, entry.detail, entry.times = ticket.at, ticket.detail, entry.times + 1
        else:
            latest[key] = Entry(ticket.at, ticket.at, folder.label, ticket.rule, ticket.outcome, ticket.detail)
            found.append(latest[key])
    return sorted(found, key=lambda entry: entry.at)


def log(home: Home, project: Project | None, limit: int) -> list[Entry]:
    found = entries(home, project, 0, "block", "warn", "override", "gave-up", "error")[-limit:]
    for entry in found:
        entry.detail = redact(entry.detail)
    return found


def message(home: Home, found: Iterable[Entry], *, is_brief: bool) -> Message:
    """`is_brief`: only the first line of each reason, for a phone."""
    blocks = []
    for entry in found:
        outcome = t(f"record.{entry.outcome.replace('-', '_')}")
        parts = [outcome, f"{home.settings.local(entry.at):%m-%d %H:%M}", entry.project, entry.rule]
        parts += [t("record.times", n=entry.times)] if entry.times > 1 else []
        reason = shortened(entry.detail.partition("\n")[0], _BRIEF_CHARACTERS) if is_brief else entry.detail
        blocks += [Block(" · ".join(parts), "heading"), Block(reason, "text" if is_brief else "code"), Block()]
    return Message(blocks[:-1] or [Block(t("record.log_empty"))])
