"""The verify command, and the nightly run of the full tier."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from hqbot import files
from hqbot.asks import ledger
from hqbot.documents import acceptance
from hqbot.documents.message import Block, Message
from hqbot.documents.runner_output import NOT_RUN
from hqbot.errors import HqError
from hqbot.gate import environment, findings, gave_up, in_force, missed, results, runner, verify
from hqbot.gate.results import Result
from hqbot.gate.scan import scan
from hqbot.locales import t
from hqbot.projects import process, registry, sessions
from hqbot.projects.home import Folder, Home

_NIGHTLY_HOUR = 3


@dataclass(frozen=True)
class Report:
    project: str
    tier: verify.Tier
    results: list[Result]
    problems: list[str]  # lines of ACCEPTANCE.md that could not be read
    notes: list[str]

    @property
    def has_failed(self) -> bool:
        return any(result.state == "failed" for result in self.results)

    @property
    def exit_code(self) -> int:
        is_whole = self.results and not self.problems and all(result.state == "passed" for result in self.results)
        return 1 if self.has_failed else 0 if is_whole else NOT_RUN

    @property
    def heading(self) -> str:
        passed = sum(result.state == "passed" for result in self.results)
        outcome = t("verify.passed", passed=passed, n=len(self.results)) if self.results else t("checks.none")
        icon = {0: "✅", 1: "❌"}.get(self.exit_code, "⏸")
        return f"{icon} {self.project} · {self.tier} · {outcome}"

    def message(self, folder: Folder) -> Message:
        blocks = [Block(self.heading, "heading"), *(block for result in self.results for block in result.blocks)]
        blocks += [Block(f"⚠️ {line}") for line in (*self.problems, *self.notes)]
        return Message(blocks, [gave_up.check_buttons(folder, self.tier, has_failed=self.has_failed)])


def run(
    folder: Folder,
    tier: verify.Tier,
    env: Mapping[str, str] | None = None,
    progress: runner.Progress | None = None,
    *,
    reuse: bool = False,
    cancel: threading.Event | None = None,
) -> Report:
    """`env` is the caller's, for a run from the terminal."""
    if not folder.path.is_dir():
        raise HqError(f"{folder.label}: {t('config.folder_gone')}")
    if env is not None:
        is_owner = not environment.is_agents(env)
        if is_owner:
            environment.remember(folder, env)
        in_force.sync(folder, vouched=is_owner and _nobody_at_work(folder))
    scan(folder)
    outcome = verify.run(
        folder, tier, env or environment.without_caller(folder), reuse=reuse, progress=progress, cancel=cancel
    )
    gave_up.follow_status(folder)
    if outcome.is_evidence:
        gave_up.follow_checks(folder, outcome.results)
    known = in_force.last(folder)
    notes = [] if outcome.is_evidence else [t("verify.code_moved")]
    if known.disputed:
        notes.append(t("gate.old_checks_stand", ids=", ".join(known.disputed)))
    if env is not None and not environment.is_agents(env):
        notes += [
            t("verify.how_to_approve", ask=ask.label) for ask in ledger.open_in(folder, in_force.ChangedChecks.name)
        ]
    return Report(folder.label, tier, outcome.results, known.problems, notes)


def _nobody_at_work(folder: Folder) -> bool:
    in_turn = any(session.phase == "working" for session in sessions.recent(folder.db, folder.project.id))
    return not in_turn and not missed.concerns(folder)


def run_without_home(
    place: Path, name: str | None, tier: verify.Tier, env: Mapping[str, str], progress: runner.Progress | None
) -> Report:
    """For an agent in a sandbox. It gets its results, but they are no evidence for the gate."""
    root = next((path for path in (place, *place.parents) if (path / in_force.NAME).is_file()), None)
    if root is None:
        raise HqError(t("verify.no_acceptance"))
    own_name = registry.own_name(root)
    if name and name.casefold() not in (own_name.casefold(), root.name.casefold()) and (place / name).resolve() != root:
        raise HqError(t("verify.only_here", name=own_name))
    parsed = acceptance.parse(files.read(root / in_force.NAME) or "")
    found = runner.run(root, verify.of_tier(parsed.checks, tier), env, reads_output=True, progress=progress)
    return Report(own_name, tier, found, [problem.text for problem in parsed.problems], [t("verify.not_recorded")])


def failed_logs(folder: Folder) -> dict[str, Path]:
    standings = results.standing(folder, in_force.last(folder).checks, None)
    failed = (one.check.id for one in standings if one.result and one.result.state == "failed")
    return {check_id: path for check_id in failed if (path := verify.log_path(folder, check_id)).is_file()}


def nightly(home: Home) -> None:
    """Once a night, or on waking. A project where an agent is at work is skipped that night."""
    night = str((home.settings.local(time.time()) - timedelta(hours=_NIGHTLY_HOUR)).date())
    for project in home.registry.projects():
        folder = home.folder(project)
        if not project.policy.nightly or not folder.path.is_dir() or (last := folder.recall("night")) == night:
            continue
        folder.remember("night", night)
        if last is None or any(session.is_working for session in sessions.recent(home.db, project.id)):
            continue
        try:
            standings = results.standing(folder, in_force.sync(folder).checks, folder.snapshots.take())
            if not all(one.is_current for one in standings):
                run(folder, "full", reuse=True)
        except process.Interrupted:
            return
        except HqError as error:
            findings.record_fault(folder, "", "nightly", error)
