"""Tests that were added or changed between two snapshots, and prove nothing.

The syntax trees' package is imported on first use: most terminal commands and an idle bot never need it.
"""

from collections.abc import Sequence
from functools import cache, partial

from hqbot.projects.home import Folder
from hqbot.projects.snapshots import Change, ContentNotKept


def to_tests(changes: Sequence[Change]) -> list[Change]:
    from hqbot.gate.evidence import may_hold_tests

    return [change for change in changes if may_hold_tests(change.path)]


def faults(folder: Folder, old: str, new: str, changes: Sequence[Change] | None = None) -> list[str]:
    """A sentence for each fake test. `changes` narrows the files, which are otherwise all that differ."""
    from hqbot.gate.evidence import flaws

    tests = to_tests(folder.snapshots.changes(old, new) if changes is None else changes)
    before = {change.path: text for change in tests if change.old and (text := _read(folder, old, change.path))}
    read = cache(partial(_read, folder, new))
    return [
        flaw.text
        for change in tests
        if change.new and (text := read(change.path))
        for flaw in flaws(change.path, before.get(change.path), text, read, before.items())
    ]


def _read(folder: Folder, snapshot: str, path: str) -> bytes | None:
    try:
        return folder.snapshots.read(snapshot, path)
    except ContentNotKept:
        return None
