"""Holds a permission hook open while the phone is asked. Whatever else happens, the client gets no decision."""

import json
import time
from collections.abc import Iterator
from typing import Literal

from hqbot import limits
from hqbot.asks import ledger
from hqbot.asks.ledger import Ask
from hqbot.gate.event import Event, Moment, Tool, Verdict
from hqbot.gate.rule import Finding, Scene
from hqbot.locales import t
from hqbot.projects.home import Folder, Home
from hqbot.relay import away, choice, permission
from hqbot.relay.dialog import Dialog
from hqbot.store import outbox
from hqbot.store.database import Database

TERMINAL_FIRST_SECONDS = 30
LONGEST_WAIT_SECONDS = 10 * 60

Ending = Literal["withdrawn", "expired"]
# A hook cannot outlive the bot's process, so neither need these.
_holds: set["_Hold"] = set()


def hold(scene: Scene) -> Iterator[Finding]:
    event, home = scene.event, scene.folder.home
    is_wanted = away.has_phone(home) and (away.is_on(home) or _shows_dialog(event))
    if is_wanted and event.tool and len(json.dumps(event.tool.input, ensure_ascii=False)) <= limits.DOCUMENT_BYTES:
        yield Finding("say", wait=_Hold(scene, event.tool))


def release(scene: Scene) -> tuple[()]:
    """Claude does not tell the hook of an answer at the terminal. It shows in what the session does next."""
    event = scene.event
    for held in _of_session(event.session):
        if event.tool:
            if _identity(event.tool) == _identity(held.tool):
                held.overtake(t("relay.at_terminal"))
        elif event.moment is Moment.SESSION_END or not (held.event.is_subagent or event.is_subagent):
            held.end("withdrawn", t("relay.at_terminal" if event.moment is Moment.STOP else "relay.not_waiting"))
    return ()


def expire_all(home: Home) -> None:
    unfinished = "a.kind IN (?, ?) AND a.state IN ('open', 'delivered') AND json_extract(a.data, '$.handed') IS NULL"
    for ask in ledger.select(home.db, unfinished, *(kind.name for kind in KINDS)):
        with home.db.transaction():
            # A card that was being sent may have arrived. It cannot be edited, so a quiet one says that it is over.
            if home.db.value("SELECT 1 FROM outbox WHERE ask_id = ? AND copy != ''", ask.id):
                outbox.send_card(home.db, ask.id, requested=True)
            _void(home.db, ask.id, "expired", t("relay.restarted"))


class _Hold:
    def __init__(self, scene: Scene, tool: Tool) -> None:
        self.event, self.tool = scene.event, tool
        self.ask_ids: list[int] = []
        self._folder, self._db, self._since = scene.folder, scene.folder.db, time.time()
        self._client = scene.session.client_name
        self._verdict: Verdict | None = None
        self._dialog = Dialog(self.event) if _shows_dialog(self.event) and not self.event.is_subagent else None
        for earlier in _of_session(self.event.session):
            earlier.lapse()
            if earlier._verdict is None:
                earlier._dialog = self._dialog = None  # Claude's record does not say which of two was answered
            elif _identity(earlier.tool) == _identity(tool):
                _holds.discard(earlier)  # if this one runs, that says nothing about the one denied before
        _holds.add(self)

    def poll(self) -> Verdict | None:
        if self._verdict is None and self.ask_ids:
            self._collect()
        self.lapse()
        is_due = away.is_on(self._folder.home) or time.time() - self._since >= TERMINAL_FIRST_SECONDS
        if self._verdict is None and not self.ask_ids and is_due:
            self._ask()
        return self._verdict

    def abandon(self) -> None:
        self.overtake(t("relay.not_waiting"))

    def lapse(self) -> None:
        """End the wait if an answer could no longer count."""
        if self._verdict:
            return
        if not self.event.is_awaited():
            self.end("withdrawn", t("relay.not_waiting"))
        elif (dialog := self._dialog) and dialog.has_closed():
            self.end("withdrawn", t("relay.at_terminal"))
        elif time.time() - self._since >= LONGEST_WAIT_SECONDS:
            self.end("expired", t("relay.timed_out", minutes=LONGEST_WAIT_SECONDS // 60))
        elif not _shows_dialog(self.event) and not away.is_on(self._folder.home):
            self.end("withdrawn", t("relay.back"))

    def end(self, state: Ending, why: str) -> None:
        with self._db.transaction():
            _holds.discard(self)
            if self._verdict is None:
                self._verdict = Verdict()
                for ask_id in self.ask_ids:
                    _void(self._db, ask_id, state, why)
                self._db.announce()

    def overtake(self, why: str) -> None:
        """Even an answer that was handed over has decided nothing."""
        with self._db.transaction():
            if self._verdict != Verdict():
                self._verdict = None
            self.end("withdrawn", why)

    def _ask(self) -> None:
        if self.tool.name == choice.TOOL:
            kind, described = choice.MultipleChoice.name, choice.describe(self._client, self.tool)
        else:
            kind = permission.Permission.name
            described = [permission.describe(self._folder, self._client, self.tool, self.event)]
        until = {"until": self._since + LONGEST_WAIT_SECONDS}
        with self._db.transaction():
            if self._verdict is None:
                self.ask_ids = [
                    ledger.create(self._folder, kind, title, data | until, session=self.event.session).id
                    for title, data in described
                ]
        if not described:
            self.abandon()

    def _collect(self) -> None:
        with self._db.transaction():
            states = {self._db.value("SELECT state FROM asks WHERE id = ?", ask_id) for ask_id in self.ask_ids}
            if states & {"withdrawn", "expired"}:
                self.end("withdrawn", t("relay.not_waiting"))
            elif "open" not in states and self._verdict is None:
                asks = [ledger.annotate(self._db, ask_id, handed=True) for ask_id in self.ask_ids]
                answers = [ledger.answers(self._db, ask)[-1] for ask in asks]
                verdict = choice.verdict if self.tool.name == choice.TOOL else permission.verdict
                self._verdict = verdict(self.tool, answers)
                # A denial is watched until the turn ends: the terminal may have allowed the tool just before.
                if self._verdict.allows or not _shows_dialog(self.event):
                    _holds.discard(self)


def _of_session(session_id: str) -> list[_Hold]:
    return [held for held in _holds.copy() if held.event.session == session_id]


def _lapse(folder: Folder, ask: Ask) -> None:
    for held in _of_session(ask.session):
        if ask.id in held.ask_ids:
            held.lapse()


class _Permission(permission.Permission):
    sync = staticmethod(_lapse)


class _MultipleChoice(choice.MultipleChoice):
    sync = staticmethod(_lapse)


KINDS = (_Permission(), _MultipleChoice())


def _shows_dialog(event: Event) -> bool:
    """While the hook waits. Codex shows its own only afterwards."""
    return event.client == "claude" and not event.is_headless


def _identity(tool: Tool) -> object:
    """A request has no id, and the client adds to a tool's input before it reports the result."""
    return tool.name, tool.command or tool.paths or tool.input.get("questions") or tool.input


def _void(db: Database, ask_id: int, state: Ending, why: str) -> None:
    """Answered or not, so that the card never shows an answer that had no effect."""
    with db.transaction():
        db.run("UPDATE asks SET state = 'open' WHERE id = ? AND state = 'delivered'", ask_id)
        ledger.close(db, ask_id, state, why)
