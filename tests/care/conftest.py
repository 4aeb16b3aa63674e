import pytest

from tests.care import standin


@pytest.fixture
def world(world):
    """With stand-ins for the service managers, and no agent client on PATH."""
    standin.put_on_path(world.root / "bin")
    world.env["PATH"] = f"{world.root / 'bin'}:/usr/bin:/bin"
    yield world
    standin.stop(world.root / "user")
