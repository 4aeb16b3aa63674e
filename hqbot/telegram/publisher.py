"""Makes the chat show a message: sends the parts that are missing, and edits those that differ."""

import asyncio
import hashlib
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from telegram import Bot, ForceReply, InlineKeyboardMarkup, LinkPreviewOptions
from telegram.error import BadRequest

from hqbot.desk.dispatch import Delivery
from hqbot.documents.message import Attachment
from hqbot.redact import redact
from hqbot.store import faults
from hqbot.telegram import render
from hqbot.telegram.posts import Post, Posts

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_BURST, _MESSAGES_A_SECOND = 15, 1
_DELETED, _SURPLUS = "deleted", "surplus"  # in place of a digest: by the owner, and since the message shrank


class Publisher:
    def __init__(self, bot: Bot, chat_id: int, posts: Posts) -> None:
        self._bot, self._chat_id, self._posts = bot, chat_id, posts
        self._paid_until = 0.0

    async def publish(self, delivery: Delivery) -> None:
        """Each part is recorded as it is sent, so a second attempt carries on where the first ended."""
        posts = await asyncio.to_thread(self._posts.of_topic, delivery.entry.topic)
        parts = await asyncio.to_thread(render.parts, delivery.message)
        for copy in dict.fromkeys(filter(None, [delivery.new_copy, *(post.copy for post in reversed(posts))])):
            await self._publish_copy(delivery, parts, copy, {post.part: post for post in posts if post.copy == copy})

    async def _publish_copy(
        self, delivery: Delivery, parts: list[render.Part], copy: str, sent: dict[int, Post]
    ) -> None:
        message, is_new = delivery.message, copy == delivery.new_copy

        async def record(message_id: int, number: int, digest: str) -> None:
            post = Post(message_id, delivery.entry.topic, copy, number, digest, delivery.token)
            await faults.outlasting(self._posts.save, post)

        # Attachments go first, so that no button can be tapped before all of what it decides has arrived.
        for index, attachment in enumerate(message.attachments):
            digest, old = _digest(attachment), sent.get(~index)
            is_due = old.digest != digest if old else is_new
            if is_due and (message_id := await self._attach(attachment)):
                await record(message_id, ~index, digest)
        for number, part in enumerate(parts):
            is_last = number == len(parts) - 1
            keyboard = render.keyboard(message) if is_last else None
            digest = _digest(part.text, [entity.to_dict() for entity in part.entities], keyboard and keyboard.to_dict())
            old = sent.get(number)
            if old and old.digest not in (digest, _DELETED) and not isinstance(keyboard, ForceReply):
                old = await self._edit(replace(old, digest=digest, token=delivery.token), part, keyboard)
            if old is None or (old.digest == _DELETED and is_new):
                await self._pace()
                posted = await self._bot.send_message(
                    self._chat_id,
                    part.text,
                    entities=part.entities,
                    reply_markup=keyboard,
                    disable_notification=not (message.sound and is_new and number == 0),
                    link_preview_options=_NO_PREVIEW,
                )
                await record(posted.message_id, number, digest)
            elif old.token != delivery.token:
                await record(old.message_id, number, old.digest)
        # An edit, since Telegram lets a bot delete for two days only.
        for number, post in sent.items():
            if number >= len(parts) and post.digest not in (_SURPLUS, _DELETED):
                await self._edit(replace(post, digest=_SURPLUS), render.Part(render.ELLIPSIS, ()), None)

    async def _edit(self, post: Post, part: render.Part, keyboard: InlineKeyboardMarkup | None) -> Post:
        # An edit whose reply is lost may have been made, so until the reply comes the message's content is unknown.
        await faults.outlasting(self._posts.doubt, post)
        try:
            await self._bot.edit_message_text(
                part.text,
                self._chat_id,
                post.message_id,
                entities=part.entities,
                reply_markup=keyboard,
                link_preview_options=_NO_PREVIEW,
            )
        except BadRequest as error:
            if "message to edit not found" in error.message.lower():
                post = replace(post, digest=_DELETED)
            elif "not modified" not in error.message.lower():
                raise
        await faults.outlasting(self._posts.save, post)
        return post

    async def _attach(self, attachment: Attachment) -> int | None:
        await self._pace()
        content = redact(attachment.text).encode(errors="replace") or b"\n"
        if attachment.image:
            try:
                content = await asyncio.to_thread(Path(attachment.image).read_bytes)
            except OSError:
                return None
            with suppress(BadRequest):  # a shape or size that Telegram takes only as a file
                return (
                    await self._bot.send_photo(
                        self._chat_id, content, filename=attachment.name, disable_notification=True
                    )
                ).message_id
        posted = await self._bot.send_document(
            self._chat_id, content, filename=attachment.name, disable_notification=True
        )
        return posted.message_id

    async def _pace(self) -> None:
        now = time.monotonic()
        self._paid_until = max(self._paid_until, now - _BURST / _MESSAGES_A_SECOND) + 1 / _MESSAGES_A_SECOND
        await asyncio.sleep(max(0, self._paid_until - now))


def _digest(*content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:16]
