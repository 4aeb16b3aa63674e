"""Without a token, the terminal is the channel."""

import asyncio
from collections.abc import Callable

from hqbot.asks import ledger
from hqbot.desk import dispatch
from hqbot.documents.message import Block, Message
from hqbot.locales import t
from hqbot.news import News
from hqbot.projects.home import Home
from hqbot.store import outbox

_IDLE_SECONDS = 5


async def run(home: Home, news: News, show: Callable[[Message], None]) -> None:
    headings: dict[str, str] = {}

    def print_due() -> None:
        while entry := dispatch.next_entry(home):
            delivery = dispatch.draw(home, entry, in_chat=False)
            blocks = delivery.message.blocks
            if delivery.new_copy:
                hint = (
                    [Block(t("cli.how_to_answer", ask=ledger.get(home.db, entry.ask_id).label))] if entry.ask_id else []
                )
                show(Message([Block(), *blocks, *hint]))
            elif headings.get(entry.topic) != blocks[0].text:
                show(Message([Block(), *(block for block in blocks[:2] if block.text)]))
            if entry.ask_id:
                headings[entry.topic] = blocks[0].text
            outbox.finish(home.db, entry)

    await asyncio.to_thread(home.db.remember, "chat", None)
    with news.subscription() as subscription:
        while True:
            await asyncio.to_thread(print_due)
            await subscription.wait(_IDLE_SECONDS)
