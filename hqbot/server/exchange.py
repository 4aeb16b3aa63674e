"""One request from hook.py, and its reply: `stdout NUL stderr NUL exit code NUL`, with heartbeats in between."""

import asyncio
import os
from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

from aiohttp import web

from hqbot import hook
from hqbot.server.dialects import Reply

T = TypeVar("T")

HEARTBEAT_SECONDS = 1


class Exchange:
    def __init__(self, request: web.Request) -> None:
        self._request = request
        self.response = web.StreamResponse()

    @property
    def is_open(self) -> bool:
        transport = self._request.transport  # read once, since threads ask too
        return transport is not None and not transport.is_closing()

    async def read(self) -> tuple[dict[str, str], bytes]:
        """The caller's environment, and the payload."""
        environment, _, payload = (await self._request.read()).partition(b"\0\0")
        pairs = (pair.partition("=") for pair in os.fsdecode(environment).split("\0"))
        return {name: value for name, _, value in pairs if name}, payload

    async def attend(self, work: Awaitable[T]) -> T:
        """Wait for it, showing the caller meanwhile that the bot is not frozen."""
        task = asyncio.ensure_future(work)
        while not (await asyncio.wait([task], timeout=HEARTBEAT_SECONDS))[0]:
            await self.beat()
        return task.result()

    async def beat(self, early_output: str = "") -> None:
        await self._write(_encoded(early_output) + hook.HEARTBEAT)

    async def reply(self, reply: Reply) -> None:
        await self._write(b"\0".join(map(_encoded, (reply.out, reply.err, str(reply.code), ""))))

    async def _write(self, data: bytes) -> None:
        with suppress(ConnectionError):
            await self.response.prepare(self._request)
            await self.response.write(data)


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace").replace(b"\0", b"")
