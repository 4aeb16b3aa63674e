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

from hqbot.daemon import clock, printer
from hqbot.daemon.scanner import Scanner
from hqbot.desk.features import FEATURES
from hqbot.documents.message import Message
from hqbot.gate import turns
from hqbot.locales import t
from hqbot.news import News
from hqbot.projects import process
from hqbot.projects.home import Home
from hqbot.server.app import RunCommand, Server
from hqbot.telegram import client
from hqbot.telegram.link import Link

# Threads are made on demand, and most of the busy ones only wait for a check.
_MOST_THREADS = 256
_LONGEST_RESTART_SECONDS = 30
log = logging.getLogger(__name__)


async def serve(home: Home, run_command: RunCommand, show: Callable[[Message], None]) -> None:
    """Runs until SIGINT or SIGTERM."""
    loop, news, stopping = asyncio.get_running_loop(), News(), asyncio.Event()
    loop.set_default_executor(ThreadPoolExecutor(_MOST_THREADS))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN or number is not signal.SIGHUP:
            loop.add_signal_handler(number, stopping.set)
    home.db.listeners[:] = [news.announce]
    os.chdir(home.path)

    scanner = Scanner(home, news)
    await asyncio.to_thread(_start, home, scanner)
    parts: list[Callable[[], Awaitable[None]]] = [scanner.sweep, scanner.watch]
    parts += [partial(clock.run_schedule, home), partial(clock.run_ticks, home, news)]
    async with AsyncExitStack() as stack:
        stack.callback(process.stop_all)
        await stack.enter_async_context(Server(home, news, run_command).listening())
        show(Message.of(t("cli.running", n=len(home.registry.projects()), home=home.path)))
        if home.settings.telegram_token:
            bot = await stack.enter_async_context(client.connect(home.settings))
            link = Link(home, news, bot, lambda text: show(Message.of(text)))
            parts += [link.poll, link.work, link.send]
        else:
            show(Message.of(t("cli.no_token", env=home.path / ".env")))
            parts.append(partial(printer.run, home, news, show))
        tasks = [asyncio.create_task(_keep_alive(part)) for part in parts]
        await stopping.wait()
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=2)


def _start(home: Home, scanner: Scanner) -> None:
    turns.distrust_open_turns(home)
    for feature in FEATURES:
        if feature.on_start:
            feature.on_start(home)
    scanner.catch_up()


async def _keep_alive(part: Callable[[], Awaitable[None]]) -> None:
    delay = 0.5
    while True:
        started = time.monotonic()
        try:
            await part()
        except Exception:
            log.exception("A part of the bot failed and will be restarted")
        delay = 1 if time.monotonic() - started > _LONGEST_RESTART_SECONDS else min(delay * 2, _LONGEST_RESTART_SECONDS)
        await asyncio.sleep(delay)
