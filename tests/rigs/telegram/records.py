"""What tests look at."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Button:
    text: str
    data: str | None = None  # callback_data
    url: str | None = None
    style: str | None = None
    row: int = 0
    raw: dict = field(default_factory=dict, repr=False)


@dataclass
class Message:
    id: int
    chat_id: int
    from_bot: bool
    user_id: int | None = None  # who wrote it, unless the bot did
    text: str = ""  # what the user reads: the caption for media
    raw: str = ""  # as the bot sent it
    entities: list[dict] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)  # flat, in reading order
    force_reply: bool = False
    reply_keyboard: dict | None = None  # a ForceReply / ReplyKeyboard* object, if any
    reply_to: int | None = None
    silent: bool = False
    deleted: bool = False
    kind: str = "text"  # text, document, photo or other
    file_name: str | None = None
    file_bytes: bytes | None = field(default=None, repr=False)
    sent_at: float = 0.0
    edited_at: float | None = None
    edits: list[dict] = field(default_factory=list)  # earlier states: text, buttons, replaced_at
    extra: dict = field(default_factory=dict, repr=False)


@dataclass
class Tap:
    """Live: its fields change as the bot fetches and answers it."""

    id: str
    data: str
    at: float
    update_id: int | None = None
    answered: bool = False
    text: str = ""
    show_alert: bool = False


@dataclass
class Call:
    method: str
    params: dict[str, str]  # all strings, as on the real server; objects are JSON text
    at: float
    files: dict[str, tuple[str, bytes]] = field(default_factory=dict, repr=False)
    status: int | None = None  # None: in progress. 0: the connection ended unanswered
    error: str | None = None
    injected: bool = False
    result: Any = field(default=None, repr=False)
