"""Learns the owner's id from a one-time link that only the terminal shows."""

import secrets
import time
from dataclasses import dataclass, field

from telegram import Update, User

LIFETIME_MINUTES = 10


@dataclass
class Invitation:
    bot_name: str
    _code: str = field(default_factory=lambda: secrets.token_urlsafe(16), repr=False)
    _expires_at: float = field(default_factory=lambda: time.time() + LIFETIME_MINUTES * 60)

    @property
    def link(self) -> str:
        return f"https://t.me/{self.bot_name}?start={self._code}"

    @property
    def has_expired(self) -> bool:
        return time.time() >= self._expires_at

    def accepted_by(self, update: Update) -> User | None:
        message = update.message
        if not message or not message.from_user or message.chat.type != "private" or self.has_expired:
            return None
        if not secrets.compare_digest((message.text or "").strip().encode(), f"/start {self._code}".encode()):
            return None
        self._expires_at = 0
        return message.from_user
