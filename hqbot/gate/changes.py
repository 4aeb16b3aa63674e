"""Which differences in a folder a session answers for."""

import time
from contextlib import suppress

from hqbot.asks import reading, status_file
from hqbot.documents import status
from hqbot.projects import sessions
from hqbot.projects.home import Folder
from hqbot.projects.sessions import Baseline, Session
from hqbot.projects.snapshots import Change, SnapshotGone

_TOOL_LAG_SECONDS = 0.05


def baseline_now(folder: Folder, snapshot: str = "") -> Baseline:
    return Baseline(snapshot or folder.snapshots.take(), reading.last(folder).fingerprint, time.time())


def accept(folder: Folder, baseline: Baseline) -> None:
    folder.remember("accepted", vars(baseline))


def accepted(folder: Folder) -> Baseline:
    """The state at the last judged stop, or at registration. A new worktree starts from its commit."""
    if stored := folder.recall("accepted"):
        return Baseline(**stored)
    text = folder.snapshots.committed_text(status_file.NAME)
    return Baseline(folder.snapshots.committed(), status.fingerprint(text, folder.home.owner_names) if text else "", 0)


def of_session(folder: Folder, session: Session, now: str) -> list[Change]:
    assert session.baseline
    changes = _since(folder, session.baseline, now)
    if not changes:
        return []
    others = [other for other in sessions.recent(folder.db, folder.project.id) if other.id != session.id]
    theirs = {path for other in others if other.folder_id == folder.id and other.worked for path in other.edited}
    droppings = folder.recall("droppings", {})
    return [
        change
        for change in changes
        if change.path in session.edited
        or not (
            change.path in theirs
            or session.excused.get(change.path) == change.new
            or droppings.get(change.path) == [change.old, change.new]
        )
    ]


def excuse_later_edits(folder: Folder, session: Session) -> None:
    """A turn ended unjudged. What was written after its last tool finished is someone else's work."""
    assert session.baseline
    for change in _since(folder, session.baseline, folder.snapshots.take()):
        with suppress(OSError):
            if (folder.path / change.path).lstat().st_ctime > session.seen_at + _TOOL_LAG_SECONDS:
                session.excused[change.path] = change.new


def hand_judged_work_on(folder: Folder, session: Session, judged: list[Change]) -> None:
    """Sessions that share the folder do not answer for files that this one edited and has been judged on."""
    own = {change.path: change.new for change in judged if change.path in session.edited}
    if not own:
        return
    with folder.db.transaction():
        for other in sessions.recent(folder.db, folder.project.id):
            if other.id != session.id and other.folder_id == folder.id and other.phase != "ended":
                other.excused |= own
                sessions.save(folder.db, other)


def _since(folder: Folder, baseline: Baseline, now: str) -> list[Change]:
    try:
        return folder.snapshots.changes(baseline.snapshot, now)
    except SnapshotGone:
        baseline.snapshot = folder.snapshots.committed()
        return folder.snapshots.changes(baseline.snapshot, now)
