import sqlite3
from contextlib import closing

import pytest

from hqbot.errors import HqError
from hqbot.store import outbox, schema


def layout(db):
    return [tuple(row) for row in db.rows("SELECT name, sql FROM sqlite_master ORDER BY name")]


def test_migrations_are_numbered_without_gaps_since_the_version_counts_them():
    assert [int(script.name[:4]) for script in schema.MIGRATIONS] == list(range(1, len(schema.MIGRATIONS) + 1))


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
def test_every_version_is_brought_up_to_date_with_its_data(tmp_path, monkeypatch, version):
    with monkeypatch.context() as older:
        older.setattr(schema, "MIGRATIONS", schema.MIGRATIONS[:version])
        with closing(schema.open_database(tmp_path / "old.db")) as db:
            db.remember("kept", "yes")
    with (
        closing(schema.open_database(tmp_path / "old.db", inspect=True)) as db,
        closing(schema.open_database(tmp_path / "new.db")) as fresh,
    ):
        assert db.recall("kept") == "yes"
        assert db.value("PRAGMA user_version") == len(schema.MIGRATIONS)
        assert layout(db) == layout(fresh)


def test_a_migration_that_fails_halfway_leaves_nothing_behind(tmp_path, monkeypatch):
    with closing(schema.open_database(tmp_path / "hqbot.db")) as db:
        before = layout(db)
    (broken := tmp_path / "broken.sql").write_text("CREATE TABLE half (id); CREATE TABLE half (id);")
    with monkeypatch.context() as newer, pytest.raises(sqlite3.OperationalError):
        newer.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, broken])
        schema.open_database(tmp_path / "hqbot.db")
    with closing(schema.open_database(tmp_path / "hqbot.db")) as db:
        assert layout(db) == before


def test_a_newer_database_is_refused_and_left_untouched_with_its_log(tmp_path):
    with closing(schema.open_database(tmp_path / "newer.db")) as db:
        db.run("PRAGMA user_version = 999")
        left = {tmp_path / f"hqbot.db{end}": (tmp_path / f"newer.db{end}").read_bytes() for end in ("", "-wal")}
    for path, content in left.items():
        path.write_bytes(content)
    with pytest.raises(HqError, match=r"written by a newer hqbot \(format 999"):
        schema.open_database(tmp_path / "hqbot.db", inspect=True)
    assert {path: path.read_bytes() for path in left} == left


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * 8192 + data[16384:],
    ],
    ids=["overwritten", "cut short", "bad pages"],
)
def test_each_damaged_database_is_kept_as_it_was_and_the_owner_is_told(tmp_path, damage):
    path = tmp_path / "a home? #1%" / "hqbot.db"
    path.parent.mkdir()
    schema.open_database(path).close()
    for count in (1, 2):
        path.write_bytes(damaged := damage(path.read_bytes()))
        with closing(schema.open_database(path, inspect=True)) as db:
            assert (path.parent / db.set_aside).read_bytes() == damaged
            assert db.set_aside in outbox.next_due(db).message.text
        assert len(list(path.parent.glob("hqbot.db.damaged-*[0-9]"))) == count
