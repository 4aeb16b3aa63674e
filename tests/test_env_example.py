import re

from hqbot import assets
from hqbot.settings import PREFIX, Settings

LINES = re.findall(rf"(?m)^# ({PREFIX}\w+)=(.*)", assets.read(".env.example"))


def test_the_example_names_every_setting_once():
    assert sorted(name for name, _ in LINES) == sorted(PREFIX + field.upper() for field in Settings.model_fields)


def test_the_values_that_it_shows_are_the_defaults(monkeypatch):
    defaults = Settings().model_dump()
    for name, value in LINES:
        monkeypatch.setenv(name, value)
    assert Settings().model_dump() == defaults
