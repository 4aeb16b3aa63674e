"""evidence_check: the tests that a turn added or changed must be able to fail."""

from collections.abc import Iterator

from hqbot.gate.event import Moment
from hqbot.gate.guards import authorship, fake_tests
from hqbot.gate.rule import Finding, Rule, Scene
from hqbot.locales import t

_FAULTS_NAMED = 20


def tests_are_sound(scene: Scene) -> Iterator[Finding]:
    tests = fake_tests.to_tests(scene.changes)
    if not any(change.new for change in tests):
        return
    assert scene.session.baseline
    turn = scene.folder, scene.session.baseline.snapshot, scene.snapshot
    faults = fake_tests.faults(*turn, tests)
    if faults and (own := authorship.own(scene, tests)) != tests:
        faults = fake_tests.faults(*turn, own)
    yield from (Finding("block", fault) for fault in faults[:_FAULTS_NAMED])
    if rest := faults[_FAULTS_NAMED:]:
        yield Finding("block", t("guards.more_fake_tests", n=len(rest)))
    if not faults:
        yield Finding("pass", ", ".join(change.path for change in tests if change.new))


RULES = [Rule("evidence_check", (Moment.STOP,), tests_are_sound, "guards")]
