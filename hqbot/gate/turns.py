"""Follows each session's turns, so that a stop can be judged against the right baseline."""

import time
from pathlib import Path

from hqbot.gate import changes
from hqbot.gate.event import Event, Moment, Tool
from hqbot.projects import sessions
from hqbot.projects.home import Folder, Home
from hqbot.projects.sessions import Baseline, Session

_MOST_EDITED_PATHS = 2000
_IN_TURN = (Moment.BEFORE_TOOL, Moment.PERMISSION, Moment.AFTER_TOOL, Moment.STOP)


def advance(folder: Folder, event: Event, *, turn_is_known: bool) -> Session:
    """`turn_is_known`: the session began this turn in another folder, so this one is taken as it stands."""
    session = _load(folder, event)
    fresh: Baseline | None = None
    is_new_turn = bool(event.turn) and event.turn != session.turn and not event.is_subagent
    starts_turn = event.moment is Moment.PROMPT and not event.is_subagent
    missed_start = event.moment in _IN_TURN and (session.phase != "working" or is_new_turn)
    if starts_turn and session.worked and not session.in_tool:
        changes.excuse_later_edits(folder, session)
    elif (starts_turn or missed_start) and not session.worked:
        enters = turn_is_known and event.moment is Moment.BEFORE_TOOL and folder.recall("accepted")
        fresh = changes.baseline_now(folder) if starts_turn or enters else changes.accepted(folder)

    # Parallel tools bring parallel hooks: the slow part is done, so apply the rest to the latest record.
    with folder.db.transaction():
        excused, session = session.excused, _load(folder, event)
        session.excused |= excused
        if fresh and not session.worked:
            session.baseline, session.edited, session.excused = fresh, [], {}
        if starts_turn or missed_start:
            if starts_turn or is_new_turn or (session.phase != "working" and not event.is_continued):
                session.rejections = 0
            session.phase, session.in_tool = "working", False
            session.turn = session.turn if event.is_subagent else event.turn
            session.worked |= missed_start
        if event.tool:
            _note_tool(folder, session, event.tool, event.moment)
        elif event.moment is Moment.STOP:
            # Silence means that a turn only talked, but only where tool hooks are known to fire.
            session.worked |= not folder.recall("tools_heard")
            session.in_tool = False
        elif event.moment is Moment.SESSION_END:
            session.phase = "ended"
        elif event.moment is Moment.INTERRUPTED or (event.moment is Moment.SESSION_START and session.phase == "ended"):
            session.phase = "idle"
        if session.phase == "working" or not session.worked:
            session.seen_at = time.time()
        session.headless = event.is_headless
        sessions.save(folder.db, session)
    return session


def close(folder: Folder, session: Session, snapshot: str) -> None:
    """The stop was let through. `snapshot` is the code it was judged on, if the session worked."""
    if session.worked:
        session.baseline = changes.baseline_now(folder, snapshot)
        changes.accept(folder, session.baseline)
        folder.remember("worked_at", time.time())
    session.phase, session.worked, session.edited, session.excused = "idle", False, [], {}


def distrust_open_turns(home: Home) -> None:
    """The bot was down, so any open turn may have run tools unseen."""
    with home.db.transaction():
        for session in sessions.recent(home.db):
            if session.phase == "working":
                session.worked = True
                sessions.save(home.db, session)


def _load(folder: Folder, event: Event) -> Session:
    known = (session for session in sessions.by_id(folder.db, event.session) if session.folder_id == folder.id)
    return next(known, None) or Session(event.session, folder.id, event.client)


def _note_tool(folder: Folder, session: Session, tool: Tool, moment: Moment) -> None:
    if not folder.recall("tools_heard"):
        folder.remember("tools_heard", True)
    session.in_tool = moment is not Moment.AFTER_TOOL
    session.worked |= not tool.only_reads
    for path in map(Path.resolve, tool.paths):
        if path.is_relative_to(folder.path) and (name := str(path.relative_to(folder.path))) not in session.edited:
            session.edited = [*session.edited[-_MOST_EDITED_PATHS:], name]
