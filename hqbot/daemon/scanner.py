"""Notices changes in the projects: at once through the file watcher, with a periodic sweep behind it."""

import asyncio
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import watchfiles

from hqbot import files, project_files
from hqbot.desk import brief_files, enrolment
from hqbot.desk.features import FEATURES
from hqbot.documents.message import Message
from hqbot.gate import missed
from hqbot.gate.scan import scan
from hqbot.news import NEWS_FILE, News, wait_for
from hqbot.projects.home import Folder, Home
from hqbot.store import outbox

T = TypeVar("T")
R = TypeVar("R")

_SWEEP_SECONDS = 15
_FULL_SWEEP_SECONDS = 10 * 60
_AGAIN_SECONDS = 1
_TURN_SECONDS = 0.05
_QUIET_MILLISECONDS, _LONGEST_BURST_MILLISECONDS = 35, 200
_SWEPT_NAMES = (".", project_files.STATUS, project_files.ACCEPTANCE)
log = logging.getLogger(__name__)


class Scanner:
    def __init__(self, home: Home, news: News) -> None:
        self._home, self._news = home, news
        self._briefs = brief_files.directory(home)
        self._loop = asyncio.get_running_loop()
        self._watched: dict[Path, Folder | None] = {}
        self._rewatch = asyncio.Event()
        self._sweep_now = asyncio.Event()
        self._scans: dict[int, asyncio.Task[None]] = {}
        self._dirty: dict[int, asyncio.Event] = {}
        self._swept: dict[int, object] = {}  # how each folder looked when a sweep last had it scanned
        self._swept_at = time.monotonic()

    def catch_up(self) -> None:
        """What changed while the bot was down was changed by nobody it could see."""
        missed.take_in(self._home)
        for folder in self._home.folders():
            _logged(scan, folder)
        self._home.is_watching = True

    async def sweep(self) -> None:
        while True:
            self._sweep_now.clear()
            due, watched = await asyncio.to_thread(self._survey)
            if watched.keys() != self._watched.keys():
                self._rewatch.set()
            self._watched = watched
            # In turn, so that hundreds of projects do not start hundreds of threads; but a slow one is not waited for.
            with self._news.expected(_AGAIN_SECONDS):
                for folder in due:
                    await asyncio.wait([self._scan_soon(folder)], timeout=_TURN_SECONDS)
            await wait_for(self._sweep_now, _SWEEP_SECONDS)

    async def watch(self) -> None:
        while True:
            await self._rewatch.wait()
            self._rewatch.clear()
            # A change made while the watches are being set up is caught by this sweep.
            asyncio.get_running_loop().call_later(0.2, self._sweep_now.set)
            try:
                async for changes in watchfiles.awatch(
                    *self._watched,
                    watch_filter=self._matters,
                    step=_QUIET_MILLISECONDS,
                    debounce=_LONGEST_BURST_MILLISECONDS,
                    recursive=False,
                    stop_event=self._rewatch,
                    ignore_permission_denied=True,
                ):
                    await self._take_in({Path(path) for _, path in changes})
            except FileNotFoundError:
                await asyncio.sleep(_AGAIN_SECONDS)
            finally:
                self._rewatch.set()

    def _matters(self, _: watchfiles.Change, path: str) -> bool:
        directory, _slash, name = path.rpartition("/")
        return directory != str(self._home.path) or name in (NEWS_FILE, self._home.registry.path.name)

    async def _take_in(self, paths: set[Path]) -> None:
        for path in paths:
            if path == self._home.path / NEWS_FILE:
                self._news.announce()
            if folder := self._watched.get(path.parent):
                self._scan_soon(folder)
            if path in self._watched:  # the directory itself went or came back, and its watch with it
                self._rewatch.set()
            if path.parent == self._home.path:
                self._sweep_now.set()
        if any(path.parent == self._briefs for path in paths):
            await asyncio.to_thread(brief_files.harvest, self._home)

    def _survey(self) -> tuple[list[Folder], dict[Path, Folder | None]]:
        home = self._home
        missed.take_in(home)
        enrolment.release_departed(home)
        _logged(brief_files.harvest, home)
        _report_broken_config(home)
        if time.monotonic() - self._swept_at > _FULL_SWEEP_SECONDS:
            self._swept_at, self._swept = time.monotonic(), {}
        watched: dict[Path, Folder | None] = {home.path: None, brief_files.directory(home): None}
        due = []
        for folder in home.folders():
            directories = _directories(folder)
            watched |= dict.fromkeys(directories, folder)
            look = folder.project.policy, *(files.stamp(f"{folder.path}/{name}") for name in _SWEPT_NAMES)
            # What lies in a feature's directories can fall due by the clock alone.
            if look != self._swept.get(folder.id) or len(directories) > 1:
                self._swept[folder.id] = look
                due.append(folder)
        return due, watched

    def _scan_soon(self, folder: Folder) -> asyncio.Task[None]:
        """Each folder has a task of its own, so that a slow one holds up no other."""
        self._dirty.setdefault(folder.id, asyncio.Event()).set()
        if folder.id not in self._scans:
            self._scans[folder.id] = asyncio.create_task(self._scan_until_settled(folder.id))
        return self._scans[folder.id]

    async def _scan_until_settled(self, folder_id: int) -> None:
        dirty = self._dirty[folder_id]
        try:
            while True:
                dirty.clear()
                with self._news.expected(_AGAIN_SECONDS):
                    is_due = await asyncio.to_thread(_logged, self._scan, folder_id)
                if is_due:
                    await wait_for(dirty, _AGAIN_SECONDS)
                elif not dirty.is_set():
                    return
        finally:
            del self._scans[folder_id]

    def _scan(self, folder_id: int) -> bool:
        folder = self._home.folder_by_id(folder_id)
        if folder is None:
            return False
        again = [scan(folder).is_due, *(feature.scan(folder) for feature in FEATURES if feature.scan)]
        enrolment.adopt(folder)
        if not self._watched.keys() >= _directories(folder):
            self._loop.call_soon_threadsafe(self._sweep_now.set)
        return any(again)


def _report_broken_config(home: Home) -> None:
    if (problem := home.registry.listing().problem) != home.db.recall("config_problem", ""):
        with home.db.transaction():
            home.db.remember("config_problem", problem)
            if problem:
                outbox.post(home.db, Message.of(f"⚠️ {problem}"))


def _directories(folder: Folder) -> set[Path]:
    extra = (path for feature in FEATURES if feature.watched for path in feature.watched(folder))
    return {path for path in (folder.path, *extra) if path.is_dir()}


def _logged(work: Callable[[T], R], subject: T) -> R | None:
    try:
        return work(subject)
    except Exception:
        log.exception("A scan failed")
        return None
