"""Wires the parts of the bot, and restarts one that dies."""

import asyncio
import logging
import os
import signal
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import partial

from hqbot.daemon import clock, printer, storage
from hqbot.daemon.scanner import Scanner
from hqbot.desk.features import FEATURES
from hqbot.documents.message import Message
from hqbot.errors import HqError
from hqbot.gate import turns
from hqbot.locales import t
from hqbot.news import News
from hqbot.projects import process
from hqbot.projects.home import Home
from hqbot.server.app import Server
from hqbot.server.caller import RunCommand
from hqbot.store import facts, schema
from hqbot.telegram import client
from hqbot.telegram.link import Link

Part = Callable[[], Awaitable[None]]

# Threads are made on demand, and most of the busy ones only wait for a check.
_MOST_THREADS = 256
_LONGEST_RESTART_SECONDS = 30
log = logging.getLogger(__name__)


async def serve(home: Home, run_command: RunCommand, show: Callable[[Message], None]) -> bool:
    """Runs until SIGINT or SIGTERM. Returns True if it ended instead because its database is damaged or gone."""
    lost = asyncio.create_task(storage.until_lost(home.database_file, schema.identity(home.database_file)))
    loop, news, stopping = asyncio.get_running_loop(), News(), asyncio.Event()
    loop.set_default_executor(ThreadPoolExecutor(_MOST_THREADS))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN or number is not signal.SIGHUP:
            loop.add_signal_handler(number, stopping.set)
    lost.add_done_callback(lambda _: stopping.set())
    home.db.listeners[:] = [news.announce]
    os.chdir(home.path)

    scanner = Scanner(home, news)
    await asyncio.to_thread(_start, home, scanner)
    parts: list[Part] = [scanner.sweep, scanner.watch]
    parts += [partial(clock.run_schedule, home), partial(clock.run_ticks, home, news)]
    async with AsyncExitStack() as stack:
        stack.callback(process.stop_all)
        await stack.enter_async_context(Server(home, news, run_command).listening())
        show(Message.of(t("cli.running", n=len(home.registry.projects()), home=home.path)))
        parts += await _channel(home, news, show, stack)
        tasks = [asyncio.create_task(_keep_alive(part)) for part in parts]
        await stopping.wait()
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=2)
    return lost.done()


async def _channel(home: Home, news: News, show: Callable[[Message], None], stack: AsyncExitStack) -> list[Part]:
    """Telegram if it can be had, and otherwise the terminal. The gate runs either way."""
    if not home.settings.telegram_token:
        show(Message.of(t("cli.no_token", env=home.path / ".env")))
    else:
        try:
            bot = await stack.enter_async_context(client.connect(home.settings))
        except HqError as error:
            log.warning("Telegram: %s", error)
            home.db.remember(facts.POLL_PROBLEM, str(error))
        else:
            link = Link(home, news, bot, lambda text: show(Message.of(text)))
            return [link.poll, link.work, link.send, partial(storage.report_write_faults, home.db, link.alarm)]
    return [partial(printer.run, home, news, show), partial(storage.report_write_faults, home.db)]


def _start(home: Home, scanner: Scanner) -> None:
    home.db.set_aside = ""  # no longer news to the commands that will run in this process
    turns.distrust_open_turns(home)
    for feature in FEATURES:
        if feature.on_start:
            feature.on_start(home)
    scanner.catch_up()


async def _keep_alive(part: Part) -> None:
    delay = 0.5
    while True:
        started = time.monotonic()
        try:
            await part()
        except Exception:
            log.exception("A part of the bot failed and will be restarted")
        delay = 1 if time.monotonic() - started > _LONGEST_RESTART_SECONDS else min(delay * 2, _LONGEST_RESTART_SECONDS)
        await asyncio.sleep(delay)
