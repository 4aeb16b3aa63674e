"""Each brief is also a Markdown file, in which the owner may tick or comment."""

import hashlib
import json
import time
from dataclasses import replace
from pathlib import Path

from hqbot import files
from hqbot.asks import ledger
from hqbot.desk import answers
from hqbot.documents import brief
from hqbot.documents.inline import unformatted
from hqbot.documents.message import Message
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.store import outbox

LATEST = "latest.md"


def directory(home: Home) -> Path:
    path = home.path / "briefs"
    path.mkdir(exist_ok=True)
    return path


def write(home: Home, name: str, text: str) -> None:
    with home.lock("briefs"):
        for file in (f"{name}.md", LATEST):
            path = directory(home) / file
            if not _harvest(home, file):
                path.rename(path.with_name(f"kept-{time.time_ns()}-{file}"))
            files.write(path, text)
            home.db.run("REPLACE INTO briefs (file, name, text, at) VALUES (?, ?, ?, ?)", file, name, text, time.time())


def harvest(home: Home) -> None:
    """Apply the owner's marks in every brief file that has changed."""
    with home.lock("briefs"):
        known = home.db.recall("brief_stamps", {})
        folder = directory(home)
        names = [row[0] for row in home.db.rows("SELECT file FROM briefs ORDER BY at")]
        stamps = {name: files.stamp(folder / name) for name in names}
        for name in names:
            if stamps[name] != known.get(name):
                _harvest(home, name)
                if files.age(folder / name) < files.CLOCK_TICK_SECONDS:
                    del stamps[name]
        if stamps != known:
            home.db.remember("brief_stamps", stamps)


def _harvest(home: Home, file: str) -> bool:
    """False if the file holds something of the owner's that could not be applied."""
    row = home.db.row("SELECT name, text FROM briefs WHERE file = ?", file)
    name, original = row or (file, "")
    try:
        edited = files.read(directory(home) / file)
    except HqError as error:
        _report(home, f"brief:{file}:{error}", str(error))
        return False
    if edited is None or edited == original:
        return True
    is_whole = row is not None
    halves = (
        half
        for mark in brief.marks(original, edited)
        for half in (replace(mark, comment=""), replace(mark, ticked=False))
    )
    for mark in (half for half in halves if half.ticked or half.comment):  # one may apply where the other cannot
        try:
            _apply(home, file, name, mark)
        except HqError as error:
            is_whole, words = False, f"{mark.text}\n{mark.comment}".strip()
            notice = t("brief.unapplied", file=file, line=mark.line, cause=error, text=words)
            _report(home, f"brief:{name}:unapplied:{_digest(words)}", notice)
    return is_whole


def _apply(home: Home, file: str, name: str, mark: brief.BriefMark) -> None:
    """`name` is the brief's, which its dated file and the latest share, so that a mark in both counts once."""
    found = ledger.by_token(home.db, mark.token or "")
    if found is None:
        raise HqError(t("brief.no_ask_here"))
    seen, key = replace(found[0], revision=found[1]), f"brief:{name}:{mark.token}"
    if mark.ticked:
        answers.choose(home, seen, "ok", via="brief", key=key)
    taken = json.loads(home.db.value("SELECT comments FROM briefs WHERE file = ?", file) or "{}")
    draft = taken.get(mark.token, "")
    if unformatted(mark.comment) not in ("", unformatted(draft)):
        # An editor that saves while the owner types leaves drafts, and each replaces the one before.
        save = files.stamp(directory(home) / file) if draft else ""
        comment_key = f"{key}:{_digest(mark.comment + save)}"
        answers.choose(home, seen, ledger.COMMENT, via="brief", key=comment_key, text=mark.comment, draft=draft)
        home.db.run(
            "UPDATE briefs SET comments = ? WHERE file = ?", json.dumps(taken | {mark.token: mark.comment}), file
        )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _report(home: Home, key: str, text: str) -> None:
    with home.db.transaction():
        if home.db.first_time(key):
            outbox.post(home.db, Message.of(text, sound=True))
