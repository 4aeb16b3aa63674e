import pytest

from tests.rigs.gate import Gate


@pytest.fixture
def gate(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    gate = Gate(tmp_path.resolve())
    yield gate
    gate.home.db.close()
