"""Each brief is also a Markdown file, in which the owner may tick or comment."""

import hashlib
import time
from dataclasses import replace
from pathlib import Path

from hqbot import files
from hqbot.asks import ledger
from hqbot.desk import answers
from hqbot.documents import brief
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
            home.db.run("INSERT OR REPLACE INTO briefs VALUES (?, ?, ?, ?)", file, name, text, time.time())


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
    for mark in brief.marks(original, edited):
        for choice, text in [("ok", "")] * mark.ticked + [(ledger.COMMENT, mark.comment)] * bool(mark.comment):
            key = f"brief:{name}:{mark.token}:{choice}:{hashlib.sha256(text.encode()).hexdigest()[:16]}"
            try:
                found = ledger.by_token(home.db, mark.token or "")
                if found is None:
                    raise HqError(t("brief.no_ask_here"))
                answers.choose(home, replace(found[0], revision=found[1]), choice, via="brief", key=key, text=text)
            except HqError as error:
                is_whole = False
                _report(
                    home,
                    f"{key}:unapplied",
                    t("brief.unapplied", file=file, line=mark.line, cause=error, text=mark.text),
                )
    return is_whole


def _report(home: Home, key: str, text: str) -> None:
    with home.db.transaction():
        if home.db.first_time(key):
            outbox.post(home.db, Message.of(text, sound=True))
