"""Carries "the database has news" from any thread to the coroutines that wait for it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

NEWS_FILE = "news"  # a command that runs outside the bot touches this file in the home


async def wait_for(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


class Subscription:
    def __init__(self) -> None:
        self.event = asyncio.Event()

    async def wait(self, seconds: float) -> None:
        """Returns at once if there was news since the last call."""
        await wait_for(self.event, seconds)
        self.event.clear()


class News:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._subscriptions: set[Subscription] = set()
        self._expected: set[asyncio.Future[None]] = set()

    def announce(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._wake_all)

    def _wake_all(self) -> None:
        for subscription in self._subscriptions:
            subscription.event.set()

    @contextmanager
    def expected(self, seconds: float) -> Iterator[None]:
        """Wraps work that may bring more news. Nobody waits for it longer than this."""
        self._expected.add(ended := self._loop.create_future())
        ended.add_done_callback(self._expected.discard)
        self._loop.call_later(seconds, ended.cancel)
        try:
            yield
        finally:
            ended.cancel()

    async def complete(self) -> None:
        """Wait for the news that is now on its way."""
        if self._expected:
            await asyncio.wait(self._expected)

    @contextmanager
    def subscription(self) -> Iterator[Subscription]:
        self._subscriptions.add(subscription := Subscription())
        try:
            yield subscription
        finally:
            self._subscriptions.discard(subscription)
