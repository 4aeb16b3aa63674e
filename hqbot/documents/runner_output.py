"""Holds a check's exit code against what the test runners in its output reported."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hqbot.locales import t

PASSED, NOT_RUN = 0, 3


class Run(NamedTuple):
    runner: str
    position: int
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    package: str = ""


# Every pattern starts at a newline: the search can skip ahead to it, and quoted or indented output does not match.
_PYTEST_COUNT = r"\d{1,9} (?:subtests )?(?:x?passed|x?failed|skipped|deselected|errors?|warnings?|rerun)"
_SUMMARIES = {
    "pytest": rf"(?:=+ )?(no tests ran|{_PYTEST_COUNT}(?:, \d+ [a-z ]+?){{0,12}}) in [\d.]+(?:s| seconds)\b",
    "jest": r"(Test Suites: .*\nTests: .*|No tests found(?:, exiting with code \d| related to files changed))",
    "vitest": r"( Test Files  .*\n +Tests  .*(?:\n +Errors  .*)?|No test files found, exiting with code \d)",
    "mocha": r"(  \d+ passing \(\d+\w+\)(?:\n  \d+ pending)?(?:\n  \d+ failing)?)",
    "cargo test": r"test result: (?:ok|FAILED)\. (\d+ passed; .*)",
}
_UNITTEST = re.compile(r"\nRan (\d{1,9}) tests? in [\d.]+s\n\n(OK|FAILED|NO TESTS RAN)(?:.*?skipped=(\d{1,9}))?")
_NODE = re.compile(r"\n[#ℹ] tests \d+\n((?:[#ℹ] (?:suites|pass|fail|cancelled|skipped|todo) \d{1,9}\n){5,6})")
_GO = re.compile(r"\n(?:(ok  |FAIL|\?   )\t(\S+)|\t(\S+)\t\tcoverage: )(.*)|\n--- (PASS|SKIP): ")
_OPENINGS = {
    "pytest": re.compile(r"= (?:test session starts|PASSES) ="),
    "vitest": re.compile(r"\n RUN  v\d"),
    "node --test": re.compile(r"\nTAP version \d"),
    "cargo test": re.compile(r"\nrunning \d+ tests?\n"),
}
_MEANINGS = {
    "passed": ("passed", "passing", "pass", "xfailed", "xpassed", "expected", "measured"),
    "failed": ("failed", "failing", "fail", "error", "errors", "cancelled"),
    "skipped": ("skipped", "pending", "todo", "ignored"),
}


def doubt(output: str, exit_code: int) -> str:
    """Why this output is neither a pass (exit 0) nor a "not run" (exit 3), or "" if nothing says so."""
    if exit_code not in (PASSED, NOT_RUN):
        return ""
    text = "\n" + output.replace("\r\n", "\n") + "\n"
    runs = sorted([*_summaries(text), *_go_packages(text)], key=lambda run: run.position)
    crash = text.rfind("\nINTERNALERROR> ")
    if crash >= 0 and (
        exit_code == NOT_RUN or sum(run.runner == "pytest" and run.position > crash for run in runs) < 2
    ):
        return t("evidence.runner_crashed", runner="pytest")
    runs = _outermost(runs, text)
    if failure := _standing_failure(runs, text):
        return t("evidence.runner_failed", runner=failure.runner, code=exit_code)
    if not runs or any(run.passed for run in runs):
        return ""
    if skipping := next((run for run in runs if run.skipped), None):
        return t("evidence.runner_skipped", runner=skipping.runner) if exit_code == PASSED else ""
    return t("evidence.runner_empty", runner=runs[-1].runner)


def _summaries(text: str) -> Iterator[Run]:
    for runner, pattern in _SUMMARIES.items():
        for match in re.finditer(r"\n" + pattern, text):
            yield _counted(runner, match.start(), re.findall(r"\b(\d{1,9}) (?:subtests )?([a-z]+)", match[1]))
    for match in _NODE.finditer(text):
        words = match[1].split()
        yield _counted("node --test", match.start(), list(zip(words[2::3], words[1::3], strict=True)))
    for match in _UNITTEST.finditer(text):
        skipped = int(match[3] or 0)
        # A skipped class or subtest adds to `skipped` but not to the total, so only equality means that none ran.
        ran = 0 if skipped == int(match[1]) else int(match[1])
        yield Run("unittest", match.start(), ran, int(match[2] == "FAILED"), skipped)


def _counted(runner: str, position: int, counts: list[tuple[str, str]]) -> Run:
    passed, failed, skipped = (sum(int(n) for n, word in counts if word in words) for words in _MEANINGS.values())
    return Run(runner, position, passed, failed, skipped)


def _go_packages(text: str) -> Iterator[Run]:
    verbose: Counter[str] = Counter()
    for match in _GO.finditer(text):
        status, package, untested, rest, test = match.groups()
        if test:
            verbose[test] += 1
            continue
        ran = status == "ok  " and "[no tests to run]" not in rest and bool(verbose["PASS"] or not verbose["SKIP"])
        yield Run("go test", match.start(), int(ran), int(status == "FAIL"), verbose["SKIP"], package or untested)
        verbose.clear()


def _outermost(runs: list[Run], text: str) -> list[Run]:
    """Drops the runs that a test printed: those between another run's opening line and its summary."""
    events: list[tuple[int, str, Run | None]] = [(run.position, run.runner, run) for run in runs]
    events += [
        (match.start(), runner, None) for runner, pattern in _OPENINGS.items() for match in pattern.finditer(text)
    ]
    kept: list[Run] = []
    opened: dict[str, list[int]] = {}
    for _, runner, run in sorted(events, key=lambda event: event[0]):
        if run is None:
            opened.setdefault(runner, []).append(len(kept))
            continue
        if opened.get(runner):
            del kept[opened[runner].pop() :]
        kept.append(run)
    return kept


def _standing_failure(runs: list[Run], text: str) -> Run | None:
    """A failed run, unless the same runner's last word is a pass that may be its rerun or the suite around it."""
    last = {(run.runner, run.package): run for run in runs}
    opened = {
        runner: max((match.start() for match in pattern.finditer(text)), default=-1)
        for runner, pattern in _OPENINGS.items()
    }
    for run in runs:
        final = last[run.runner, run.package]
        separate = opened.get(run.runner, -1) > run.position
        rerun = final.passed in (run.failed, run.failed + run.passed)
        if run.failed and (final.failed or not final.passed or (separate and not rerun)):
            return run
    return None
