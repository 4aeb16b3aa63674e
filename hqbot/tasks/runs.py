"""The checks that an agent writes into TASK.md: judging them, running them and remembering how they went."""

import re
from dataclasses import dataclass

from hqbot.documents.acceptance import Check
from hqbot.gate import in_force, objections, results, rule, runner, verify
from hqbot.gate.results import Result
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.tasks import task_file
from hqbot.tasks.work import Work

FACT = "task_runs"
_TIMEOUT_SECONDS = 600
_CANNOT_FAIL = re.compile(r"(?:^|\|\||;)\s*+(?:true|:|exit(?: 0)?|pwd|ls|(?:echo|printf)\b[^|&;]*+)\s*+$")


@dataclass(frozen=True)
class Run:
    snapshot: str
    result: Result


def objection(folder: Folder, command: str) -> str:
    """Why this cannot be a check. It would run outside the agent's sandbox."""
    if denial := objections.to_command(folder, command):
        return t("task_guards.check_denied", command=command, why=denial.why)
    return t("task_guards.check_cannot_fail", command=command) if _CANNOT_FAIL.search(command) else ""


def recorded(folder: Folder) -> dict[str, Run]:
    """The latest run of each of the present task's commands."""
    return {command: Run(run["snapshot"], Result(**run["result"])) for command, run in folder.recall(FACT, {}).items()}


def on_snapshot(folder: Folder, snapshot: str) -> dict[str, Result]:
    """By command: the project's checks and the task's that ran on this very code."""
    standings = results.standing(folder, in_force.last(folder).checks, snapshot)
    ran = {one.check.command: one.result for one in standings if one.result and one.is_current}
    return {command: run.result for command, run in recorded(folder).items() if run.snapshot == snapshot} | ran


def failure(work: Work, name: str, command: str, *, afresh: bool) -> str:
    """Run it unless its result is known, and say what went wrong. `afresh`: a pass on earlier code does not count."""
    folder = work.folder
    if refusal := objection(folder, command):
        return refusal
    with folder.home.lock(f"checks-{folder.id}"):
        run = recorded(folder).get(command)
        if not (run and run.result.state == "passed" and (not afresh or run.snapshot == work.snapshot)):
            run = _run(work, Check(name, "quick", command, _TIMEOUT_SECONDS, None, 0))
    if run.result.state == "passed":
        return ""
    log = runner.log_name(run.result.id)
    return t("gate.check_failed", line=run.result.line, command=command, log=log, tail=run.result.tail).rstrip()


def red(work: Work) -> list[Result]:
    return _red(work, [*task_file.commands(work.draft), *_quick_commands(work.folder)])


def red_in_project(work: Work) -> list[Result]:
    return _red(work, _quick_commands(work.folder))


def _quick_commands(folder: Folder) -> list[str]:
    return [check.command for check in verify.of_tier(in_force.last(folder).checks, "quick")]


def _red(work: Work, commands: list[str]) -> list[Result]:
    ran = on_snapshot(work.folder, work.snapshot)
    return [ran[command] for command in dict.fromkeys(commands) if command in ran and ran[command].state == "failed"]


def carry_over(work: Work, snapshot: str) -> None:
    """A check has left the code so. Its output files must not outdate the checks that ran just before it."""
    with work.folder.db.transaction():
        stored = work.folder.recall(FACT, {})
        carried = {key: run | {"snapshot": snapshot} for key, run in stored.items() if run["snapshot"] == work.snapshot}
        work.folder.remember(FACT, stored | carried)
    work.snapshot = snapshot


def _run(work: Work, check: Check) -> Run:
    folder, before = work.folder, work.snapshot
    reads_output = rule.mode(work.policy, "evidence_check", "guards") == "enforce"
    (result,) = runner.run(folder.path, [check], work.env, reads_output=reads_output)
    folder.remember(FACT, folder.recall(FACT, {}) | {check.command: {"snapshot": before, "result": vars(result)}})
    carry_over(work, folder.snapshots.take())
    return Run(work.snapshot, result)
