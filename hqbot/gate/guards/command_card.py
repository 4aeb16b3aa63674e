"""What the owner is sent about a denied command, and the one run that "Allow once" admits."""

import hashlib
import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hqbot.asks import ledger, mail
from hqbot.asks.kind import Choice, Kind
from hqbot.asks.ledger import COMMENT, Answer, Ask
from hqbot.documents.message import Attachment, Block, Message, shortened
from hqbot.gate import declared
from hqbot.gate.shell import Denial
from hqbot.locales import t
from hqbot.projects.home import Folder, Home
from hqbot.projects.sessions import Session
from hqbot.redact import redact
from hqbot.store import events, outbox

GUARD = "command_guard"
# How long a card, its answer and a notice stand. Later, the same command would meet another folder.
_STANDS_SECONDS = 12 * 3600
_TITLE_CHARACTERS = 60
_QUOTED_CHARACTERS = 3000


@dataclass(frozen=True)
class Attempt:
    command: str
    cwd: Path
    denial: Denial
    session: Session

    @property
    def key(self) -> str:
        return hashlib.sha256(os.fsencode(f"{self.cwd}\0{self.command}")).hexdigest()

    @property
    def gist(self) -> str:
        return shortened(redact(self.denial.command), _TITLE_CHARACTERS)


class DeniedCommand(Kind):
    name, icon = "command", "🛑"
    can_wait = False

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        return _described(ask.data) + ([Block(t("guards.card_used"))] if ask.data.get("used") else [])

    def attachments(self, folder: Folder, ask: Ask) -> list[Attachment]:
        command = ask.data["command"]
        return [Attachment("command.txt", command)] if len(command) > _QUOTED_CHARACTERS else []

    def choices(self, folder: Folder, ask: Ask) -> list[Choice]:
        return [
            Choice("ok", t("guards.allow_once"), t("guards.allowed_once")),
            Choice("no", t("guards.refuse"), t("guards.refused")),
        ]

    def comment(self, ask: Ask) -> Choice:
        return Choice(COMMENT, t("gate.instruct"), t("gate.instructed"))

    def sync(self, folder: Folder, ask: Ask) -> None:
        expire(folder.home)

    def apply(self, folder: Folder, ask: Ask, answer: Answer) -> None:
        if answer.choice == "ok":
            detail = t("guards.by_card", command=_quoted(ask.data), ask=ask.label)
            events.record(folder.db, folder.id, GUARD, "override", detail, ask.session)

    def tell(self, ask: Ask, answer: Answer) -> str:
        command = _quoted(ask.data)
        if answer.choice == "ok":
            return t("guards.tell_allowed", ask=ask.label, command=command)
        return " ".join(filter(None, [t("guards.tell_refused", ask=ask.label, command=command), answer.text]))


def admit_or_ask(folder: Folder, attempt: Attempt) -> str:
    """Empty if the owner allowed this run, which uses the permission up. Otherwise, where the matter stands."""
    db = folder.db
    with db.transaction():
        expire(folder.home)
        where = "a.folder_id = ? AND a.kind = ? AND a.key = ? AND coalesce(a.closed_at, a.created_at) > ?"
        asks = ledger.select(db, where, folder.id, DeniedCommand.name, attempt.key, time.time() - _STANDS_SECONDS)
        ask = next((one for one in asks if one.state != "expired" and not one.data.get("used")), None)
        if ask is None:
            title, data = t("guards.card_title", command=attempt.gist), _facts(folder, attempt)
            ask = ledger.create(folder, DeniedCommand.name, title, data, key=attempt.key, session=attempt.session.id)
        if not ask.is_answered:
            return t("guards.owner_asked", ask=ask.label)
        answer = ledger.answers(db, ask)[-1]
        if answer.choice != "ok":
            return " ".join(filter(None, [t("guards.owner_refused", ask=ask.label), answer.text]))
        ledger.annotate(db, ask.id, used=True)
        # Told later, "run it again" would be wrong.
        mail.mark_told(db, [letter for letter in mail.unread(folder, ask.session) if letter.ask_id == ask.id])
        return ""


def notify(folder: Folder, attempt: Attempt) -> None:
    """A catastrophic command leaves nothing to decide, so nothing waits."""
    now = time.time()
    with folder.db.transaction():
        sent = {key: at for key, at in folder.recall("notified_commands", {}).items() if at > now - _STANDS_SECONDS}
        if attempt.key not in sent:
            folder.remember("notified_commands", sent | {attempt.key: now})
            heading = Block(t("guards.notice", project=folder.label, command=attempt.gist), "heading")
            blocks = [heading, Block(), *_described(_facts(folder, attempt)), Block(t("guards.notice_end"))]
            outbox.post(folder.db, Message(blocks))


def expire(home: Home) -> None:
    where = "a.state = 'open' AND a.kind = ? AND a.created_at <= ?"
    for ask in ledger.select(home.db, where, DeniedCommand.name, time.time() - _STANDS_SECONDS):
        ledger.close(home.db, ask.id, "expired", t("guards.card_expired"))


def _facts(folder: Folder, attempt: Attempt) -> dict[str, Any]:
    risky = declared.of(folder).risky_commands
    return {
        "command": attempt.command,
        "place": os.path.relpath(attempt.cwd, folder.path),
        "client": attempt.session.client_name,
        "culprit": attempt.denial.command,
        "reason": attempt.denial.why,
        "is_declared": attempt.command in risky or attempt.denial.command in risky,
    }


def _quoted(facts: dict[str, Any]) -> str:
    command: str = facts["command"]
    if len(command) <= _QUOTED_CHARACTERS:
        return command
    return t("guards.long_command", culprit=facts["culprit"], n=len(command))


def _described(facts: dict[str, Any]) -> list[Block]:
    where = "" if facts["place"] == "." else t("guards.card_place", path=facts["place"])
    return [
        Block(t("guards.card_lead", client=facts["client"], place=where)),
        Block(_quoted(facts), "code"),
        Block(facts["reason"]),
        *([Block(t("guards.card_declared"))] if facts["is_declared"] else []),
    ]
