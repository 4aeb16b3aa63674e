import pytest

from hqbot.projects.content import scan, watchlist
from hqbot.projects.snapshots import Snapshots
from tests.projects.folders import repository


@pytest.fixture(autouse=True)
def user_home(tmp_path, monkeypatch):
    home = tmp_path / "user"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return home


@pytest.fixture(params=["small", "large"])
def size(request, monkeypatch):
    """The large size sends a few files down the paths that tens of thousands take."""
    if request.param == "large":
        monkeypatch.setattr(scan, "BORROW_ABOVE_FILES", 0)
        monkeypatch.setattr(watchlist, "WORTHWHILE_FILES", 1)
    return request.param


@pytest.fixture
def project(tmp_path):
    return repository(tmp_path / "project", {"app.py": "one\n", "src/lib.py": "lib\n", ".gitignore": "*.log\nbuild/\n"})


@pytest.fixture
def snapshots(project, tmp_path, size):
    return Snapshots(project, tmp_path / "store")
