"""Which differences in a folder a session answers for."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hqbot import project_files
from hqbot.asks import reading, status_file
from hqbot.documents import status
from hqbot.gate import droppings
from hqbot.projects import sessions, worktrees
from hqbot.projects.home import Folder
from hqbot.projects.sessions import Baseline, Session
from hqbot.projects.snapshots import Change, SnapshotGone
from hqbot.store import facts


def baseline_now(folder: Folder, snapshot: str = "") -> Baseline:
    return Baseline(snapshot or folder.snapshots.take(), reading.last(folder).fingerprint, time.time())


def accept(folder: Folder, baseline: Baseline) -> None:
    folder.remember(facts.ACCEPTED, vars(baseline))


def accepted(folder: Folder) -> Baseline:
    """The state at the last judged stop, or at registration. A new worktree starts from the commit it was made at."""
    born_at, stored = worktrees.born_at(folder.path), folder.recall(facts.ACCEPTED)
    if stored and stored["at"] > born_at:
        return Baseline(**stored)
    commit = worktrees.first_commit(folder.path)
    text = folder.snapshots.committed_text(status_file.NAME, commit)
    fingerprint = status.fingerprint(text, folder.home.owner_names) if text else ""
    return Baseline(folder.snapshots.committed(commit), fingerprint, born_at)


def baseline_at(folder: Folder, moment: float) -> tuple[Baseline, dict[str, str]]:
    """For a turn that reaches this folder after it began: a baseline, and the differences from it that are older."""
    baseline, now = replace(accepted(folder), at=moment), baseline_now(folder)
    found = _since(folder, baseline, now.snapshot)
    older = {change.path: change.new for change in found if written_at(folder, change.path) < moment}
    if written_at(folder, status_file.NAME) < moment:
        baseline.status = now.status
    return (replace(baseline, snapshot=now.snapshot), {}) if len(older) == len(found) else (baseline, older)


def of_session(folder: Folder, session: Session, now: str) -> list[Change]:
    assert session.baseline
    found = _since(folder, session.baseline, now)
    if not found:
        return []
    others = [other for other in _others(folder, session) if other.seen_at > session.baseline.at or other.in_tool]
    named_by_others = {path for other in others for path in other.edited}
    edited, is_dropping = set(session.edited), droppings.recogniser(folder)

    def is_anothers(change: Change) -> bool:
        moment = written_at(folder, change.path)
        signs = change.path in named_by_others, any(other.could_write_at(moment) for other in others)
        return all(signs) if session.could_write_at(moment) or not change.new else any(signs)

    def is_excused(change: Change) -> bool:
        if session.excused.get(change.path) == change.new or is_dropping(change):
            return True
        return bool(others) and is_anothers(change)

    inner = {
        str(one.path.relative_to(folder.path) / name)
        for one in folder.home.folders_inside(folder)
        for name in project_files.DOCUMENTS
    }
    code = (change for change in found if change.path not in inner)
    return [change for change in code if change.path in edited or not is_excused(change)]


def last_remedy_at(folder: Folder, session: Session) -> float:
    """When the session may last have mended a failure outside the code: by a command, or in an ignored file."""
    edits = (written_at(folder, path) for path in session.edited if path != status_file.NAME)
    return max([session.shell_at, *edits])


def excuse_later_edits(folder: Folder, session: Session) -> None:
    """A turn ended unjudged. What was written after its last tool finished is someone else's work."""
    assert session.baseline
    found = _since(folder, session.baseline, folder.snapshots.take())
    later = {change.path: change.new for change in found if written_at(folder, change.path) > session.seen_at}
    # A directory's time also moves when STATUS.md is saved, so a deletion's date counts only beside other work.
    if any(later.values()) or session.shell_at < session.baseline.at:
        session.excused |= later


def hand_judged_work_on(folder: Folder, session: Session, judged: list[Change]) -> None:
    """Sessions that share the folder do not answer for files that this one edited and has been judged on."""
    own = {change.path: change.new for change in judged if change.path in session.edited}
    if not own:
        return
    with folder.db.transaction():
        for other in _others(folder, session):
            if other.phase == "working" or other.worked:
                other.excused |= own
                sessions.save(folder.db, other)


def _others(folder: Folder, session: Session) -> list[Session]:
    recent = sessions.recent(folder.db, folder.project.id)
    return [other for other in recent if other.id != session.id and other.folder_id == folder.id]


def written_at(folder: Folder, path: str) -> float:
    """A deleted file is dated by the directory that it left."""
    for place in (Path(path), *Path(path).parents):
        with suppress(OSError):
            return (folder.path / place).lstat().st_ctime
    return 0


def _since(folder: Folder, baseline: Baseline, now: str) -> list[Change]:
    try:
        return folder.snapshots.changes(baseline.snapshot, now)
    except SnapshotGone:
        baseline.snapshot = folder.snapshots.committed()
        return folder.snapshots.changes(baseline.snapshot, now)
