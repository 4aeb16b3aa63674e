"""The Bot API methods that hqbot calls."""

from __future__ import annotations

import re
import socket
import struct
import time
from typing import Any

from tests.rigs.telegram.chats import Chats
from tests.rigs.telegram.listener import gone
from tests.rigs.telegram.markup import read_markup
from tests.rigs.telegram.records import Call, Message
from tests.rigs.telegram.text import read_text
from tests.rigs.telegram.wire import ApiError, Hangup, bad, flag, json_param, to_int

NOT_MODIFIED = (
    "message is not modified: specified new message content and reply markup are exactly "
    "the same as a current content and reply markup of the message"
)


class BotApi(Chats):
    def __init__(self, me: dict, answer_window: float, poll_throttle: bool):
        super().__init__(me)
        self.answer_window, self.poll_throttle = answer_window, poll_throttle
        self.commands: dict[tuple[str, str], list[dict]] = {}  # by (scope type, language)
        self.webhook_url = ""  # set it to make getUpdates answer 409 until deleteWebhook
        self._last_poll = (-1, 0.0)
        self._poller: object | None = None
        self._hang = False

    def _api_getme(self, call: Call) -> dict:
        return self.me | {
            "can_join_groups": True,
            "can_read_all_group_messages": False,
            "supports_inline_queries": False,
        }

    def _api_deletewebhook(self, call: Call) -> bool:
        self.webhook_url = ""
        if flag(call.params.get("drop_pending_updates")):
            self._queue.clear()
        return True

    def _api_getwebhookinfo(self, call: Call) -> dict:
        return {"url": self.webhook_url, "has_custom_certificate": False, "pending_update_count": len(self.pending)}

    def _api_getupdates(self, call: Call, connection: socket.socket) -> list[dict]:
        if self.webhook_url:
            raise ApiError(
                409,
                "Conflict: can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first",
            )
        params, started = call.params, time.monotonic()
        offset = to_int(params.get("offset"))
        limit = min(max(to_int(params.get("limit"), 100), 1), 100)
        timeout = min(max(to_int(params.get("timeout")), 0), 50)
        if params.get("allowed_updates", "").startswith("["):  # remembered for later calls
            self._allowed = json_param(params, "allowed_updates", "allowed_updates", list)
        if self.poll_throttle and offset == self._last_poll[0]:
            since = started - self._last_poll[1]
            timeout, limit = max(timeout, 3) if since < 3 else timeout, 1 if since < 0.5 else limit
        self._last_poll = (offset, started)
        if offset < 0:
            self._queue = self._queue[offset:]
        elif offset <= self._next_update + 10:  # one far in the future confirms nothing
            self._queue = [item for item in self._queue if item[0]["update_id"] >= offset]
        if timeout and not self.pending:
            self._poller = call  # the OLDER of two waiting polls gets the 409
            self._lock.notify_all()
            try:
                while True:
                    if gone(connection):
                        raise Hangup
                    if self._poller is not call:
                        raise ApiError(
                            409,
                            "Conflict: terminated by other getUpdates request; "
                            "make sure that only one bot instance is running",
                        )
                    if self.pending or time.monotonic() >= started + timeout:
                        break
                    self._lock.wait(0.05)
            finally:
                if self._poller is call:
                    self._poller = None
        return self.pending[:limit]

    def _api_sendmessage(self, call: Call) -> dict:
        return self._send(call, **read_text(call.params, "text", "message is too long", self.warnings))

    def _api_senddocument(self, call: Call) -> dict:
        return self._send_file(call, "document")

    def _api_sendphoto(self, call: Call) -> dict:
        return self._send_file(call, "photo")

    def _api_editmessagetext(self, call: Call) -> dict:
        content = read_text(call.params, "text", "MESSAGE_TOO_LONG", self.warnings)
        markup = read_markup(call.params, self.warnings)  # none sent: the buttons go
        message = self._target(call, "edit")
        if not message.from_bot or message.reply_keyboard:
            raise bad("message can't be edited")
        if message.kind != "text":
            raise bad("there is no text in the message to edit")
        if markup["reply_keyboard"]:
            raise bad("inline keyboard expected")
        content["buttons"] = markup["buttons"]
        if all(getattr(message, k) == v for k, v in content.items() if k != "raw"):
            raise bad(NOT_MODIFIED)
        self._remember(message)
        vars(message).update(content)
        return self._message_json(message)

    def _api_answercallbackquery(self, call: Call) -> bool:
        tap, text = self._taps.get(call.params.get("callback_query_id", "")), call.params.get("text", "")
        if not tap or tap.answered or self.now() - tap.at > self.answer_window:
            raise bad("query is too old and response timeout expired or query ID is invalid")
        if len(text) > 200:
            raise bad("MESSAGE_TOO_LONG")
        tap.text, tap.show_alert = text, flag(call.params.get("show_alert"))
        tap.answered = True
        return True

    def _scope(self, call: Call) -> tuple[str, str]:
        scope = json_param(call.params, "scope", "BotCommandScope", dict)
        if "chat_id" in scope and to_int(scope["chat_id"]) not in self._users:
            raise bad("chat not found")
        return scope.get("type", "default"), call.params.get("language_code", "")

    def _api_setmycommands(self, call: Call) -> bool:
        commands = json_param(call.params, "commands", "commands", list)
        for entry in commands:
            for key in ("command", "description"):
                if key not in entry:
                    raise bad(f"can't parse BotCommand: Can't find field \"{key}\"")
            name = entry["command"] = entry["command"].strip().removeprefix("/")
            for what, value, most in (
                ("command", name, 32),
                ("command description", entry["description"].strip(), 256),
            ):
                if not value:
                    raise bad(f"{what} must be non-empty")
                if len(value) > most:
                    raise bad(f"{what} length must not exceed {most}")
            if not re.fullmatch(r"[a-z0-9_]+", name):
                raise bad("BOT_COMMAND_INVALID")
        if len(commands) > 100:
            raise bad("BOT_COMMANDS_TOO_MUCH")
        self.commands[self._scope(call)] = commands
        return True

    def _api_deletemessage(self, call: Call) -> bool:
        message = self._target(call, "delete")
        if self.now() - message.sent_at > 48 * 3600:
            raise bad("message can't be deleted for everyone")
        message.deleted = True
        return True

    def _chat(self, call: Call) -> int:
        if not call.params.get("chat_id"):
            raise bad("chat_id is empty")
        chat_id = to_int(call.params["chat_id"])
        if chat_id not in self._users and chat_id not in self._groups:
            raise bad("chat not found")
        if chat_id in self._blocked:
            raise ApiError(403, "Forbidden: bot was blocked by the user")
        return chat_id

    def _find(self, chat_id: int, message_id: Any, purpose: str) -> Message:
        message = self._messages.get(to_int(message_id))
        if not message or message.chat_id != chat_id or message.deleted:
            raise bad(f"message to {purpose} not found")
        return message

    def _target(self, call: Call, purpose: str) -> Message:
        return self._find(self._chat(call), call.params.get("message_id"), purpose)

    def _send(self, call: Call, **content: Any) -> dict:
        params = call.params
        content |= read_markup(params, self.warnings)
        chat_id = self._chat(call)
        if to_int(params.get("message_thread_id")):
            raise bad("message thread not found")
        reply = json_param(params, "reply_parameters", "reply parameters", dict) or params
        if reply_id := to_int(reply.get("reply_to_message_id" if reply is params else "message_id")):
            try:
                content["reply_to"] = self._find(chat_id, reply_id, "be replied").id
            except ApiError:
                if not flag(reply.get("allow_sending_without_reply")):
                    raise
        silent = flag(params.get("disable_notification"))
        message = Message(next(self._ids), chat_id, True, silent=silent, sent_at=self.now(), **content)
        self._messages[message.id] = message
        return self._message_json(message)

    def _send_file(self, call: Call, kind: str) -> dict:
        reference = call.params.get(kind, "")
        upload = call.files.get(reference.removeprefix("attach://") if reference else kind)
        if upload is None and not reference:
            raise bad(f"there is no {kind} in the request")
        if upload is None:  # only file ids this server gave out; a URL is never fetched
            earlier = self._messages.get(to_int(reference.removeprefix("FILE")))
            if not reference.startswith("FILE") or not earlier or earlier.kind != kind:
                raise bad("wrong file identifier/HTTP URL specified")
            upload = (earlier.file_name, earlier.file_bytes)
        name, data = upload
        if not data:
            raise bad("file must be non-empty")
        width = height = 100  # only a PNG's size is read
        if kind == "photo":
            if len(data) > 10 * 2**20:
                raise bad(f"file of size {len(data)} bytes is too big for a photo; the maximum size is 10485760 bytes")
            if data.startswith(b"\x89PNG\r\n\x1a\n") and len(data) >= 24:
                width, height = struct.unpack(">II", data[16:24])
            elif not data.startswith((b"\xff\xd8\xff", b"GIF8", b"RIFF", b"BM")):
                raise bad("IMAGE_PROCESS_FAILED")
            if width + height > 10000 or max(width, height) > 20 * min(width, height):
                raise bad("PHOTO_INVALID_DIMENSIONS")
        caption = read_text(call.params, "caption", "message caption is too long", self.warnings)
        message = self._messages[self._send(call, kind=kind, file_name=name, file_bytes=data, **caption)["message_id"]]
        info = {"file_id": f"FILE{message.id}", "file_unique_id": f"U{message.id}", "file_size": len(data)}
        sized = [info | {"width": width, "height": height}]
        message.extra = {kind: sized if kind == "photo" else info | {"file_name": name}}
        return self._message_json(message)
