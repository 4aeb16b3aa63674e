"""A kind of ask supplies only its text, its choices and what an answer does."""

from dataclasses import dataclass

from hqbot.asks.ledger import COMMENT, Answer, Ask
from hqbot.documents.message import Attachment, Block, Button
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Folder


@dataclass(frozen=True)
class Choice:
    name: str  # lower-case letters and digits; "ok" is what `hqbot ok` picks
    label: str
    done: str  # heads the card once chosen
    text: str = ""  # stored with the answer
    alone: bool = False  # its button gets a row to itself


def button(ask: Ask, name: str, label: str) -> Button:
    return Button(label, f"{name}_{ask.token}")


class Kind:
    name: str
    icon: str
    is_amendable = False  # takes Undo and further answers
    is_digestible = False  # many at once may be folded into one message
    can_wait = True  # offers Later
    is_phone_only = False  # only the owner's Telegram account may answer
    has_sound = True
    holds_agent = False  # the agent is in a turn, but cannot go on until this is answered
    is_for_same_client = False  # no other agent in the folder may be told the answer instead
    shows_standing = False  # the card ends with the project's summary and checks

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        return []

    def attachments(self, folder: Folder, ask: Ask) -> list[Attachment]:
        return []

    def choices(self, folder: Folder, ask: Ask) -> list[Choice]:
        return []

    def comment(self, ask: Ask) -> Choice | None:
        """The choice that free text makes, if the ask takes any."""
        return Choice(COMMENT, t("asks.comment"), t("asks.commented"))

    def reply_hint(self, ask: Ask) -> str:
        """Says on the card what a reply does."""
        comment = self.comment(ask)
        if comment and comment.label != t("asks.comment"):
            return t("asks.reply_counts_as", label=comment.label)
        return t("asks.reply_comments")

    def buttons(self, folder: Folder, ask: Ask) -> list[Button]:
        """Buttons that answer nothing: chat commands, or `button(ask, name, …)` for `act`."""
        return []

    def act(self, folder: Folder, ask: Ask, name: str) -> str:
        """Carry out one of `buttons`, and say what happened."""
        raise HqError(t("asks.no_such_choice", ask=ask.label))

    def sync(self, folder: Folder, ask: Ask) -> None:
        """Agree with the project's files. Runs before and after each answer, outside any transaction."""

    def apply(self, folder: Folder, ask: Ask, answer: Answer) -> None:
        """What an answer, or its undoing, does to the database. Runs in the answer's transaction."""

    def tell(self, ask: Ask, answer: Answer) -> str:
        """What the agent is told of an answer, if anything."""
        return ""
