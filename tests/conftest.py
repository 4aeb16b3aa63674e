import os

import pytest

from hqbot import locales, settings
from tests.rigs.world import World


@pytest.fixture(autouse=True)
def default_settings(monkeypatch):
    """Neither the developer's shell nor an earlier test chooses a setting or the language."""
    for name in [name for name in os.environ if name.startswith(settings.PREFIX)]:
        monkeypatch.delenv(name)
    locales.use("en")


@pytest.fixture
def world(tmp_path):
    """Fails the test if Telegram refused a call, or would silently have lost something."""
    world = World(tmp_path.resolve())
    yield world
    world.close()
    assert [(call.method, call.error) for call in world.telegram.rejected] == []
    assert world.telegram.warnings == []
