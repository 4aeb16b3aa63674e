"""Agent sessions as their hooks reveal them, and from that, who can have edited a file."""

import json
import math
import time
from dataclasses import dataclass, field
from typing import Any, Literal

from hqbot.projects.home import Folder
from hqbot.store import facts
from hqbot.store.database import Database

Author = Literal["owner", "agent", "unknown"]
Phase = Literal["working", "idle", "ended"]

CLIENT_NAMES = {"claude": "Claude Code", "codex": "Codex"}
# An interrupted or killed client sends no event, so silence has to end a turn, and then the session.
_SILENT_TURN_SECONDS = 15 * 60
_SILENT_SESSION_SECONDS = 12 * 3600
_MOST_SPANS = 40
_TOOLS_HEARD = "tools_heard:"
# The clock that stamps files moves in steps, and so runs a little behind.
_FILE_CLOCK_LAG_SECONDS = 0.012


@dataclass
class Baseline:
    """A folder's state at the moment from which an agent answers for changes."""

    snapshot: str
    status: str
    at: float


@dataclass
class Session:
    """One session's dealings with one folder."""

    id: str
    folder_id: int
    client: str
    seen_at: float = 0
    phase: Phase = "idle"
    headless: bool = False
    turn: str = ""
    began_at: float = 0  # of its latest turn
    baseline: Baseline | None = None
    worked: bool = False  # since the baseline, a tool that can write has run, or may have
    in_tool: bool = False
    spans: list[list[float]] = field(default_factory=list)  # from when to when its tools could write
    shell_at: float = 0  # when it last began a shell command
    edited: list[str] = field(default_factory=list)  # paths that its edit tools named
    unconfirmed: list[str] | None = None  # while an edit tool has not ended: what it added to `edited`
    excused: dict[str, str] = field(default_factory=dict)  # path → content that others left between its turns
    rejections: int = 0
    notes: dict[str, Any] = field(default_factory=dict)  # rules' own memory, by rule name

    @property
    def client_name(self) -> str:
        return CLIENT_NAMES.get(self.client, self.client)

    @property
    def is_alive(self) -> bool:
        return self.phase != "ended" and time.time() - self.seen_at < _SILENT_SESSION_SECONDS

    @property
    def is_working(self) -> bool:
        heard = self.in_tool or time.time() - self.seen_at < _SILENT_TURN_SECONDS
        return self.phase == "working" and self.is_alive and heard

    def could_write_at(self, moment: float) -> bool:
        return any(start - _FILE_CLOCK_LAG_SECONDS <= moment <= end for start, end in self.spans)

    def open_span(self, start: float) -> None:
        if not self.spans or self.spans[-1][1] != math.inf:
            self.spans.append([start, math.inf])
        if len(self.spans) > _MOST_SPANS:
            self.spans[:2] = [[self.spans[0][0], self.spans[1][1]]]

    def close_span(self, end: float = 0) -> None:
        if self.spans:
            self.spans[-1][1] = min(self.spans[-1][1], end or time.time())


def save(db: Database, session: Session) -> None:
    state = json.dumps(session, default=vars)
    db.run("INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?)", session.id, session.folder_id, session.seen_at, state)


def change(db: Database, session: Session, **fields: object) -> None:
    """Set these fields and no others, since a parallel hook may have moved the rest on."""
    with db.transaction():
        for latest in _select(db, "id = ? AND folder_id = ?", session.id, session.folder_id):
            vars(latest).update(fields)
            save(db, latest)


def _select(db: Database, where: str, *values: object) -> list[Session]:
    sessions = []
    for row in db.rows(f"SELECT state FROM sessions WHERE {where} ORDER BY seen_at DESC", *values):
        state = json.loads(row[0])
        sessions.append(Session(**state | {"baseline": state["baseline"] and Baseline(**state["baseline"])}))
    return sessions


def by_id(db: Database, session_id: str) -> list[Session]:
    """One for each folder it has been in, the latest first."""
    return _select(db, "id = ?", session_id)


def find(folder: Folder, session_id: str) -> Session | None:
    return next((one for one in by_id(folder.db, session_id) if one.folder_id == folder.id), None)


def in_folder(folder: Folder) -> list[Session]:
    return _select(folder.db, "folder_id = ?", folder.id)


def recent(db: Database, project_id: int | None = None) -> list[Session]:
    """Of one project or all, the latest first."""
    cutoff = time.time() - _SILENT_SESSION_SECONDS
    if project_id is None:
        return _select(db, "seen_at > ?", cutoff)
    return _select(db, "folder_id IN (SELECT id FROM folders WHERE project_id = ?) AND seen_at > ?", project_id, cutoff)


def author(folder: Folder) -> tuple[Author, str]:
    """Who made an edit that is noticed now, and the id of the likeliest session."""
    in_turn = [session for session in recent(folder.db, folder.project.id) if session.phase == "working"]
    here = [session for session in in_turn if session.folder_id == folder.id and session.is_working]
    if here:
        writers = [session for session in here if session.worked]
        likeliest = max(writers or here, key=lambda session: (session.in_tool, session.seen_at))
        return "agent" if writers or not tools_are_heard(folder, likeliest.client) else "unknown", likeliest.id
    if in_turn or not folder.home.is_watching or not has_hooks(folder):
        return "unknown", ""
    return "owner", ""


def has_hooks(folder: Folder) -> bool:
    """Without hooks an agent works unseen."""
    return bool(folder.home.folder(folder.project).recall(facts.HOOKED))


def tools_are_heard(folder: Folder, client: str) -> bool:
    """Each client's hooks are trusted one by one, so one may report its stops and not its tools."""
    return bool(folder.recall(_TOOLS_HEARD + client))


def note_tools_heard(folder: Folder, client: str) -> None:
    if not tools_are_heard(folder, client):
        folder.remember(_TOOLS_HEARD + client, True)
