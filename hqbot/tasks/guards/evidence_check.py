"""The evidence ticket: no test that the task added or changed is a fake."""

from collections.abc import Iterator

from hqbot.gate.guards import fake_tests
from hqbot.tasks.work import Guard, Work


def lacks(work: Work) -> Iterator[str]:
    own = [change for change in work.changes if change.path in work.own_paths]
    yield from fake_tests.faults(work.folder, work.task.baseline, work.snapshot, own)


GUARD = Guard("evidence_check", lacks)
