"""pause and resume."""

import time

import pytest
import time_machine

from hqbot.desk import pausing
from hqbot.errors import HqError
from hqbot.projects import pauses


def paused(gate):
    return [one.name for one in gate.home.registry.projects() if pauses.paused_until(gate.home, one) is not None]


@pytest.mark.parametrize(
    "duration", [["90m"], ["1.5H"], ["1h30m"], ["1", "hour", "30", "mins"], ["90分钟"], ["1.5个小时"]]
)
def test_a_pause_ends_by_itself(gate, duration):
    gate.project(git=False)
    pausing.pause(gate.home, duration)
    for minutes, names in ((89, ["demo"]), (91, [])):
        with time_machine.travel(time.time() + 60 * minutes):
            assert paused(gate) == names


def test_one_project_can_resume_from_a_pause_of_all_and_a_slip_pauses_nothing(gate):
    for name in ("demo", "2048"):
        gate.project(name, git=False)
    for words in (["30"], ["demo", "soon"], ["dmeo"], ["0m"]):
        with pytest.raises(HqError):
            pausing.pause(gate.home, words)
    assert paused(gate) == []

    pausing.pause(gate.home, [])
    pausing.resume(gate.home, "2048")
    assert paused(gate) == ["demo"]
    pausing.resume(gate.home)
    pausing.pause(gate.home, ["2048"])
    assert paused(gate) == ["2048"]


@pytest.fixture
def registered(gate):
    return gate.home, *(gate.project(name, git=False).folder.project for name in ("api", "site"))


def test_resuming_one_project_leaves_the_pause_of_another_as_it_was(registered):
    home, api, site = registered
    pauses.pause(home, None, 60)
    with time_machine.travel(time.time() + 3600):
        pauses.pause(home, api, None)
        pauses.resume(home, site)
        assert [pauses.paused_until(home, one) for one in (api, site)] == [pauses.UNTIL_RESUMED, None]


def test_a_projects_pause_ends_when_the_owner_was_told_even_under_a_pause_of_all(registered):
    home, api, site = registered
    pauses.pause(home, None, None)
    until = pauses.pause(home, api, 60)
    assert pauses.paused_until(home, api) == until
    with time_machine.travel(until + 1):
        assert [pauses.paused_until(home, one) for one in (api, site)] == [None, pauses.UNTIL_RESUMED]


def test_a_pause_of_all_covers_a_resumed_project_and_shortens_no_pause(registered):
    home, api, site = registered
    pauses.pause(home, api, None)
    pauses.resume(home, site)
    until = pauses.pause(home, None, 60)
    assert [pauses.paused_until(home, one) for one in (api, site)] == [pauses.UNTIL_RESUMED, until]
