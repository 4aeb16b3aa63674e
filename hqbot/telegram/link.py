"""The bot's Telegram side: the poller, the worker that acts on stored updates, and the sender."""

import asyncio
import json
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from telegram import Bot, Update
from telegram.error import BadRequest, TelegramError

from hqbot import settings
from hqbot.desk import board
from hqbot.documents.message import Block, Message, shortened
from hqbot.locales import t
from hqbot.news import News
from hqbot.projects.home import Home
from hqbot.store import facts, faults, outbox
from hqbot.telegram import chat, commands, layout, pairing, poller, sender
from hqbot.telegram.posts import Posts
from hqbot.telegram.publisher import Publisher

_IDLE_SECONDS = 20
_TOAST_CHARACTERS = 200
log = logging.getLogger(__name__)


class Link:
    def __init__(self, home: Home, news: News, bot: Bot, say: Callable[[str], None]) -> None:
        self._home, self._news, self._bot, self._say = home, news, bot, say
        self._bot_id = int(bot.token.partition(":")[0])
        self._bot_name = ""
        self._owner_id = home.settings.owner_id
        self._invitation: pairing.Invitation | None = None
        self._paired = asyncio.Event()
        self._background: set[asyncio.Task[None]] = set()
        self._started: set[int] = set()
        if self._owner_id:
            self._paired.set()

    async def poll(self) -> None:
        await poller.run(self._home, self._bot, self._connect)

    async def send(self) -> None:
        await self._paired.wait()
        assert self._owner_id
        await asyncio.to_thread(self._catch_up_new_chat)
        await sender.run(self._home, self._news, Publisher(self._bot, self._owner_id, self._posts()))

    async def work(self) -> None:
        """An update leaves the store only once it has been acted on, so a crash repeats it instead of losing it."""
        with self._news.subscription() as subscription:
            while True:
                self._renew_invitation()
                for row in await asyncio.to_thread(self._home.db.rows, "SELECT id, body FROM updates ORDER BY id"):
                    if row["id"] not in self._started:
                        await self._take(row["id"], Update.de_json(json.loads(row["body"]), self._bot))
                await asyncio.to_thread(poller.report_gap, self._home)
                await subscription.wait(_IDLE_SECONDS)

    async def alarm(self, sentence: str) -> bool:
        """Tell the owner without the outbox, and return whether that worked."""
        if self._owner_id:
            with suppress(TelegramError):
                await self._bot.send_message(self._owner_id, f"⚠️ {sentence}\n{t('store.answers_wait')}")
                return True
        return False

    async def _connect(self) -> None:
        self._bot_name = (await self._bot.get_me()).username or ""
        await self._bot.delete_webhook()
        with suppress(BadRequest):  # the bot works without its menu
            await self._bot.set_my_commands(commands.menu())
        self._say(t("telegram.connected", name=self._bot_name))
        self._renew_invitation()

    def _posts(self) -> Posts:
        return Posts(self._home.db, self._bot_id, self._owner_id or 0)

    def _catch_up_new_chat(self) -> None:
        """Asks that were only ever shown in the terminal, or in another chat, get their cards here."""
        db, chat_key = self._home.db, [self._bot_id, self._owner_id]
        with db.transaction():
            if db.recall(facts.CHAT) != chat_key:
                db.remember(facts.CHAT, chat_key)
                for ask in board.open_asks(self._home):
                    outbox.send_card(db, ask.id)

    def _renew_invitation(self) -> None:
        if self._bot_name and not self._owner_id and (not self._invitation or self._invitation.has_expired):
            self._invitation = pairing.Invitation(self._bot_name)
            self._say(t("telegram.pair", link=self._invitation.link, minutes=pairing.LIFETIME_MINUTES))

    async def _take(self, row_id: int, update: Update) -> None:
        if self._owner_id and chat.is_from(self._owner_id, update):
            job = chat.job_for(self._home, self._posts(), update)
            if job.is_slow:
                self._started.add(row_id)
                self._spawn(self._toast(update, job, chat.Toast()))
                self._spawn(self._run_beside(row_id, job))
                return
            self._spawn(self._toast(update, job, await faults.outlasting(job.run)))
        elif self._invitation and (user := self._invitation.accepted_by(update)):
            await asyncio.to_thread(self._pair, user.id)
            self._paired.set()
            self._say(t("telegram.paired", name=user.full_name))
        await self._forget(row_id)

    def _pair(self, user_id: int) -> None:
        settings.save(self._home.path, {"owner_id": user_id})
        self._owner_id = user_id
        outbox.post(self._home.db, Message([Block(t("telegram.welcome"), "commands")]))

    async def _run_beside(self, row_id: int, job: chat.Job) -> None:
        try:
            await faults.outlasting(job.run)
            await self._forget(row_id)
        except Exception:
            log.info("A chat command is left for the next start", exc_info=True)

    async def _forget(self, row_id: int) -> None:
        await faults.outlasting(self._home.db.run, "DELETE FROM updates WHERE id = ?", row_id)

    async def _toast(self, update: Update, job: chat.Job, toast: chat.Toast) -> None:
        if not update.callback_query:
            return
        try:
            text = shortened(layout.showable(toast.text), _TOAST_CHARACTERS)
            await self._bot.answer_callback_query(update.callback_query.id, text, show_alert=toast.is_refusal)
        except TelegramError:  # too late for a toast, but a refusal must still be seen
            if toast.is_refusal:
                await asyncio.to_thread(job.request.reply, toast.text)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._background.add(task := asyncio.create_task(work))
        task.add_done_callback(self._background.discard)
