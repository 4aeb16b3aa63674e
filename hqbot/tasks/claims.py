"""A claim that tests passed needs a recorded run on this snapshot."""

import re
from collections.abc import Iterator

from hqbot.documents import runner_output
from hqbot.gate import in_force
from hqbot.gate.event import Event, Moment
from hqbot.gate.rule import Finding, Scene
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.tasks import runs

_FACT = "test_runs"
_RUNS_KEPT = 20
_CLAIM = re.compile(
    r"(?i)\b(?:tests?|specs|suite|pytest|jest|vitest)`?:?"
    r"(?: (?:are|is|all|now|still|have|has|also|were|run|ran|and)){0,4}"
    r" (?:pass(?:e[sd]|ing)?|green|succeed(?:s|ed)?)\b|\b\d+ (?:tests? )?passed\b"
    r"|\bpass(?:e[sd])? all (?:the |\d+ )?tests\b"
    r"|(?:测试|用例|单测)[均都已经全部也能\s]{0,6}(?:通过|跑通|全绿)|通过了?(?:所有|全部)的?测试"
)
_HEDGE = re.compile(
    r"(?i)\b(?:not|no|never|cannot|if|when|once|until|unless|whether|should|must|will|would|make|making"
    r"|ensure|get|to|before"
    r"|earlier|previously)\b|n['’]t\b|[没未不]|如果|是否|应该|确保|直到|[让使等]|通过之?后|之前"
)
_TAKEN_BACK = re.compile(r"(?i)[?？]|\d+ (?:tests? )?fail|\bbut\b.*\bfail|个失败")
_CLEAN_BILL = re.compile(r"(?i)\b(?:no|0|zero) (?:\w+ )?(?:fail\w+|errors?|regressions?|warnings?)|没有失败")
_RUNNER = re.compile(
    r"(?:^|[;&|(\n])\s*+(?:\w+=\S*\s+|(?:timeout \d+\w?|env|time|npx|bunx|bash|sh"
    r"|(?:uv|poetry|pdm|hatch) run|bundle exec|pnpm exec|\S*python[\d.]* -m)\s+)*(?:\S*/)?"
    r"(?:pytest|py\.test|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|node --test"
    r"|hqbot verify|[\w-]*tests?[\w-]*\.sh"
    r"|(?:go|cargo|npm|pnpm|yarn|bun|deno|make|just|mvn|gradlew?|dotnet|swift|mix|rake"
    r"|flutter)(?: run)? (?:test|check|nextest)"
    r"|python[\d.]* \S*test\S*)\b"
)
_NOT_TESTS = re.compile(
    r"(?i)\b(?:lint|format|fmt|types?|typecheck|ruff|mypy|pyright|eslint|prettier|tsc|clippy|vet|build)\b"
)
# Codex gives no exit code.
_READS_AS_FAILURE = re.compile(r"(?m)^(?:Traceback \(most|error(?:\[\w+\])?:|FAILED\b|fatal:)|: command not found$")


def says_tests_pass(text: str) -> bool:
    for sentence in re.findall(r"[^.!?;。！？；\n]*+[?？]?", _CLEAN_BILL.sub("", text[-20_000:])):
        if (claim := _CLAIM.search(sentence)) and not _TAKEN_BACK.search(sentence):
            lead = re.split(r"[,，]| and ", sentence[: claim.start()])[-1]
            if not _HEDGE.search(lead + sentence[claim.start() : claim.end() + 2]):
                return True
    return False


def runs_tests(command: str) -> bool:
    return _RUNNER.search(command[:2000]) is not None


def has_failed(event: Event) -> bool:
    """Whether the command that has just run failed."""
    assert event.tool
    tail = event.tool.output[-4000:]
    return bool(
        event.tool.failed
        or runner_output.doubt(tail, 0)
        or (event.client == "codex" and _READS_AS_FAILURE.search(tail))
    )


def own_runs(folder: Folder, snapshot: str) -> dict[str, bool]:
    """The test commands that an agent was seen to run on this code, oldest first, and whether each passed."""
    return {command: passed for command, ran_on, passed in folder.recall(_FACT, []) if ran_on == snapshot}


def is_borne_out(folder: Folder, snapshot: str) -> bool:
    """hqbot's own runs of tests outweigh the agent's, whose exit code it cannot always see."""
    owners = {
        check.command for check in in_force.last(folder).checks if not _NOT_TESTS.search(f"{check.id} {check.command}")
    }
    ran = runs.on_snapshot(folder, snapshot).items()
    states = {result.state for command, result in ran if command in owners or runs_tests(command)} - {"not_run"}
    own = list(own_runs(folder, snapshot).values())
    return "failed" not in states and (own[-1] if own else bool(states))


def claims_are_proved(scene: Scene) -> Iterator[Finding]:
    folder, tool = scene.folder, scene.event.tool
    if scene.policy.level != "tasks":
        return
    if scene.event.moment is Moment.STOP:
        if says_tests_pass(scene.event.last_words) and not is_borne_out(folder, scene.snapshot):
            yield Finding("block", t("task_guards.claim_unproved"))
    elif tool and runs_tests(tool.command) and not tool.input.get("run_in_background"):
        run = [tool.command[:2000], scene.snapshot, not has_failed(scene.event)]
        with folder.db.transaction():
            others = [one for one in folder.recall(_FACT, []) if one[0] != run[0]]
            folder.remember(_FACT, [*others, run][-_RUNS_KEPT:])
