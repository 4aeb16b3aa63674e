"""Checks to propose for a new project, and the tier that each one earns in a trial."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hqbot.enrol import toolchains
from hqbot.locales import t
from hqbot.projects import process

QUICK_SECONDS = 30
TRIAL_SECONDS = 300


@dataclass(frozen=True)
class Proposal:
    id: str
    command: str


@dataclass(frozen=True)
class Trial:
    """A trial that ran out of time proved nothing: it is "untried", with the seconds that it was given."""

    proposal: Proposal
    state: Literal["quick", "slow", "red", "untried"]
    seconds: float = 0
    tail: str = ""  # how a red one's output ended


def find(folder: Path) -> list[Proposal]:
    """The project's checks, without those that another of them runs anyway."""
    found = toolchains.candidates(folder)
    kept = list(found)
    for candidate in found:
        # One that is dropped still runs, and so does all that it calls.
        callers = [other for other in found if other != candidate and re.search(candidate.invoked_as, other.body)]
        if any(other in kept or not re.search(other.invoked_as, candidate.body) for other in callers):
            kept.remove(candidate)
    return [Proposal(candidate.id, candidate.command) for candidate in kept]


def try_once(proposal: Proposal, folder: Path, env: Mapping[str, str]) -> Trial:
    outcome = process.run(proposal.command, cwd=folder, env=env, timeout=TRIAL_SECONDS, log=None)
    if outcome.timed_out:
        return Trial(proposal, "untried", outcome.seconds)
    if outcome.exit_code != 0:
        return Trial(proposal, "red", outcome.seconds, outcome.tail())
    return Trial(proposal, "quick" if outcome.seconds <= QUICK_SECONDS else "slow", outcome.seconds)


def fence_lines(trials: Iterable[Trial]) -> list[str]:
    """Lines for the hq-checks fence. Only a check seen to pass is switched on."""
    lines = []
    for trial in trials:
        tier = "full" if trial.state == "slow" or trial.seconds > QUICK_SECONDS else "quick"
        line = f"{tier:5} {trial.proposal.id}  {trial.proposal.command}"
        lines += [line] if trial.state in ("quick", "slow") else [f"# {_reason(trial)}", f"# {line}"]
    return lines


def _reason(trial: Trial) -> str:
    if trial.state == "red":
        return t("enrol.red", id=trial.proposal.id)
    if trial.seconds:
        return t("enrol.unfinished", id=trial.proposal.id, seconds=round(trial.seconds))
    return t("enrol.untried", id=trial.proposal.id)
