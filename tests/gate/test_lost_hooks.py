"""Which deleted hook files the bot puts back."""

import pytest

from hqbot.desk import enrolment
from tests.rigs.world import HOOK_FILES


@pytest.mark.parametrize("other_is_tracked", [False, True])
def test_one_that_is_deleted_alone_stays_away_unless_git_clean_would_have_spared_the_other(gate, other_is_tracked):
    project = gate.project()
    if other_is_tracked:
        project.git("add", "-f", HOOK_FILES["codex"])
    (lost := project.path / HOOK_FILES["claude"]).unlink()
    enrolment.adopt(project.folder)
    assert lost.exists() == other_is_tracked


def test_a_project_added_without_hooks_gets_none(gate):
    project = gate.project()
    enrolment.remove(gate.home, project.folder)
    enrolment.add(gate.home, project.path, gate.env, with_hooks=False)
    enrolment.adopt(project.folder)
    assert not any((project.path / name).exists() for name in HOOK_FILES.values())
