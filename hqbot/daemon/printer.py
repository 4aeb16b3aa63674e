"""Without a token, the terminal is the channel."""

import asyncio
from collections.abc import Callable

from hqbot.asks import ledger
from hqbot.desk import dispatch, listed
from hqbot.documents.message import Block, Message
from hqbot.locales import t
from hqbot.news import News
from hqbot.projects.home import Home
from hqbot.store import facts, outbox

_IDLE_SECONDS = 20


async def run(home: Home, news: News, show: Callable[[Message], None]) -> None:
    printed: dict[str, tuple[str, str]] = {}  # by topic: the revision's token, and the heading

    def print_due() -> None:
        while entry := dispatch.next_entry(home):
            delivery = dispatch.draw(home, entry, in_chat=False)
            blocks = delivery.message.blocks
            ask = ledger.get(home.db, entry.ask_id) if entry.ask_id else None
            token, heading = printed.get(entry.topic, (delivery.token, ""))
            if ask is None:
                show(Message([Block(), *blocks]))
            elif delivery.new_copy or token != delivery.token:
                show(Message([Block(), *blocks, Block(t("cli.how_to_answer", ask=ask.label))]))
                listed.note(home.db, [ask])
            elif heading != blocks[0].text and (heading or ask.state != "open"):
                show(Message([Block(), *(block for block in blocks[:2] if block.text)]))
            if ask:
                printed[entry.topic] = delivery.token, blocks[0].text
            outbox.finish(home.db, entry)

    await asyncio.to_thread(home.db.remember, facts.CHAT, None)
    with news.subscription() as subscription:
        while True:
            await asyncio.to_thread(print_due)
            await subscription.wait(_IDLE_SECONDS)
