"""Runs the rules on one scene, and records what they find and where they break."""

import logging
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace

from hqbot.errors import HqError
from hqbot.gate import journal
from hqbot.gate.event import Moment
from hqbot.gate.rule import Finding, Rule, Scene
from hqbot.projects import pauses, sessions
from hqbot.projects.home import Folder
from hqbot.store import events, facts

log = logging.getLogger(__name__)


@dataclass
class Findings:
    scene: Scene
    is_paused: bool
    by_rule: list[tuple[str, Finding]] = field(default_factory=list)
    is_whole: bool = True  # no rule broke

    def of(self, *outcomes: str) -> list[Finding]:
        return [finding for _, finding in self.by_rule if finding.outcome in outcomes]

    def texts(self, *outcomes: str) -> list[str]:
        return [finding.text for finding in self.of(*outcomes) if finding.text]

    def journal_refusals(self) -> None:
        for rule, finding in self.by_rule:
            if finding.outcome == "block":
                journal.write(self.scene.folder, f"block:{rule}", finding.text.partition("\n")[0])


def gather(scene: Scene, rules: Sequence[Rule]) -> Findings:
    folder, session = scene.folder, scene.session
    found = Findings(scene, _is_paused(scene))
    notes = deepcopy(session.notes)
    for rule in rules:
        mode = rule.mode(scene.policy) if scene.event.moment in rule.moments else "off"
        if mode == "off" or (found.is_paused and not rule.ignores_pause):
            continue
        try:
            results = list(rule.check(scene))
        except Exception as error:
            record_fault(folder, session.id, rule.name, error)
            found.is_whole = False
            continue
        for finding in results:
            if mode == "warn" and finding.outcome == "block":
                finding = replace(finding, outcome="warn")
            if finding.outcome != "say":
                snapshot = vars(scene).get("snapshot", "")
                events.record(folder.db, folder.id, rule.name, finding.outcome, finding.text, session.id, snapshot)
            found.by_rule.append((rule.name, finding))
    if session.notes != notes:
        sessions.change(folder.db, session, notes=session.notes)
    return found


def _is_paused(scene: Scene) -> bool:
    """A halted task denies every tool, so an agent that was sent back could mend nothing."""
    folder = scene.folder
    is_halted = scene.event.moment is Moment.STOP and scene.policy.level == "tasks" and folder.recall(facts.HALTED)
    return bool(is_halted) or pauses.paused_until(folder.home, folder.project) is not None


def record_fault(folder: Folder, session_id: str, rule: str, error: Exception) -> None:
    """The board and the next brief show it."""
    log.error("%s failed in %s", rule, folder.label, exc_info=error)
    detail = str(error) if isinstance(error, HqError) else f"{type(error).__name__}: {error}"
    journal.write(folder, "error", f"{rule}: {detail}")
    events.record(folder.db, folder.id, rule, "error", detail, session_id)
