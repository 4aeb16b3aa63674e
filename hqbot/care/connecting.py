"""What setup asks of Telegram: whose token this is, who the owner is, and whether a message reaches them."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from typing import TypeVar

from telegram import Bot, Update, User
from telegram.error import InvalidToken, TelegramError

from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Home
from hqbot.settings import Settings
from hqbot.store import facts
from hqbot.telegram import client, commands, pairing, poller

T = TypeVar("T")


class TokenRefused(HqError):
    pass


def bot_name(settings: Settings) -> str:
    return _call(settings, lambda bot: bot.get_me()).username or ""


def greet(settings: Settings) -> str | None:
    """Send the first card, and return its reader's name. None if there is no owner whom this bot may write to."""

    async def send(bot: Bot) -> str | None:
        if not settings.owner_id:
            return None
        try:
            card = await bot.send_message(settings.owner_id, t("setup.first_card"))
        except TelegramError as error:
            if client.is_about_the_chat(error):
                return None
            raise
        await bot.set_my_commands(commands.menu())
        return signature(card.chat.first_name)

    return _call(settings, send)


def signature(first_name: str | None) -> str:
    """A Telegram name may hold characters that mean something in STATUS.md."""
    return " ".join(re.sub(r"[:：→`<>$]", " ", first_name or "").split())[:64] or "Owner"


def wait_for_owner(home: Home, settings: Settings, invitation: pairing.Invitation, warn: Callable[[str], None]) -> User:
    """The caller must hold the bot's lock.

    The bot's own poller does the fetching, so an answer that waits at Telegram is stored for the bot's next start.
    """

    async def watch(bot: Bot) -> User:
        home.db.remember(facts.POLL_PROBLEM, None)
        polling, warned = asyncio.create_task(poller.run(home, bot, lambda: _claim(bot))), set()
        try:
            while not invitation.has_expired:
                for row in home.db.rows("SELECT id, body FROM updates"):
                    if user := invitation.accepted_by(Update.de_json(json.loads(row["body"]), bot)):
                        home.db.run("DELETE FROM updates WHERE id = ?", row["id"])
                        return user
                if (problem := home.db.recall(facts.POLL_PROBLEM)) and problem not in warned:
                    warned.add(problem)
                    warn(t("setup.telegram_problem", problem=problem))
                if (await asyncio.wait([polling], timeout=0.2))[0]:
                    polling.result()
        finally:
            polling.cancel()
        raise HqError(t("setup.link_expired"))

    return _call(settings, watch)


async def _claim(bot: Bot) -> None:
    await bot.delete_webhook()


def _call(settings: Settings, work: Callable[[Bot], Awaitable[T]]) -> T:
    async def connected() -> T:
        async with client.connect(settings) as bot:
            return await work(bot)

    try:
        return asyncio.run(connected())
    except TelegramError as error:
        fault = TokenRefused if isinstance(error, InvalidToken) else HqError
        raise fault(t("setup.telegram_problem", problem=client.explain(error))) from None
