import pytest

from hqbot.documents import config
from hqbot.errors import HqError

TEXT = '[[projects]]\npath = "~/a"\nlevel = "{}"\nguards.plan_validator = "{}"\n'


def test_a_guard_that_needs_a_task_cannot_be_turned_on_below_the_tasks_level():
    with pytest.raises(HqError, match='line 4: plan_validator works only at level = "tasks"'):
        config.parse(TEXT.format("guards", "warn"))
    for level, mode in (("guards", "off"), ("tasks", "warn")):
        assert config.parse(TEXT.format(level, mode)).projects[0].guards == {"plan_validator": mode}


def test_a_glob_that_would_protect_nothing_is_refused():
    with pytest.raises(HqError, match=r"line 5: migrations\\ in protect"):
        config.parse(TEXT.format("tasks", "off") + "protect = ['LICENSE', 'migrations\\']")
