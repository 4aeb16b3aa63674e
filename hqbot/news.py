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

    def announce(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._wake_all)

    def _wake_all(self) -> None:
        for subscription in self._subscriptions:
            subscription.event.set()

    @contextmanager
    def subscription(self) -> Iterator[Subscription]:
        self._subscriptions.add(subscription := Subscription())
        try:
            yield subscription
        finally:
            self._subscriptions.discard(subscription)
