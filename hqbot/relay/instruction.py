"""`say`: an ask that is answered from the start, so it has an answer's card, Undo and delivery."""

from hqbot import limits
from hqbot.asks import answering, ledger, mail
from hqbot.asks.kind import Choice, Kind
from hqbot.asks.ledger import COMMENT, Answer, Ask, Via
from hqbot.documents.status import clean_comment
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects import sessions
from hqbot.projects.home import Folder, Home
from hqbot.store import outbox


class Instruction(Kind):
    name, icon = "instruction", "🗣"
    is_amendable = True

    def comment(self, ask: Ask) -> Choice:
        return Choice(COMMENT, t("gate.instruct"), t("gate.instructed"))

    def sync(self, folder: Folder, ask: Ask) -> None:
        ledger.close(folder.db, ask.id, "withdrawn", t("relay.taken_back"))  # only Undo leaves it open

    def tell(self, ask: Ask, answer: Answer) -> str:
        return t("relay.tell_instruction", text=answer.text)


def say(home: Home, name: str, text: str, *, via: Via, key: str) -> str:
    """Returns when it will arrive. In the chat, its card says so too."""
    if not (text := clean_comment(text)):
        raise HqError(t("relay.say_empty"))
    if len(text) > limits.COMMENT_CHARACTERS:
        raise HqError(t("relay.say_long", limit=limits.COMMENT_CHARACTERS))
    project = home.registry.named(name)
    wakeable = mail.sleepers(home.db)
    live = (session for session in sessions.recent(home.db, project.id) if session.is_alive)
    agent = max(
        live, key=lambda session: (not session.headless, session.is_working, session.id in wakeable), default=None
    )
    folder = (agent and home.folder_by_id(agent.folder_id)) or home.folder(project)
    with home.db.transaction(durable=True):
        if home.db.first_time(key):
            title, session_id = t("relay.instruction"), agent.id if agent else ""
            ask = ledger.create(folder, Instruction.name, title, {}, key=key, session=session_id, send=False)
            answering.record(folder, Instruction(), ask, COMMENT, text, via)
            if via == "telegram":
                outbox.send_card(home.db, ask.id, requested=True)
        [ask] = ledger.select(home.db, "a.kind = ? AND a.key = ?", Instruction.name, key)
    return t("relay.said", ask=ask.label, outlook=mail.outlook(folder, ask.session))
