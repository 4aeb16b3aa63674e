"""Keeps a folder's STATUS.md and the database in agreement. Nothing else writes to that file."""

import time
import zlib
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from typing import Literal

from hqbot import files, limits, project_files
from hqbot.asks import detours, items, ledger, marks, matching, reading
from hqbot.asks.kind import Kind
from hqbot.asks.reading import Reading
from hqbot.documents import status
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects import sessions
from hqbot.projects.home import Folder
from hqbot.store import facts

NAME = project_files.STATUS
Patience = Literal["skip", "wait", "read"]  # what to do about a file that looks half-written

_PASSES = 6
_TABLES_KNOWN = 300
_CUT_AT_LINE_END_SECONDS, _CUT_IN_LINE_SECONDS = 2, 8


def lock(folder: Folder) -> AbstractContextManager[None]:
    """One for the whole project, since worktrees share asks."""
    return folder.home.lock(f"status-{folder.project.id}")


def sync(folder: Folder, kinds: Mapping[str, Kind], patience: Patience = "skip") -> Reading:
    known = reading.last(folder)
    is_due = known.is_due or (known.has_old_table and patience == "read")
    if not is_due and known.stamp == files.stamp(folder.path / NAME):
        return known
    deadline = time.monotonic() + (_CUT_AT_LINE_END_SECONDS if patience == "wait" else 0)
    while True:
        with lock(folder):
            for _ in range(_PASSES):  # each write is followed by a pass that sees it in the file
                outcome = _read_and_write(folder, kinds, patience)
                if outcome != "again":
                    break
        if outcome != "unfinished" or time.monotonic() > deadline:
            return reading.last(folder)
        time.sleep(files.CLOCK_TICK_SECONDS)


def set_table(folder: Folder, body: str) -> None:
    """The next sync puts this in the ✅ block, and puts it back whenever it is altered."""
    # Or else `prettier --check .` fails on a block that the agent may not touch.
    body = f"<!-- prettier-ignore-start -->\n{body.strip()}\n<!-- prettier-ignore-end -->"
    with folder.db.transaction():
        last = folder.recall("table")
        earlier = list(dict.fromkeys([*last.get("earlier", []), _mark(last["body"])])) if last else []
        del earlier[1:-_TABLES_KNOWN]  # the first may be the only one that was ever committed
        folder.remember("table", {"body": body, "is_new": True, "earlier": earlier})
        reading.make_due(folder)


def _read_and_write(
    folder: Folder, kinds: Mapping[str, Kind], patience: Patience
) -> Literal["done", "again", "unfinished"]:
    path, owners = folder.path / NAME, folder.home.owner_names
    stamp = files.stamp(path)
    try:
        text = files.read(path)
        if text is None:
            raise HqError(t("asks.no_status") if folder.path.is_dir() else t("config.folder_gone"))
        saved_at = time.time() - files.age(path)
        parsed = status.parse(text, owners)
        listed = items.listed(parsed)
        if len(listed) > limits.QUESTIONS_PER_PROJECT:
            raise HqError(t("asks.too_many", n=len(listed), limit=limits.QUESTIONS_PER_PROJECT))
    except HqError as error:
        _note_problem(folder, str(error), stamp=stamp, fingerprint="", is_due=False)
        answered = (held for held in items.in_folder(folder) if held.ask.is_answered)
        behind = [held for held in answered if held.marks != marks.of_answers(ledger.answers(folder.db, held.ask))]
        _note_unwritten(folder, behind, str(error))
        return "done"
    earlier: str | None = folder.recall(facts.STATUS_TEXT)
    if patience != "read" and earlier and _looks_unfinished(folder, earlier, text, parsed, time.time() - saved_at):
        reading.make_due(folder)
        return "unfinished"

    fingerprint = status.fingerprint(text, owners)
    with folder.db.transaction():
        author, session = sessions.author(folder)
        if earlier is None and folder.is_main and author != "agent":
            author = "owner"  # answers from before the project was registered
        if author != "unknown":
            detours.follow(folder, listed, fingerprint, session)
        pairs, is_waiting = matching.match(
            folder, listed, session=session, saved_at=saved_at, is_first_sight=earlier is None
        )
        changes, behind = [], []
        for held, item in pairs:
            if wanted := marks.reconcile(folder, kinds[held.ask.kind], held, item, author, session):
                changes.append((item, wanted, held.ask.data["boxed"]))
                behind.append(held)
            held.save(folder.db)
        table = _table_to_write(folder, text)
        # Git brings old tables back, and a write now would make `git stash pop` or the next checkout fail.
        if has_old_table := bool(table) and not changes and patience != "read" and _shows_old_table(folder, text):
            table = ""
        known = reading.last(folder)
        moved_at = known.moved_at if fingerprint == known.fingerprint else saved_at
        is_due = bool(is_waiting or changes or table or time.time() - saved_at < files.CLOCK_TICK_SECONDS)
        upcoming = [item.title for item in parsed.next if not item.ticked]
        now = Reading(stamp, is_due, "", fingerprint, moved_at, parsed.summary, parsed.state, upcoming, has_old_table)
        reading.save(folder, now)
        if text != earlier:
            folder.remember(facts.STATUS_TEXT, text)
    if not changes and not table:
        _note_unwritten(folder, [held for held, _ in pairs], "")
        return "done"

    updated = status.set_marks(text, changes, folder.home.settings.owner_name) if changes else text
    files.remove_drafts(path)
    try:
        with suppress(files.ChangedMeanwhile):
            files.write(path, status.set_verify_block(updated, table) if table else updated, replacing=text)
    except HqError as error:
        _note_problem(folder, str(error))
        _note_unwritten(folder, behind, str(error))
        return "done"
    return "again"


def _looks_unfinished(folder: Folder, earlier: str, text: str, parsed: status.Status, age: float) -> bool:
    """Whether a program may be in the middle of saving: the file has just lost its end."""
    at_line_end = text.endswith("\n")
    if age > (_CUT_AT_LINE_END_SECONDS if at_line_end else _CUT_IN_LINE_SECONDS):
        return False
    if len(text.rstrip()) >= len(earlier.rstrip()):
        return False
    if earlier.startswith(text):
        return True
    present = {item.text for _, item in items.listed(parsed)}
    has_lost_item = any(held.ask.key not in present and not held.missing_since for held in items.in_folder(folder))
    return earlier.endswith("\n") and not at_line_end and has_lost_item


def _table_to_write(folder: Folder, text: str) -> str:
    shown, table = status.verify_block(text), folder.recall("table")
    if table is None:
        if shown is not None:
            folder.remember("table", {"body": shown, "is_new": False})
        return ""
    if shown == table["body"]:
        if table["is_new"]:
            folder.remember("table", table | {"is_new": False})
        return ""
    if shown is None and not table["is_new"]:
        return ""
    if not table["body"]:
        folder.remember("table", table := {"body": t("asks.no_results"), "is_new": True})
    return str(table["body"])


def _shows_old_table(folder: Folder, text: str) -> bool:
    shown, table = status.verify_block(text), folder.recall("table")
    return shown is not None and not table["is_new"] and _mark(shown) in table.get("earlier", [])


def _mark(body: str) -> int:
    return zlib.crc32(body.encode(errors="replace"))


def _note_problem(folder: Folder, problem: str, **fields: object) -> None:
    with folder.db.transaction():
        folder.remember(facts.READING, vars(reading.last(folder)) | fields | {"problem": problem})


def _note_unwritten(folder: Folder, asks: list[items.Held], cause: str) -> None:
    """A card says so while its answer cannot be written."""
    for held in asks:
        if held.ask.data.get("unwritten", "") != cause:
            ledger.annotate(folder.db, held.ask.id, unwritten=cause)
