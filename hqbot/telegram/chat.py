"""Works out what one of the owner's updates asks for, and does it."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from telegram import Message as ChatMessage
from telegram import MessageEntity, Update

from hqbot.asks import ledger
from hqbot.documents.message import Block, Message
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.projects.process import Interrupted
from hqbot.store import events, faults
from hqbot.telegram import answering, poller
from hqbot.telegram.commands import COMMANDS
from hqbot.telegram.posts import Posts
from hqbot.telegram.request import Command, Request

_COMMAND = re.compile(
    # A phone adds a full stop, and Chinese puts no space after a word. /status.html is still a path.
    r"(?is)(/|hqbot\s+)([a-z0-9_]++)(?:@\w+)?(?:[.!,:]*+(?!\S)|[。！，：]++|(?=[\u4e00-\u9fff]))\s*+(.*)"
)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Toast:
    text: str = ""
    is_refusal: bool = False


@dataclass(frozen=True)
class Job:
    request: Request
    work: Callable[[], str | None]  # may return a sentence on what it did
    is_slow: bool = False

    def run(self) -> Toast:
        """Raises only what a later attempt may get past."""
        is_awaited_tap = self.request.sent_at is None and not self.is_slow
        try:
            toast = Toast(self.work() or "")
        except Interrupted:
            raise
        except HqError as error:
            toast = Toast(f"⚠️ {error}", is_refusal=True)
        except Exception as error:
            if faults.may_pass(error):
                raise
            log.exception("A chat command failed")
            events.record(self.request.home.db, 0, "chat", "error", repr(error))
            toast = Toast(t("chat.failed"), is_refusal=True)
        if toast.text and not is_awaited_tap:
            self.request.reply(toast.text)
        return toast


def is_from(owner_id: int, update: Update) -> bool:
    user, chat = update.effective_user, update.effective_chat
    return user is not None and user.id == owner_id and (chat is None or chat.id == owner_id)


def job_for(home: Home, posts: Posts, update: Update) -> Job:
    request = Request(home, "", poller.key_of(update), None)
    if tap := update.callback_query:
        name, _, rest = (tap.data or "").partition(" ")
        if action := answering.ACTION.fullmatch(name):
            message_id = tap.message.message_id if tap.message else None
            return Job(request, partial(_tap, request, posts, message_id, *action.groups()))
        return _command(COMMANDS.get(name), replace(request, text=rest))

    message = update.effective_message
    assert message
    request = replace(request, text=_words(message), sent_at=message.date.timestamp())
    if update.edited_message:
        return Job(request, lambda: t("chat.edit_ignored"))
    if not request.text:
        return Job(request, lambda: t("chat.text_only"))
    # In a reply, text that merely looks like a command, such as a path, is a comment.
    # What is forwarded was said by someone else, or at another time, so it commands nothing.
    if not message.forward_origin and (typed := _COMMAND.fullmatch(request.text)):
        name, named = typed[2].lower(), replace(request, text=typed[3])
        command = COMMANDS.get("help" if name == "start" else name)
        action = answering.ACTION.fullmatch(name) if typed[1] == "/" else None
        if action and (not message.reply_to_message or ledger.by_token(home.db, action[2])):
            return Job(named, partial(answering.press, named, *action.groups()))
        if typed[1] == "/" and message.reply_to_message and answering.is_about_card(name, named.text):
            choice = ledger.COMMENT if name == "note" else name
            return Job(named, partial(_press_on_card, named, posts, message.reply_to_message, choice))
        is_prose = typed[1] != "/" or (command and named.text and not command.takes_text)
        if command and command.menu and not (is_prose and message.reply_to_message):
            return _command(command, named)
        if typed[1] == "/" and not message.reply_to_message:
            return _command(None, request)

    def comment() -> str | None:
        ask = answering.commented_ask(request, posts, message.reply_to_message)
        return answering.comment(request, ask) if ask else _not_understood(request)

    return Job(request, comment)


def _words(message: ChatMessage) -> str:
    """With the address of each link that shows only a label."""
    text, links = message.text or "", message.parse_entities([MessageEntity.TEXT_LINK])
    return " ".join([text.strip(), *(f"[{label}]({link.url})" for link, label in links.items())])


def _tap(request: Request, posts: Posts, message_id: int | None, name: str, token: str) -> str:
    if message_id:
        answering.adopt_stray(request.home, posts, message_id, answering.seen(request.home, token))
    return answering.press(request, name, token)


def _press_on_card(request: Request, posts: Posts, card: ChatMessage, name: str) -> str:
    ask = answering.commented_ask(request, posts, card)
    return answering.press_on(request, name, ask) if ask else _not_understood(request)


def _command(command: Command | None, request: Request) -> Job:
    if command is None:
        return Job(request, lambda: _not_understood(request))
    return Job(request, lambda: command.run(request), command.is_slow)


def _not_understood(request: Request) -> str:
    request.reply(Message([Block(t("chat.not_understood"), "commands")]))
    return ""
