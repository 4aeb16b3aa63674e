"""Which Telegram message holds which part of which copy of a topic."""

import time
from dataclasses import dataclass

from hqbot.store.database import Database


@dataclass(frozen=True)
class Post:
    message_id: int
    topic: str
    copy: str
    part: int  # attachments count down from -1
    digest: str
    token: str


class Posts:
    def __init__(self, db: Database, bot_id: int, chat_id: int) -> None:
        self._db, self._chat = db, f"{bot_id}:{chat_id}"

    def _select(self, where: str, value: object) -> list[Post]:
        columns = "message_id, topic, copy, part, digest, token"
        rows = self._db.rows(
            f"SELECT {columns} FROM posts WHERE chat = ? AND {where} = ? ORDER BY message_id", self._chat, value
        )
        return [Post(**row) for row in rows]

    def of_topic(self, topic: str) -> list[Post]:
        return self._select("topic", topic)

    def of_message(self, message_id: int) -> Post | None:
        return next(iter(self._select("message_id", message_id)), None)

    def save(self, post: Post) -> None:
        self._db.run(
            "INSERT OR REPLACE INTO posts VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            self._chat,
            *vars(post).values(),
            time.time(),
        )

    def doubt(self, post: Post) -> None:
        self._db.run("UPDATE posts SET digest = '' WHERE chat = ? AND message_id = ?", self._chat, post.message_id)
