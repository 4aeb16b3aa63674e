"""Runs checks in file order, a parallel fence's side by side. It needs no home, so a sandboxed agent can use it."""

import itertools
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hqbot import project_files
from hqbot.documents import runner_output
from hqbot.documents.acceptance import Check
from hqbot.gate import environment, journal
from hqbot.gate.results import Result, State
from hqbot.locales import t
from hqbot.projects import process

_MOST_AT_ONCE = 16

Progress = Callable[[Check, Result | None], None]  # None as a check starts


def log_name(check_id: str) -> str:
    return f"{project_files.JOURNAL}/logs/{check_id}.log"


def run(
    root: Path,
    checks: Sequence[Check],
    env: Mapping[str, str],
    *,
    reads_output: bool,
    progress: Progress | None = None,
    keep_output: Callable[[Check, str], None] | None = None,
    cancel: threading.Event | None = None,
) -> list[Result]:
    """`reads_output`: hold each exit code against what a recognised test runner printed."""

    def run_one(check: Check, stop: threading.Event | None = cancel) -> Result:
        if progress:
            progress(check, None)
        outcome = process.run(
            check.command,
            cwd=root,
            env=environment.for_commands(env),
            timeout=check.timeout,
            log=root / log_name(check.id),
            cancel=stop,
        )
        if stop and stop.is_set():
            raise process.Interrupted(t("snapshots.interrupted"))
        state, cause = _state(check, outcome, reads_output)
        result = Result(check.id, check.tier, state, cause, outcome.seconds, outcome.tail(), time.time())
        if keep_output:
            keep_output(check, outcome.output)
        if progress:
            progress(check, result)
        return result

    journal.directory(root)
    results: list[Result] = []
    for group, members in itertools.groupby(checks, lambda check: check.group):
        if group is None:
            results += map(run_one, members)
            continue
        stop = cancel or threading.Event()
        with ThreadPoolExecutor(_MOST_AT_ONCE) as pool:
            try:
                results += pool.map(run_one, list(members), itertools.repeat(stop))
            except BaseException:  # Ctrl-C reaches only this thread
                stop.set()
                raise
    return results


def _state(check: Check, outcome: process.Outcome, reads_output: bool) -> tuple[State, str]:
    if outcome.exit_code is None:
        return "failed", t("checks.timed_out", seconds=check.timeout)
    if outcome.exit_code not in (runner_output.PASSED, runner_output.NOT_RUN):
        return "failed", t("checks.exit", code=outcome.exit_code)
    if reads_output and (doubt := runner_output.doubt(outcome.output, outcome.exit_code)):
        return "failed", doubt
    return ("passed", "") if outcome.exit_code == 0 else ("not_run", t("checks.not_run"))
