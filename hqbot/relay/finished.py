"""In away mode, a quiet card for a turn that ended with ▶ items left."""

from hqbot.asks import ledger, reading
from hqbot.asks.kind import Choice, Kind
from hqbot.asks.ledger import COMMENT, Answer, Ask
from hqbot.documents.message import Block, shortened
from hqbot.gate.event import Moment
from hqbot.gate.gave_up import GaveUp
from hqbot.gate.rule import Scene
from hqbot.locales import t
from hqbot.projects import sessions
from hqbot.projects.home import Folder, Home
from hqbot.redact import redact
from hqbot.relay import away

_WORDS_CHARACTERS, _ITEM_CHARACTERS, _ITEMS_SHOWN = 1500, 120, 3
# Last words by folder and session, from a stop until the gate has let it through.
_stopping: dict[tuple[int, str], str] = {}


class Finished(Kind):
    name, icon = "finished", "🏁"
    can_wait = False
    has_sound = False

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        return [Block(line) for line in ask.data["lines"]]

    def choices(self, folder: Folder, ask: Ask) -> list[Choice]:
        return [Choice("ok", t("relay.go_on"), t("relay.went_on"))]

    def comment(self, ask: Ask) -> Choice:
        return Choice(COMMENT, t("gate.instruct"), t("gate.instructed"))

    def reply_hint(self, ask: Ask) -> str:
        return t("asks.reply_instructs")

    def tell(self, ask: Ask, answer: Answer) -> str:
        return t("relay.tell_instruction", text=answer.text) if answer.text else t("relay.tell_go_on")


def follow(scene: Scene) -> tuple[()]:
    event, folder = scene.event, scene.folder
    if event.moment is Moment.STOP and away.is_on(folder.home):
        _stopping[folder.id, event.session] = event.last_words
    elif not event.is_subagent:
        _stopping.pop((folder.id, event.session), None)
        _withdraw(folder, event.session)
    return ()


def send_cards(home: Home) -> None:
    if not away.is_on(home):
        _stopping.clear()
        for ask in ledger.select(home.db, "a.state = 'open' AND a.kind = ?", Finished.name):
            ledger.close(home.db, ask.id, "withdrawn", t("relay.back"))
    for folder_id, session_id in list(_stopping):
        folder = home.folder_by_id(folder_id)
        for session in sessions.by_id(home.db, session_id):
            if folder and session.folder_id == folder_id and session.phase != "working":
                words = _stopping.pop((folder_id, session_id), None)
                if words is not None:
                    _send(folder, session, redact(words.strip()))


def _send(folder: Folder, session: sessions.Session, words: str) -> None:
    upcoming = reading.last(folder).next
    # If the gate gave up on this turn, its alert already offers Instruct.
    alerts = (ask for ask in ledger.open_in(folder, GaveUp.name) if ask.session == session.id)
    if not upcoming or any(ask.data.get("again_at", ask.created_at) >= session.began_at for ask in alerts):
        return
    lines = [words if len(words) <= _WORDS_CHARACTERS else f"…{words[-_WORDS_CHARACTERS:]}", ""] if words else []
    lines += [f"▶ {shortened(redact(title), _ITEM_CHARACTERS)}" for title in upcoming[:_ITEMS_SHOWN]]
    if len(upcoming) > _ITEMS_SHOWN:
        lines.append(t("relay.more_items", n=len(upcoming) - _ITEMS_SHOWN))
    with folder.db.transaction():
        _withdraw(folder, session.id)
        title = t("relay.finished", client=session.client_name)
        ledger.create(folder, Finished.name, title, {"lines": lines}, session=session.id)


def _withdraw(folder: Folder, session_id: str) -> None:
    """This session's card, and those of sessions that are over."""
    for ask in ledger.open_in(folder, Finished.name):
        if ask.session == session_id or not any(one.is_alive for one in sessions.by_id(folder.db, ask.session)):
            ledger.close(folder.db, ask.id, "withdrawn", t("relay.moved_on"))
