import pytest

from tests.rigs.world import World


@pytest.fixture
def world(tmp_path):
    """Fails the test if Telegram refused a call, or would silently have lost something."""
    world = World(tmp_path.resolve())
    yield world
    world.close()
    assert [(call.method, call.error) for call in world.telegram.rejected] == []
    assert world.telegram.warnings == []
