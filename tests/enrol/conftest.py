import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty project, out of reach of the user's own git configuration."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "Mei's $HOME 目录"
