"""Runs the checks in force on a folder, and keeps their results as evidence for its content."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hqbot.asks import questions, status_file
from hqbot.documents.acceptance import Check
from hqbot.gate import droppings, environment, in_force, results, rule, runner
from hqbot.gate.results import Result
from hqbot.projects import output
from hqbot.projects.home import Folder, Home

Tier = Literal["quick", "full"]


@dataclass(frozen=True)
class Run:
    results: list[Result]
    snapshot: str  # the code as the checks left it
    is_evidence: bool  # false if the code changed under them


def of_tier(checks: Sequence[Check], tier: Tier) -> list[Check]:
    return [check for check in checks if tier == "full" or check.tier == "quick"]


def log_directory(home: Home) -> Path:
    return home.path / "logs" / "checks"


def log_path(folder: Folder, check_id: str) -> Path:
    """The copy that the owner is sent. The one in .hq/ is within an agent's reach."""
    return log_directory(folder.home) / f"{folder.id}-{check_id}.log"


def run(
    folder: Folder,
    tier: Tier,
    env: Mapping[str, str],
    *,
    reuse: bool,
    snapshot: str = "",
    failures_since: float = 0,
    progress: runner.Progress | None = None,
    cancel: threading.Event | None = None,
) -> Run:
    """One run at a time in a folder: with `reuse`, all who waited for it take its results.

    `snapshot`, if the caller has just taken one, spares a look at the folder.
    A failure from before `failures_since` is not reused, since its cause may have been outside the code. Nor is one
    that names STATUS.md, as a linter's may.
    """
    known = in_force.sync(folder).checks
    checks = of_tier(known, tier)

    def holds(result: Result) -> bool:
        return result.state != "failed" or (result.at > failures_since and status_file.NAME not in result.tail)

    def reusable(snapshot: str) -> dict[str, Result]:
        standings = results.standing(folder, checks, snapshot) if reuse else []
        current = (one.result for one in standings if one.result and one.is_current)
        return {one.id: one for one in current if holds(one)}

    # What is known already does not wait for a long run of other checks.
    snapshot = (snapshot or folder.snapshots.take()) if reuse else ""
    if reuse and len(found := reusable(snapshot)) == len(checks):
        outcome = Run(list(found.values()), snapshot, True)
        if [one.result for one in results.standing(folder, checks, None)] == outcome.results:
            return outcome
    with folder.home.lock(f"checks-{folder.id}"):
        # A second attempt tells a check's own droppings from an edit. Full checks may spend quota, so they get none.
        for _ in range(2 if tier == "quick" else 1):
            before = folder.snapshots.take()
            outcome = _attempt(folder, checks, before, reusable(before), env, progress, cancel)
            if outcome.is_evidence:
                break
        status_file.set_table(folder, results.table(folder, results.standing(folder, known, outcome.snapshot)))
    questions.sync(folder)
    return outcome


def _attempt(
    folder: Folder,
    checks: Sequence[Check],
    before: str,
    found: dict[str, Result],
    env: Mapping[str, str],
    progress: runner.Progress | None,
    cancel: threading.Event | None,
) -> Run:
    def keep_output(check: Check, text: str) -> None:
        output.save(log_path(folder, check.id), text)

    due = [check for check in checks if check.id not in found]
    if not due:
        return Run(list(found.values()), before, True)
    reads_output = rule.mode(folder.project.policy, "evidence_check", "guards") == "enforce"
    env, watch = environment.with_known_tools(folder, env), droppings.Watch(folder, due)
    fresh = runner.run(
        folder.path, due, env, reads_output=reads_output, progress=progress, keep_output=keep_output, cancel=cancel
    )
    found |= {result.id: result for result in fresh}
    after = folder.snapshots.take()
    is_evidence = watch.explains(folder.snapshots.changes(before, after))
    with folder.db.transaction():
        for check in checks if is_evidence else due:
            results.save(folder, check, after if is_evidence else "", found[check.id])
    return Run([found[check.id] for check in checks], after, is_evidence)
