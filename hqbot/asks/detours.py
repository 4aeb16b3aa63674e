"""`git stash`, or a look at another branch, takes answered items out of STATUS.md and then brings them back.

That is no new question and no forgery, provided that the file says what it said before, and that it all happens within
an hour: in one agent's turn, or with no agent at work.
"""

import time
from collections.abc import Sequence

from hqbot import project_files
from hqbot.asks import items, ledger, marks, reading
from hqbot.asks.items import UNMARKED, Held
from hqbot.documents.status import Item, Marks
from hqbot.locales import t
from hqbot.projects import sessions, worktrees
from hqbot.projects.home import Folder

_LONGEST_SECONDS = 3600
_ONE_COMMAND_SECONDS = 5


def follow(folder: Folder, listed: Sequence[tuple[str, Item]], fingerprint: str, session_id: str) -> None:
    """Before the items are matched: note the answered ones that have left, and hold again those that are back."""
    session = sessions.find(folder, session_id)
    turn = [session_id, session.began_at] if session else [session_id]
    stored = folder.recall("detour")
    noted: dict[str, tuple[str, float]] = stored["left"] if stored and stored["turn"] == turn else {}
    earlier = {ask_id: left for ask_id, left in noted.items() if time.time() - left[1] < _LONGEST_SECONDS}
    shown = {(kind, item.text, item.marks) for kind, item in listed}
    held, left = items.in_folder(folder), dict(earlier)
    for one in held:
        if one.marks != UNMARKED and not one.missing_since and (one.ask.kind, one.ask.key, one.marks) not in shown:
            left[str(one.ask.id)] = reading.last(folder).fingerprint, time.time()
    for ask_id, (left_from, left_at) in earlier.items():
        if left_from == fingerprint and all(one.ask.id != int(ask_id) for one in held):
            _hold_again(folder, ledger.get(folder.db, int(ask_id)), left_at, shown, held)
    if left != earlier:
        folder.remember("detour", {"turn": turn, "left": left})


def is_stashed(folder: Folder, item: Item) -> bool:
    """Whether this item was answered before, and the file was saved by `git stash`."""
    checkout = worktrees.checkout_of(folder.path)
    if checkout is None:
        return False
    try:
        stashed_at = (checkout.common_dir / "logs/refs/stash").stat().st_mtime
        saved_at = (folder.path / project_files.STATUS).stat().st_mtime
    except OSError:
        return False
    if abs(saved_at - stashed_at) > _ONE_COMMAND_SECONDS:
        return False
    earlier = ledger.select(folder.db, "a.project_id = ? AND a.key = ?", folder.project.id, item.text)
    return any(ask.is_answered for ask in earlier)


def _hold_again(
    folder: Folder, ask: ledger.Ask, left_at: float, shown: set[tuple[str, str, Marks]], held: list[Held]
) -> None:
    """If the item stood unanswered meanwhile, it was asked anew. An answer given to that one stands instead."""
    owners = marks.of_answers(ledger.answers(folder.db, ask))
    stand_ins = [one for one in held if one.ask.key == ask.key and one.ask.created_at >= left_at]
    if (
        owners != UNMARKED
        and (ask.kind, ask.key, owners) in shown
        and not any(one.ask.is_answered for one in stand_ins)
    ):
        Held(folder.id, ask, owners).save(folder.db)
        for one in stand_ins:
            ledger.close(folder.db, one.ask.id, "expired", t("asks.answered_before", ask=ask.label))
            items.release(folder.db, one)
