"""Tells what checks leave behind from an edit made while they ran: checks do it again at their next run."""

import re
import time
from collections.abc import Callable, Sequence

from hqbot import files
from hqbot.documents.acceptance import Check
from hqbot.projects import sessions
from hqbot.projects.home import Folder
from hqbot.projects.snapshots import Change

_MOST_PATHS = 5000
_MOST_VERSIONS = 8


class Watch:
    """Made just before the checks run, with their folder's lock held."""

    def __init__(self, folder: Folder, checks: Sequence[Check]) -> None:
        self._folder, self._checks, self._started = folder, checks, time.time()
        self._earlier: dict[str, list[str]] = folder.recall("check_traces", {})
        self._expected = {trait for check in checks for trait in self._earlier.get(check.id, [])}
        self._stamps = self._stamps_of_expected_files()

    def explains(self, changes: Sequence[Change]) -> bool:
        """Learns from this run, and returns whether all that changed during it is the checks' own output."""
        folder, expected = self._folder, self._expected
        being_edited = {
            path for one in sessions.in_folder(folder) if one.seen_at > self._started for path in one.edited
        }
        seen = {trait for change in changes if change.path not in being_edited for trait in _traits(change)}
        # A report may come out the same twice, so being written again counts too.
        seen |= {
            trait for trait, now in self._stamps_of_expected_files().items() if now not in ("", self._stamps[trait])
        }
        if seen or expected:
            with folder.db.transaction():
                folder.remember("check_traces", self._earlier | {check.id: sorted(seen) for check in self._checks})
                _record(folder, changes, seen & expected)
        return all(change.path not in being_edited and _traits(change) & expected for change in changes)

    def _stamps_of_expected_files(self) -> dict[str, str]:
        return {trait: files.stamp(self._folder.path / trait[1:]) for trait in self._expected if trait[0] == "="}


def recogniser(folder: Folder) -> Callable[[Change], bool]:
    """Whether a difference between two snapshots came about through runs of the checks alone."""
    known = folder.recall("check_output", {"traits": [], "versions": {}})
    traits = set(known["traits"])

    def is_dropping(change: Change) -> bool:
        *before, last = known["versions"].get(change.path, [None])
        return last == change.new and change.old in before and bool(_traits(change) & traits)

    return is_dropping


def _record(folder: Folder, changes: Sequence[Change], confirmed: set[str]) -> None:
    """Keeps each file's unbroken series of contents, since a session's baseline may lie several runs back."""
    known = folder.recall("check_output", {"traits": [], "versions": {}})
    versions: dict[str, list[str]] = known["versions"]
    for change in changes:
        series = versions.pop(change.path, [])
        series = series if series[-1:] == [change.old] else [change.old]
        versions[change.path] = [series[0], *series[1:][-_MOST_VERSIONS:], change.new]
    traits = [*(trait for trait in known["traits"] if trait not in confirmed), *sorted(confirmed)]
    latest = dict(list(versions.items())[-_MOST_PATHS:])
    folder.remember("check_output", {"traits": traits[-_MOST_PATHS:], "versions": latest})


def _traits(change: Change) -> set[str]:
    """Reports are often named by time, process id or chance: such names share their letters or their length."""
    path = change.path
    if change.old and change.new:
        return {f"={path}"}
    shape = re.sub(r"[A-Za-z0-9]+", lambda word: word[0] if word[0].isalpha() else "#", path)
    return {f"={path}", f"~{shape}", f"/{path.count('/')}:{len(path)}"}
