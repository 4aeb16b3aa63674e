"""Items in STATUS.md carry no id. This ties each to its ask: by its whole text, then by a title that is unique."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from hqbot.asks import detours, ledger
from hqbot.asks.items import GRACE_SECONDS, UNMARKED, Held, in_folder, of_ask, release
from hqbot.asks.ledger import Ask
from hqbot.documents import closing
from hqbot.documents.status import Item
from hqbot.projects.home import Folder

# An answered item that comes back bare after this long is asked again. Asking twice is the smaller harm.
_ONE_SAVE_SECONDS = 0.1
_STASH_SECONDS = 600  # a card waits this long for `git stash pop` to bring the answer back


def match(
    folder: Folder, items: Sequence[tuple[str, Item]], *, session: str, saved_at: float, is_first_sight: bool
) -> tuple[list[tuple[Held, Item]], bool]:
    """Open, revise and withdraw asks to fit the items. Also says whether some withdrawal is still undecided."""
    by_text: dict[tuple[str, str], list[Held]] = defaultdict(list)
    for held in in_folder(folder):
        by_text[held.ask.kind, held.ask.key].append(held)
    pairs, unmatched = [], []
    for kind, item in items:
        if twin := _take_twin(folder, by_text[kind, item.text], item, saved_at):
            pairs.append((twin, item))
        else:
            unmatched.append((kind, item))

    absent = [held for twins in by_text.values() for held in twins]
    new_titles = Counter((kind, item.title) for kind, item in unmatched)
    old_titles = Counter((held.ask.kind, held.ask.title) for held in absent)
    for kind, item in unmatched:
        title = kind, item.title
        if dealt_with := _dealt_with(absent, kind, item):
            absent.remove(held := dealt_with)
        elif shared := _shared(folder, kind, item, is_first_sight):
            held = Held(folder.id, shared)
        elif new_titles[title] == old_titles[title] == 1 and (
            earlier := _revisable(folder, absent, title, item, saved_at)
        ):
            absent.remove(held := earlier)
            held.ask = ledger.revise(folder.db, held.ask, item.title, _data(item), key=item.text)
        else:
            is_stashed = detours.is_stashed(folder, item)
            ask = ledger.create(
                folder, kind, item.title, _data(item), key=item.text, session=session, send=not is_stashed
            )
            if is_stashed:
                ledger.snooze(folder.db, ask.id, time.time() + _STASH_SECONDS)
            held = Held(folder.id, ask)
        held.save(folder.db)
        pairs.append((held, item))
    for held, _ in pairs:
        held.missing_since = None
    return pairs, any([_await_or_release(folder, held, saved_at) for held in absent])  # noqa: C419  each must run


def _data(item: Item) -> dict[str, object]:
    data = asdict(item)
    return {name: data[name] for name in ("details", "check", "expect", "suggest", "options", "boxed")}


def _is_asked_again(held: Held, item: Item, saved_at: float) -> bool:
    """An agent has read the answer or removed the answered item, and now the item stands without it."""
    if item.ticked or item.comments or not held.ask.is_answered:
        return False
    away = saved_at - (held.missing_since or saved_at)
    if held.marks == UNMARKED:  # the file has yet to show the answer
        return away > GRACE_SECONDS
    return held.ask.state == "delivered" or away > _ONE_SAVE_SECONDS


def _take_twin(folder: Folder, twins: list[Held], item: Item, saved_at: float) -> Held | None:
    if not twins:
        return None
    shown = item.marks
    # Among identical items, marks tell which is which, and a bare one is first taken for the open ask.
    held = min(twins, key=lambda twin: (twin.marks != shown, twin.ask.state == "delivered"))
    twins.remove(held)
    if _is_asked_again(held, item, saved_at):
        release(folder.db, held)
        return None
    return held


def _dealt_with(absent: list[Held], kind: str, item: Item) -> Held | None:
    """An answered item that the agent has only marked as done asks nothing new."""
    if (shown := item.marks) == UNMARKED:
        return None
    answered = (held for held in absent if held.ask.kind == kind and held.ask.is_answered and held.marks == shown)
    return next((held for held in answered if closing.only_adds_a_report(held.ask.key, item.text)), None)


def _shared(folder: Folder, kind: str, item: Item, is_first_sight: bool) -> Ask | None:
    """The same item in another worktree is the same ask. A new worktree also inherits settled ones from git."""
    inherits = is_first_sight and not folder.is_main
    if not inherits and not folder.db.value(
        "SELECT 1 FROM folders WHERE project_id = ? AND id != ?", folder.project.id, folder.id
    ):
        return None
    candidates = ledger.select(
        folder.db,
        """a.project_id = ? AND a.kind = ? AND a.key = ?
           AND NOT EXISTS (SELECT 1 FROM items WHERE ask_id = a.id AND folder_id = ?)
           AND (? OR EXISTS (SELECT 1 FROM items WHERE ask_id = a.id) AND (a.state = 'open' OR ?))""",
        *(folder.project.id, kind, item.text, folder.id, inherits, item.ticked or bool(item.comments)),
    )
    return candidates[-1] if candidates else None


def _revisable(folder: Folder, absent: list[Held], title: tuple[str, str], item: Item, saved_at: float) -> Held | None:
    held = next((held for held in absent if (held.ask.kind, held.ask.title) == title), None)
    if held is None:  # another item has just been recognised as this one, dealt with
        return None
    is_only_here = len(of_ask(folder.db, held.ask)) == 1
    return (
        held if is_only_here and held.ask.state != "withdrawn" and not _is_asked_again(held, item, saved_at) else None
    )


def _await_or_release(folder: Folder, held: Held, saved_at: float) -> bool:
    held.missing_since = held.missing_since or saved_at
    if time.time() - held.missing_since < GRACE_SECONDS:
        held.save(folder.db)
        return True
    release(folder.db, held)
    return False
