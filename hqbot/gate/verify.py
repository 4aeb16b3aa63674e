"""Runs the checks in force on a folder, and keeps their results as evidence for its content."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hqbot.asks import questions, status_file
from hqbot.documents.acceptance import Check
from hqbot.gate import in_force, results, rule, runner
from hqbot.gate.results import Result
from hqbot.projects.home import Folder

Tier = Literal["quick", "full"]


@dataclass(frozen=True)
class Run:
    results: list[Result]
    snapshot: str  # the code as the checks left it
    is_evidence: bool  # false if the code changed under them


def of_tier(checks: Sequence[Check], tier: Tier) -> list[Check]:
    return [check for check in checks if tier == "full" or check.tier == "quick"]


def log_path(folder: Folder, check_id: str) -> Path:
    """The copy that the owner is sent. The one in .hq/ is within an agent's reach."""
    return folder.home.path / "logs" / "checks" / f"{folder.id}-{check_id}.log"


def run(
    folder: Folder, tier: Tier, env: Mapping[str, str], *, reuse: bool, progress: runner.Progress | None = None
) -> Run:
    """One run at a time in a folder: with `reuse`, all who waited for it take its results."""
    known = in_force.sync(folder).checks
    checks = of_tier(known, tier)
    if reuse and (cached := _cached(folder, checks, folder.snapshots.take())):
        return cached
    with folder.home.lock(f"checks-{folder.id}"):
        # A second attempt tells a check's own droppings from an edit. Full checks may spend quota, so they get none.
        for _ in range(2 if tier == "quick" else 1):
            outcome = _attempt(folder, checks, env, reuse, progress)
            if outcome.is_evidence:
                break
        status_file.set_table(folder, results.table(folder, results.standing(folder, known, outcome.snapshot)))
    questions.sync(folder)
    return outcome


def _cached(folder: Folder, checks: Sequence[Check], snapshot: str) -> Run | None:
    current = [one.result for one in results.standing(folder, checks, snapshot) if one.result and one.is_current]
    return Run(current, snapshot, True) if len(current) == len(checks) else None


def _attempt(
    folder: Folder, checks: Sequence[Check], env: Mapping[str, str], reuse: bool, progress: runner.Progress | None
) -> Run:
    def keep_output(check: Check, output: str) -> None:
        with suppress(OSError):
            log_path(folder, check.id).parent.mkdir(parents=True, exist_ok=True)
            log_path(folder, check.id).write_text(output, encoding="utf-8", errors="replace")

    before = folder.snapshots.take()
    standings = results.standing(folder, checks, before if reuse else None)
    found = {one.check.id: one.result for one in standings if one.result and one.is_current}
    due = [check for check in checks if check.id not in found]
    if not due:
        return Run(list(found.values()), before, True)
    reads_output = rule.mode(folder.project.policy, "evidence_check", "guards") == "enforce"
    fresh = runner.run(folder.path, due, env, reads_output=reads_output, progress=progress, keep_output=keep_output)
    found |= {result.id: result for result in fresh}
    after = folder.snapshots.take()
    is_evidence = _only_droppings(folder, due, before, after)
    with folder.db.transaction():
        for check in checks if is_evidence else due:
            results.save(folder, check, after if is_evidence else "", found[check.id])
    return Run([found[check.id] for check in checks], after, is_evidence)


def _only_droppings(folder: Folder, ran: Sequence[Check], before: str, after: str) -> bool:
    """What changed during this run and also during these checks' previous one is their own output."""
    changes = folder.snapshots.changes(before, after)
    touched = {_shape(change.path) for change in changes}
    with folder.db.transaction():
        earlier: dict[str, list[str]] = folder.recall("touched", {})
        expected = {shape for check in ran for shape in earlier.get(check.id, [])}
        folder.remember("touched", earlier | {check.id: sorted(touched) for check in ran})
        if not touched <= expected:
            return False
        if changes:
            folder.remember("droppings", {change.path: [change.old, change.new] for change in changes})
    return True


def _shape(path: str) -> str:
    """Reports are often named by time, process id or chance."""
    return re.sub(r"[A-Za-z0-9]*\d[A-Za-z0-9]*", "#", path)
