"""Follows each session's turns, so that a stop can be judged against the right baseline."""

import time
from pathlib import Path

from hqbot.gate import changes
from hqbot.gate.event import Event, Moment, Tool
from hqbot.projects import sessions
from hqbot.projects.home import Folder, Home
from hqbot.projects.sessions import Baseline, Session
from hqbot.store import facts

ENDS_TURN = (Moment.STOP, Moment.INTERRUPTED, Moment.SESSION_END)
_IN_TURN = (Moment.BEFORE_TOOL, Moment.PERMISSION, Moment.AFTER_TOOL, Moment.STOP)
_MOST_EDITED_PATHS = 2000


def advance(folder: Folder, event: Event, *, began_elsewhere_at: float = 0) -> Session:
    """`began_elsewhere_at`: when this turn's start was seen in another folder."""
    session = _load(folder, event)
    is_new_turn = bool(event.turn) and event.turn != session.turn and not event.is_subagent
    starts_turn = event.moment is Moment.PROMPT and not event.is_subagent
    missed_start = event.moment in _IN_TURN and (session.phase != "working" or is_new_turn)
    fresh: tuple[Baseline, dict[str, str]] | None = None
    if session.in_tool and (starts_turn or event.moment in (Moment.INTERRUPTED, Moment.SESSION_END)):
        _end_silent_tool(folder, session, event)
    if session.worked:
        if starts_turn and not session.in_tool:
            changes.excuse_later_edits(folder, session)
    elif starts_turn:
        fresh = changes.baseline_now(folder), {}
    elif missed_start and began_elsewhere_at:
        fresh = changes.baseline_at(folder, began_elsewhere_at)
    elif missed_start:
        fresh = changes.accepted(folder), {}

    # Parallel tools bring parallel hooks: the slow part is done, so apply the rest to the latest record.
    with folder.db.transaction():
        excused, session = session.excused, _load(folder, event)
        session.excused |= excused
        if fresh and not session.worked:
            (session.baseline, session.excused), session.edited = fresh, []
        if starts_turn or missed_start:
            if starts_turn or is_new_turn or (session.phase != "working" and not event.is_continued):
                session.rejections = 0
            _leave_tool(session)
            session.phase, session.began_at = "working", time.time() if starts_turn else began_elsewhere_at
            session.turn = session.turn if event.is_subagent else event.turn
            session.worked |= missed_start
        _note(folder, session, event)
        sessions.save(folder.db, session)
    return session


def has_moved_on(folder: Folder, session: Session) -> bool:
    """Whether another turn has begun since this record was read: the user interrupted a stop that was slow."""
    latest = sessions.find(folder, session.id) or session
    return (latest.turn, latest.began_at) != (session.turn, session.began_at)


def note_denied_tool(folder: Folder, session: Session) -> None:
    """No hook will say that it has ended."""
    _leave_tool(session)
    sessions.change(folder.db, session, in_tool=False, spans=session.spans, unconfirmed=None)


def close(folder: Folder, session: Session, snapshot: str) -> None:
    """The stop was let through. `snapshot` is the code it was judged on, if the session worked."""
    if session.worked:
        session.baseline = changes.baseline_now(folder, snapshot)
        changes.accept(folder, session.baseline)
        folder.remember(facts.WORKED_AT, time.time())
    session.phase, session.worked, session.edited, session.excused = "idle", False, [], {}


def distrust_open_turns(home: Home) -> None:
    """The bot was down, so any open turn may have run tools unseen."""
    with home.db.transaction():
        for session in sessions.recent(home.db):
            if session.phase == "working":
                session.worked = True
                if not session.in_tool:
                    session.open_span(session.seen_at)
                    session.close_span()
                sessions.save(home.db, session)


def _load(folder: Folder, event: Event) -> Session:
    return sessions.find(folder, event.session) or Session(event.session, folder.id, event.client)


def _note(folder: Folder, session: Session, event: Event) -> None:
    was_in_tool = session.in_tool
    if event.tool:
        _note_tool(folder, session, event.tool, event.moment)
    elif event.moment in ENDS_TURN:
        _leave_tool(session)
    if event.moment is Moment.STOP:
        # Silence means that a turn only talked, but only where tool hooks are known to fire.
        session.worked |= not sessions.tools_are_heard(folder, event.client)
    elif event.moment is Moment.SESSION_END:
        session.phase = "ended"
    elif event.moment is Moment.INTERRUPTED or (event.moment is Moment.SESSION_START and session.phase == "ended"):
        session.phase = "idle"
    # While work is unjudged, seen_at stays at the last moment at which the session can have written.
    if session.phase == "working" or was_in_tool or not session.worked:
        session.seen_at = time.time()
    session.headless = event.is_headless


def _end_silent_tool(folder: Folder, session: Session, event: Event) -> None:
    """Claude reports no end for a tool that is refused or interrupted, so what the owner did next would be its work."""
    if session.unconfirmed is not None:  # an edit takes no time, so this one was refused
        session.edited = [path for path in session.edited if path not in session.unconfirmed]
    elif (ended_at := event.interrupted_at()) > session.seen_at:
        session.seen_at = ended_at
    else:
        return
    session.close_span(session.seen_at)
    _leave_tool(session)
    fields = "in_tool", "unconfirmed", "edited", "spans", "seen_at"
    sessions.change(folder.db, session, **{name: getattr(session, name) for name in fields})


def _leave_tool(session: Session) -> None:
    session.in_tool, session.unconfirmed = False, None
    session.close_span()


def _note_tool(folder: Folder, session: Session, tool: Tool, moment: Moment) -> None:
    sessions.note_tools_heard(folder, session.client)
    session.in_tool = moment is not Moment.AFTER_TOOL
    if moment is not Moment.PERMISSION:
        session.unconfirmed = [] if tool.paths and session.in_tool else None
    if tool.only_reads:
        return
    session.worked = True
    if session.in_tool:
        session.open_span(time.time())
    else:  # its start may have gone unheard, or a parallel tool may have closed the span
        session.open_span(max(session.seen_at, session.began_at))
        session.close_span()
    if tool.command and session.in_tool:
        session.shell_at = time.time()
    for path in map(Path.resolve, tool.paths):
        if path.is_relative_to(folder.path) and (name := str(path.relative_to(folder.path))) not in session.edited:
            session.edited = [*session.edited[-_MOST_EDITED_PATHS:], name]
            if session.unconfirmed is not None:
                session.unconfirmed.append(name)
