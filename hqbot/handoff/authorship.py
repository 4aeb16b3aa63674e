"""Who wrote a file, by what the hooks showed. What a file says of its own writer is not asked."""

from pathlib import Path

from hqbot.handoff.records import Delivery
from hqbot.locales import t
from hqbot.projects import sessions
from hqbot.projects.home import Folder
from hqbot.projects.sessions import Session

_LONGEST_DELAY_SECONDS = 60


def writer(folder: Folder, file: Path, signalled_at: float) -> Session | None:
    """Of the sessions at work at the signal, one whose edit tool named the file, or else the last heard from."""
    if not folder.home.is_watching:
        return None
    at_work = [
        session
        for session in sessions.recent(folder.db, folder.project.id)
        if session.folder_id == folder.id
        and (
            (session.is_working and session.worked)
            or (not session.is_working and 0 <= session.seen_at - signalled_at < _LONGEST_DELAY_SECONDS)
        )
    ]
    name = str(file.relative_to(folder.path))
    return max(at_work, key=lambda session: (name in session.edited, session.seen_at), default=None)


def reviewer(folder: Folder, delivery: Delivery, review: Path, signalled_at: float) -> Session | None:
    """Like `writer`, but another agent's being busy is no cover for an author that could have written it."""
    likeliest, name = writer(folder, review, signalled_at), str(review.relative_to(folder.path))
    for author in sessions.by_id(folder.db, delivery.session):
        if likeliest and author.is_working and author.id != likeliest.id:
            if name in author.edited:
                return author
            if author.in_tool and name not in likeliest.edited:
                return None
    return likeliest


def warning(delivery: Delivery, *, session: str = "") -> str:
    """Empty only if the reviewer is known not to be the author."""
    if session and session == delivery.session:
        return t("handoff.own_review")
    if delivery.author and delivery.author == delivery.reviewer:
        return t("handoff.same_agent", agent=delivery.author)
    is_owners_own_program = delivery.by_command and delivery.reviewer not in sessions.CLIENT_NAMES.values()
    return "" if is_owners_own_program or (delivery.author and delivery.reviewer) else t("handoff.perhaps_own_review")
