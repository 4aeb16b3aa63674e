"""Once a day, drops what nobody will ask for again, so that the home stays small."""

import shutil
import time
from contextlib import suppress

from hqbot import files
from hqbot.desk import brief_files, verifying
from hqbot.desk.attention import DAY
from hqbot.desk.features import FEATURES
from hqbot.errors import HqError
from hqbot.gate import findings, verify
from hqbot.projects import sessions
from hqbot.projects.home import Folder, Home
from hqbot.store import facts

EVENT_DAYS = 371  # `hqbot stats` looks back up to 52 weeks
CHAT_DAYS = 90
OTHER_DAYS = 30

_SETTLED = """SELECT id FROM asks WHERE state IN ('delivered', 'withdrawn', 'expired')
              AND coalesce(closed_at, revised_at) < :cutoff AND id NOT IN (SELECT ask_id FROM items)"""
_OLD_ROWS = {
    "events": (EVENT_DAYS, "at < :cutoff"),
    "sessions": (OTHER_DAYS, "seen_at < :cutoff"),
    "mail": (OTHER_DAYS, f"told_at < :cutoff AND (ask_id IS NULL OR ask_id IN ({_SETTLED}))"),
    "posts": (CHAT_DAYS, f"at < :cutoff AND (topic NOT LIKE 'ask:%' OR substr(topic, 5) + 0 IN ({_SETTLED}))"),
    # A brief file's keys keep its marks from being applied again.
    "once": (CHAT_DAYS, "at < :cutoff AND NOT EXISTS (SELECT 1 FROM briefs WHERE instr(key, 'brief:' || name || ':'))"),
    "results": (
        OTHER_DAYS,
        """at < :cutoff AND at < (SELECT max(at) FROM results AS later
           WHERE (later.folder_id, later.signature) = (results.folder_id, results.signature))""",
    ),
}


def run_if_due(home: Home) -> None:
    today = str(home.settings.local(time.time()).date())
    if home.db.recall("upkeep_day") != today:
        home.db.remember("upkeep_day", today)
        run(home)


def run(home: Home) -> None:
    _prune_briefs(home)
    for table, (days, is_old) in _OLD_ROWS.items():
        home.db.run(f"DELETE FROM {table} WHERE {is_old.replace(':cutoff', repr(time.time() - days * DAY))}")
    folders = home.folders()
    _prune_check_logs(home, folders)
    if not home.registry.listing().problem:
        _prune_departed(home, folders)
    for folder in folders:
        try:
            folder.snapshots.prune(_snapshots_in_use(folder))
        except HqError as error:
            findings.record_fault(folder, "", "upkeep", error)


def _prune_briefs(home: Home) -> None:
    """A file that the owner has written in is theirs, and stays."""
    with home.lock("briefs"):
        for file, text in home.db.rows("SELECT file, text FROM briefs WHERE at < ?", time.time() - OTHER_DAYS * DAY):
            path = brief_files.directory(home) / file
            with suppress(HqError):
                if file != brief_files.LATEST and files.read(path) in (text, None):
                    path.unlink(missing_ok=True)
                    home.db.run("DELETE FROM briefs WHERE file = ?", file)


def _prune_check_logs(home: Home, folders: list[Folder]) -> None:
    """The owner can ask for a failing check's log, however old."""
    failing = {path for folder in folders for path in verifying.failed_logs(folder).values()}
    for log in verify.log_directory(home).glob("*"):
        if log not in failing and files.age(log) > OTHER_DAYS * DAY:
            log.unlink(missing_ok=True)


def _prune_departed(home: Home, folders: list[Folder]) -> None:
    """Of worktrees that were deleted and projects that were removed."""
    present = {str(folder.id) for folder in folders}
    for store in home.snapshot_stores.glob("[0-9]*"):
        if store.name not in present and files.age(store) > DAY:
            shutil.rmtree(store, ignore_errors=True)
            home.db.run(
                """DELETE FROM facts WHERE folder_id IN (SELECT f.id FROM folders f
                   JOIN projects p ON p.id = f.project_id WHERE f.id = ? AND f.path != p.path)""",
                store.name,
            )


def _snapshots_in_use(folder: Folder) -> set[str]:
    kept = {one.baseline.snapshot for one in sessions.in_folder(folder) if one.baseline and _is_open(one)}
    if accepted := folder.recall(facts.ACCEPTED):
        kept.add(accepted["snapshot"])
    return kept.union(*(feature.snapshots_in_use(folder) for feature in FEATURES if feature.snapshots_in_use))


def _is_open(session: sessions.Session) -> bool:
    """Any other session takes a new baseline with its next turn."""
    return session.worked or session.phase == "working"
