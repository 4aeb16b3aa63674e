"""HTTP on a Unix socket, for the hook and for terminal commands. hook.py shows the other side."""

import asyncio
import json
import logging
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from aiohttp import web

from hqbot import hook, limits
from hqbot.asks import mail
from hqbot.desk.features import RULES
from hqbot.gate import engine
from hqbot.gate.event import Verdict, Wait
from hqbot.locales import t
from hqbot.news import News
from hqbot.projects.home import Home
from hqbot.server import dialects, probe
from hqbot.server.caller import Caller, RunCommand
from hqbot.server.dialects import Reply
from hqbot.server.exchange import HEARTBEAT_SECONDS, Exchange
from hqbot.store import events

_PROGRESS_SECONDS = 0.1
_ENVIRONMENT_BYTES = 4 * limits.MIB
log = logging.getLogger(__name__)


class Server:
    def __init__(self, home: Home, news: News, run_command: RunCommand) -> None:
        self._home, self._news, self._run_command = home, news, run_command

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        """The process must be in its home folder, whose mode keeps other users out."""
        app = web.Application(client_max_size=limits.HOOK_PAYLOAD_BYTES + _ENVIRONMENT_BYTES)
        app.add_routes([web.post("/hook/{client}/{event}", self._hook), web.post("/command", self._command)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        await web.UnixSite(runner, hook.SOCKET, backlog=512).start()
        os.chmod(hook.SOCKET, 0o600)
        try:
            yield
        finally:
            (self._home.path / hook.SOCKET).unlink(missing_ok=True)
            await runner.cleanup()

    async def _hook(self, request: web.Request) -> web.StreamResponse:
        exchange, name = Exchange(request), request.match_info["event"]
        env, payload = await exchange.read()
        if not exchange.is_open:  # it gave up on a frozen bot, and has noted that itself
            return exchange.response
        if probe.is_probe(payload):
            await exchange.reply(Reply(out=json.dumps(probe.ANSWER)))
            return exchange.response
        client = request.match_info["client"]
        verdict = await exchange.attend(asyncio.to_thread(self._judge, exchange, client, name, payload, env))
        wait, has_arrived = verdict.wait, False
        try:
            verdict = await self._hold(exchange, name, wait) if wait else verdict
            await exchange.reply(dialects.render(name, verdict))
            has_arrived = exchange.is_open
        finally:
            if wait and not has_arrived:
                await asyncio.to_thread(wait.abandon)
        # The hook ends only with this response, so the agent's next one cannot fetch the same letters.
        if verdict.letters and has_arrived:
            await asyncio.to_thread(mail.mark_told, self._home.db, verdict.letters)
        return exchange.response

    async def _hold(self, exchange: Exchange, name: str, wait: Wait) -> Verdict:
        with self._news.subscription() as news:
            while exchange.is_open:
                if verdict := await exchange.attend(asyncio.to_thread(self._poll, name, wait)):
                    return verdict
                await news.wait(HEARTBEAT_SECONDS)
                await exchange.beat()
        return Verdict()

    def _poll(self, name: str, wait: Wait) -> Verdict | None:
        try:
            return wait.poll()
        except Exception as error:
            wait.abandon()
            return self._pass_after(name, error)

    def _judge(self, exchange: Exchange, client: str, name: str, payload: bytes, env: Mapping[str, str]) -> Verdict:
        try:
            if len(payload) > limits.HOOK_PAYLOAD_BYTES:
                raise ValueError(t("gate.payload_too_large", mib=limits.HOOK_PAYLOAD_BYTES // limits.MIB))
            event = replace(dialects.parse(client, name, payload, env), is_awaited=lambda: exchange.is_open)
            return engine.judge(self._home, event, RULES)
        except Exception as error:
            return self._pass_after(name, error)

    def _pass_after(self, name: str, error: Exception) -> Verdict:
        log.error("%s hook failed", name, exc_info=error)
        events.record(self._home.db, 0, "gate", "error", t("gate.hook_failed", event=name, cause=error))
        return Verdict()

    async def _command(self, request: web.Request) -> web.StreamResponse:
        exchange = Exchange(request)
        env, payload = await exchange.read()
        key, cwd, columns, *arguments = os.fsdecode(payload).split("\0")
        caller = Caller(arguments, key, Path(cwd), env, int(columns))
        if exchange.is_open:
            command = asyncio.ensure_future(asyncio.to_thread(self._run_command, self._home, caller))
            while not (await asyncio.wait([command], timeout=_PROGRESS_SECONDS))[0]:
                await exchange.beat(caller.out.take())
                if not exchange.is_open:
                    caller.has_left.set()
            if (code := command.result()) is not None:
                await exchange.reply(Reply(code, caller.out.take(), caller.err.take()))
        return exchange.response
