""".env as people write it."""

import os
from datetime import UTC, datetime, time

import pytest

from hqbot import locales, settings
from hqbot.errors import HqError

CLEAN = "HQBOT_OWNER_NAME=Mei Li\nHQBOT_OWNER_ID=42\nHQBOT_MORNING_BRIEF=07:30\nHQBOT_TELEGRAM_TOKEN=1:abc\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("HQBOT_", "LC_", "LANG"))]:
        monkeypatch.delenv(name)

    def load(text):
        (tmp_path / ".env").write_bytes(text if isinstance(text, bytes) else text.encode())
        return settings.load(tmp_path)

    yield load
    locales.use("en")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.rstrip(),
        CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace("\n", "  # why\n"),
        CLEAN.replace("=", " = "),
        CLEAN.replace("HQBOT", "export HQBOT"),
        CLEAN.replace("=", '="').replace("\n", '"\n'),
        CLEAN.replace("Mei Li", "“Mei Li”"),
        CLEAN.replace("HQBOT_OWNER_ID", "hqbot_owner_id"),
        CLEAN.replace("07:30", "７：３０"),
        CLEAN + "HQBOT_PROXY=\nOTHER=1\n",
        CLEAN + "HQBOT_PROXY=  # none yet\n",
    ],
)
def test_every_way_of_typing_it_reads_the_same(load, text):
    assert load(text) == load(CLEAN)
    assert load(text).morning_brief == time(7, 30)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("HQBOT_OWNER_ID=@mei", "HQBOT_OWNER_ID"),
        ("HQBOT_TIMEZONE=Mars/Base", "HQBOT_TIMEZONE"),
        ("HQBOT_EVENING_BRIEF=25:00", "HQBOT_EVENING_BRIEF"),
        ("HQBOT_QUIET_HOURS=23:00", "HQBOT_QUIET_HOURS"),
        ("HQBOT_LANGUAGE=fr", "HQBOT_LANGUAGE"),
        ("HQBOT_TELEGRAM_TOKEN=not-a-secret", "HQBOT_TELEGRAM_TOKEN"),
        ("HQBOT_TELEGRAM_TOKN=1:not-a-secret", "HQBOT_TELEGRAM_TOKN"),
        ("HQBOT_TELEGRAM_TOKEN: 1:not-a-secret", "="),
        ("TELEGRAM_TOKEN=1:not-a-secret", "HQBOT_TELEGRAM_TOKEN"),
        ("HQBOT_HOME=/elsewhere", "HQBOT_HOME"),
    ],
)
def test_a_slip_is_named_with_its_line_and_never_its_value(load, line, cause):
    with pytest.raises(HqError, match=r"\.env, line 3") as raised:
        load(f"# Mine\n\n{line}\n")
    assert cause in str(raised.value)
    assert "not-a-secret" not in str(raised.value)


def test_a_file_in_another_encoding_is_named(load):
    with pytest.raises(HqError, match=r"\.env.*UTF-8"):
        load(CLEAN.encode("utf-16"))


def test_the_environment_wins_and_the_current_folder_is_never_read(load, tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / ".env").write_text("HQBOT_TELEGRAM_API_URL=http://127.0.0.1:1\n")
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("HQBOT_OWNER_ID", "7")
    loaded = load(CLEAN)
    assert (loaded.owner_id, loaded.telegram_api_url) == (7, "https://api.telegram.org")
    assert "1:abc" not in repr(loaded)


def test_quiet_hours_may_span_midnight_or_be_off(load):
    moments = [datetime(2027, 1, 2, hour, tzinfo=UTC).timestamp() for hour in (14, 15, 22, 23)]
    for hours, expected in (("23:00 – 07:00", [False, True, True, False]), ("OFF", [False] * 4)):
        loaded = load(f"HQBOT_TIMEZONE=Asia/Shanghai\nHQBOT_QUIET_HOURS={hours}\n")
        assert [loaded.is_quiet(moment) for moment in moments] == expected


@pytest.mark.parametrize("name", ["Mei", "O'Neil #1", "a\\b", "梅 $HOME"])
def test_saving_keeps_the_rest_of_the_file_and_reads_back_the_same(load, tmp_path, name):
    load("\ufeff# Mine\r\n\r\nHQBOT_OWNER_NAME=Old\r\nHQBOT_OWNER_ID=42\r\n")
    settings.save(tmp_path, {"owner_name": name})

    saved = (tmp_path / ".env").read_bytes().decode()
    assert saved.startswith("\ufeff# Mine\r\n\r\n")
    assert saved.count("\n") == saved.count("\r\n")
    assert (settings.load(tmp_path).owner_name, settings.load(tmp_path).owner_id) == (name, 42)
    assert (tmp_path / ".env").stat().st_mode & 0o777 == 0o600
