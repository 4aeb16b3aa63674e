"""A command from the owner, typed or tapped, and the ways to reply to it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from hqbot.documents.message import Message
from hqbot.projects.home import Home
from hqbot.store import outbox

FULL_STOPS = ".。"  # a phone puts one after the last word


@dataclass(frozen=True)
class Request:
    home: Home
    text: str  # what follows the command's name
    key: str  # the same if the update is handled again after a crash
    sent_at: float | None  # a tap has no time

    @property
    def words(self) -> list[str]:
        return self.text.split()

    def reply(self, message: Message | str) -> None:
        """A later reply to the same request edits the earlier one. It is silent, since the owner is looking."""
        shown = Message.of(message) if isinstance(message, str) else replace(message, sound=False)
        outbox.post(self.home.db, shown, topic=self.key)


@dataclass(frozen=True)
class Command:
    name: str
    run: Callable[[Request], None]
    menu: str = ""  # the locale key of its line in Telegram's menu; without one, only buttons run it
    is_slow: bool = False  # runs beside later updates instead of before them
    takes_text: bool = True  # if not, a reply that begins with its name and goes on is a comment
