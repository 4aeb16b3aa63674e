"""Answers from the chat: buttons, their typed twins, replies, and /ok, /note and /undo."""

import re
import time
from dataclasses import replace

from telegram import Message as ChatMessage

from hqbot.asks import ledger
from hqbot.asks.ledger import COMMENT, Ask
from hqbot.desk import answers
from hqbot.desk.features import KINDS
from hqbot.documents.message import Block, Message, shortened
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.store import outbox
from hqbot.telegram.posts import Post, Posts
from hqbot.telegram.request import FULL_STOPS, Command, Request

ACTION = re.compile(r"([a-z]+\d*)_([a-z0-9]{5})")
_LEADING_ID = re.compile(r"(?s)(\S*?[#＃]\d{1,9}(?![!-+\-/-9;-~]|\.\S)|\d{1,9}(?![^\s:：,，。]))\.?[\s:：,，。]*(.*)")
_LIST_SIGNS = str.maketrans(",，、", "   ")
_PROMPT_SECONDS = 10 * 60


def seen(home: Home, token: str) -> Ask:
    found = ledger.by_token(home.db, token)
    if found is None:
        raise HqError(t("chat.unknown_card"))
    return replace(found[0], revision=found[1])


def press(request: Request, name: str, token: str) -> str:
    return press_on(request, name, seen(request.home, token))


def press_on(request: Request, name: str, ask: Ask) -> str:
    """Any text in the request is a comment besides."""
    if name != COMMENT:
        if request.text and not KINDS[ask.kind].is_amendable:  # the choice would take effect without its condition
            raise HqError(t("answers.one_or_the_other", ask=ask.label))
        done = answers.press(request.home, ask, name, key=request.key)
        return f"{done}\n{comment(replace(request, key=f'{request.key}:text'), ask)}" if request.text else done
    if request.text:
        return comment(request, ask)
    answers.check_current(request.home, ask)
    token = ask.token
    prompt = Block(t("chat.prompt", ask=ask.label, title=shortened(ask.title, 80)))
    with request.home.db.transaction():
        outbox.post(
            request.home.db, Message([prompt], reply_hint=t("chat.prompt_hint")), topic=f"prompt:{token}:{request.key}"
        )
        request.home.db.remember("prompt", {"token": token, "until": time.time() + _PROMPT_SECONDS})
    return ""


def comment(request: Request, ask: Ask) -> str:
    # The prompt is kept for this very message, which a crash can have handled again.
    if (prompt := request.home.db.recall("prompt")) and "used_by" not in prompt:
        request.home.db.remember("prompt", prompt | {"used_by": request.key})
    return answers.choose(request.home, ask, COMMENT, via="telegram", key=request.key, text=request.text)


def commented_ask(request: Request, posts: Posts, replied_to: ChatMessage | None) -> Ask | None:
    """What a plain message comments on: the card or prompt it replies to, or else a prompt just shown."""
    if replied_to is None:
        prompt = request.home.db.recall("prompt")
        is_awaited = prompt and (request.sent_at or 0) < prompt["until"]
        is_awaited = is_awaited and prompt.get("used_by", request.key) == request.key
        return seen(request.home, prompt["token"]) if is_awaited else None
    post = posts.of_message(replied_to.message_id)
    if post and post.topic.startswith("prompt:"):
        return seen(request.home, post.topic.split(":")[1])
    token = _token_on(replied_to) or (post and post.token)
    if not token:
        return None
    ask = seen(request.home, token)
    adopt_stray(request.home, posts, replied_to.message_id, ask)
    return _as_of(request, ask)


def adopt_stray(home: Home, posts: Posts, message_id: int, ask: Ask) -> None:
    """A send that timed out may have arrived after all. Once that copy is used, it is kept up to date too."""
    if posts.of_message(message_id) is None:
        posts.save(Post(message_id, outbox.card_topic(ask.id), f"stray:{message_id}", 0, "", ask.token))
        outbox.redraw_card(home.db, ask.id)


def _token_on(message: ChatMessage) -> str:
    rows = message.reply_markup.inline_keyboard if message.reply_markup else ()
    actions = (ACTION.fullmatch(str(button.callback_data)) for row in rows for button in row)
    return next((action[2] for action in actions if action), "")


def _as_of(request: Request, ask: Ask) -> Ask:
    """Text typed before the ask's last change was about an earlier revision. Telegram dates are whole seconds."""
    is_earlier = ask.revision > 1 and request.sent_at is not None and request.sent_at < int(ask.revised_at)
    return replace(ask, revision=0) if is_earlier else ask


def names_an_ask(text: str) -> bool:
    return bool(re.search(r"[#＃]\d", text))


def is_about_card(name: str, text: str) -> bool:
    """Whether this command, sent as a reply, means the card that it replies to rather than an id of its own."""
    if name == "undo":
        return not text
    has_own_id = names_an_ask(_split(text)[0]) or (name == "ok" and text.rstrip(FULL_STOPS).replace(" ", "").isdigit())
    return name in ("ok", "note") and not has_own_id


def _split(text: str) -> tuple[str, str]:
    """The id that the text begins with, if any, and the rest. Chinese puts no space between them."""
    found = _LEADING_ID.fullmatch(text)
    return (found[1], found[2]) if found else ("", text)


def _named(request: Request, reference: str) -> Ask:
    return _as_of(request, answers.find(request.home, reference))


def _ok(request: Request) -> None:
    """Ids and nothing else, or one id and a comment, in which a number is no id."""
    words = request.text.rstrip(FULL_STOPS).translate(_LIST_SIGNS).split()
    are_ids = [bool(answers.REFERENCE.fullmatch(word)) for word in words]
    if not (words and all(are_ids)):
        reference, text = _split(request.text)
        if not reference or any(are_ids[1:2]) or names_an_ask(text):
            raise HqError(t("chat.usage_ok"))
        request.reply(press_on(replace(request, text=text), "ok", _named(request, reference)))
        return
    lines = []
    for word in words:
        try:
            lines.append(
                answers.choose(request.home, _named(request, word), "ok", via="telegram", key=f"{request.key}:{word}")
            )
        except HqError as error:
            lines.append(f"⚠️ {error}")
    request.reply("\n".join(lines))


def _note(request: Request) -> None:
    reference, text = _split(request.text)
    if not (reference and text):
        raise HqError(t("chat.usage_note"))
    request.reply(comment(replace(request, text=text), _named(request, reference)))


def _undo(request: Request) -> None:
    if len(request.words) != 1:
        raise HqError(t("chat.usage_undo"))
    request.reply(answers.undo(request.home, _named(request, request.text.rstrip(FULL_STOPS)), key=request.key))


COMMANDS = [
    Command("ok", _ok, "chat.menu_ok"),
    Command("note", _note, "chat.menu_note"),
    Command("undo", _undo, "chat.menu_undo"),
]
