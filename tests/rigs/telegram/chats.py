"""The chats, the queue of updates and the user's side of both."""

from __future__ import annotations

import copy
import itertools
import threading
import time
from collections.abc import Callable
from typing import Any

from tests.rigs.telegram.entities import autolink
from tests.rigs.telegram.records import Button, Message, Tap

MESSAGE_TTL, CALLBACK_TTL = 86400, 150  # seconds an unconfirmed update stays queued


class Chats:
    def __init__(self, me: dict):
        self.me = me
        self.warnings: list[str] = []  # accepted, but Telegram would silently lose something
        self._lock = threading.Condition()
        self._users: dict[int, dict] = {}
        self._blocked: set[int] = set()
        self._messages: dict[int, Message] = {}
        self._taps: dict[str, Tap] = {}
        self._queue: list[tuple[dict, float]] = []  # (update, expiry)
        self._allowed: list[str] = []
        self._groups: set[int] = set()
        self._ids = itertools.count(1)
        self._next_update = 700_000_001
        self._skew = 0.0

    def advance(self, seconds: float) -> None:
        """Move the server's clock on, so that updates and taps expire without waiting."""
        with self._lock:
            self._skew += seconds

    def now(self) -> float:
        return time.time() + self._skew

    def add_user(self, user_id: int, first_name: str = "User", username: str | None = None) -> None:
        """Make the private chat exist, as though this user had pressed Start long ago."""
        with self._lock:
            user = {"id": user_id, "is_bot": False, "first_name": first_name}
            self._users[user_id] = user | ({"username": username} if username else {})

    def block(self, user_id: int, blocked: bool = True) -> None:
        with self._lock:
            (self._blocked.add if blocked else self._blocked.discard)(user_id)
            states = [{"user": self.me, "status": "member"}, {"user": self.me, "status": "kicked", "until_date": 0}]
            change = {"chat": self._chat_json(user_id), "from": self._users[user_id], "date": int(self.now())}
            change |= {"old_chat_member": states[not blocked], "new_chat_member": states[blocked]}
            self._push("my_chat_member", change)

    def say(
        self,
        user_id: int,
        text: str | None,
        reply_to: Message | int | None = None,
        *,
        group: int | None = None,
        **extra: Any,
    ) -> Message:
        """The user writes. `extra` adds Message fields, e.g. say(42, None, voice={...}).

        A ForceReply prompt is not replied to by itself: pass it as reply_to.
        `group`, a negative chat id, has them write in a group that the bot is in and can answer in.
        """
        with self._lock:
            if user_id not in self._users:
                self.add_user(user_id)
            if group:
                self._groups.add(group)
            message = Message(next(self._ids), group or user_id, False, user_id, sent_at=self.now(), extra=extra)
            message.kind = "other" if text is None else "text"
            message.text = message.raw = text or ""
            message.entities = autolink(message.text, [])
            if reply_to is not None:
                message.reply_to = self._own(message.chat_id, reply_to).id
            self._messages[message.id] = message
            self._push("message", self._message_json(message))
            return copy.deepcopy(message)

    def edit(self, user_id: int, message: Message | int, text: str) -> None:
        """The user edits a message of theirs; the bot gets an edited_message update."""
        with self._lock:
            current = self._own(user_id, message)
            self._remember(current)
            current.text, current.raw, current.entities = text, text, autolink(text, [])
            self._push("edited_message", self._message_json(current))

    def tap(
        self,
        user_id: int,
        message: Message | int,
        button: int | str | Callable[[Button], Any] = 0,
        *,
        inaccessible: bool = False,
    ) -> Tap:
        """Press a button, chosen by flat index, predicate or part of its label.

        Buttons come from the snapshot passed, so an old snapshot makes a stale or double
        tap; pass a message id for the current ones. `user_id` may be any user. A deleted
        message, or inaccessible=True, reaches the bot as an InaccessibleMessage.
        """
        with self._lock:
            current = self._messages[getattr(message, "id", message)]
            buttons = getattr(message, "buttons", current.buttons)
            if isinstance(button, int):
                chosen = buttons[button : button + 1 or None]
            else:
                chosen = [b for b in buttons if (button in b.text if isinstance(button, str) else button(b))]
            if not chosen or chosen[0].data is None:
                raise LookupError(f"no such callback button among {buttons}")
            tap = Tap(str(4_000_000_000_000_000_000 + len(self._taps)), chosen[0].data, self.now())
            self._taps[tap.id] = tap
            shown = self._message_json(current)
            if inaccessible or current.deleted:
                shown = {"chat": shown["chat"], "message_id": current.id, "date": 0}
            user = self._users.get(user_id, {"id": user_id, "is_bot": False, "first_name": "User"})
            query = {"id": tap.id, "from": user, "message": shown, "data": tap.data}
            query["chat_instance"] = str(current.chat_id * 7919)
            tap.update_id = self._push("callback_query", query, CALLBACK_TTL)
            return tap

    def messages(self, chat_id: int, *, include_user: bool = False, include_deleted: bool = False) -> list[Message]:
        """Snapshots of the bot's messages in that chat as they are now, oldest first."""
        with self._lock:
            return [
                copy.deepcopy(m)
                for m in self._messages.values()
                if m.chat_id == chat_id and (m.from_bot or include_user) and (include_deleted or not m.deleted)
            ]

    def message(self, message: Message | int) -> Message:
        """A fresh snapshot of one message."""
        with self._lock:
            return copy.deepcopy(self._messages[getattr(message, "id", message)])

    @property
    def pending(self) -> list[dict]:
        """Updates neither confirmed nor expired."""
        with self._lock:
            self._queue = [item for item in self._queue if item[1] >= self.now()]
            return [update for update, _ in self._queue]

    def _own(self, chat_id: int, message: Message | int) -> Message:
        current = self._messages[getattr(message, "id", message)]
        if current.chat_id != chat_id:
            raise LookupError(f"message {current.id} is not in chat {chat_id}")
        return current

    def _push(self, kind: str, body: dict, ttl: float = MESSAGE_TTL) -> int | None:
        if self._allowed and kind not in self._allowed:
            self.warnings.append(f"a {kind} update was dropped by allowed_updates={self._allowed}")
            return None
        update = {"update_id": self._next_update, kind: copy.deepcopy(body)}
        self._next_update += 1
        self._queue.append((update, self.now() + ttl))
        self._lock.notify_all()
        return update["update_id"]

    def _chat_json(self, chat_id: int) -> dict:
        if chat_id in self._groups:
            return {"id": chat_id, "type": "supergroup", "title": "Group"}
        return {k: v for k, v in self._users[chat_id].items() if k != "is_bot"} | {"type": "private"}

    def _message_json(self, m: Message, nested: bool = False) -> dict:
        sender = self.me if m.from_bot else self._users[m.user_id]
        out = {"message_id": m.id, "from": sender, "chat": self._chat_json(m.chat_id), "date": int(m.sent_at)}
        if m.edited_at:
            out["edit_date"] = int(m.edited_at)
        if m.text:
            out["text" if m.kind == "text" else "caption"] = m.text
        if m.entities:
            out["entities" if m.kind == "text" else "caption_entities"] = m.entities
        if m.buttons:
            rows = itertools.groupby(m.buttons, lambda b: b.row)
            out["reply_markup"] = {"inline_keyboard": [[b.raw for b in row] for _, row in rows]}
        if m.reply_to and not nested and not self._messages[m.reply_to].deleted:
            out["reply_to_message"] = self._message_json(self._messages[m.reply_to], True)
        return copy.deepcopy(out | m.extra)

    def _remember(self, message: Message) -> None:
        message.edited_at = self.now()
        message.edits.append({"text": message.text, "buttons": message.buttons, "replaced_at": message.edited_at})
