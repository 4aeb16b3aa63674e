"""The nightly run of the full tier."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from hqbot.desk import verifying
from hqbot.projects.home import Home
from hqbot.settings import Settings
from tests.rigs.gate import COUNTED
from tests.rigs.world import until


@pytest.fixture
def at(gate):
    """Lets the clock's job run at this hour, counted from the next midnight."""
    midnight = datetime.now(UTC).replace(hour=0, minute=0) + timedelta(days=1)
    with time_machine.travel(midnight) as clock:

        def at(hour):
            clock.move_to(midnight + timedelta(hours=hour))
            verifying.nightly(gate.home)
            return gate.runs()

        yield at


def opted_in(gate, name="demo"):
    project = gate.project(name, checks=[f"full e2e {COUNTED}; false"])
    with gate.home.registry.path.open("a") as file:
        file.write("nightly = true\n")
    return project


def test_it_is_off_by_default(gate, at):
    gate.project(checks=[f"full e2e {COUNTED}"])
    assert [at(hour) for hour in (0, 3, 27)] == [0, 0, 0]


def test_it_runs_once_a_night_or_on_waking_and_only_after_a_change(gate, at):
    project = opted_in(gate)
    assert [at(hour) for hour in (0, 2.9, 3, 4)] == [0, 0, 1, 1]
    assert "e2e" in gate.attention()
    assert at(27) == 1
    project.write("app.py", "good = 2\n")
    assert [at(hour) for hour in (28, 57)] == [1, 2]


def test_it_is_skipped_while_an_agent_is_at_work(gate, at):
    project = opted_in(gate)
    at(2.9)
    agent = project.in_turn()
    assert at(3) == 0
    agent.stop()
    assert [at(hour) for hour in (4, 27)] == [0, 1]


def test_a_broken_project_is_reported_and_holds_up_no_other(gate, at):
    broken, gone = opted_in(gate, "broken"), opted_in(gate, "gone")
    opted_in(gate)
    at(0)
    shutil.rmtree(gone.path)
    store = gate.home.path / "snapshots" / str(broken.folder.id)
    shutil.rmtree(store)
    store.touch()

    assert at(3) == 1
    assert gate.home.db.value("SELECT folder_id FROM events WHERE rule = 'nightly'") == broken.folder.id


def test_the_bot_catches_up_on_a_missed_night_and_a_slow_check_delays_no_brief(world):
    project = world.project(checks=["full e2e touch ../began; until test -e ../go; do sleep 0.05; done"])
    world.policy("nightly = true")
    home = Home(world.home, Settings(owner_name="Mei"))
    home.folder_at(project.path).remember("night", "2020-01-01")
    home.db.close()

    world.start()
    until((world.root / "began").exists)
    world.say("/brief")
    world.message("demo", "e2e")
    (world.root / "go").touch()
    until(lambda: "| e2e | full | ✅" in project.read())
