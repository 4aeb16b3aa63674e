import pytest

from hqbot.errors import HqError
from hqbot.projects.home import Home
from hqbot.settings import Settings


@pytest.fixture
def home(tmp_path):
    home = Home(tmp_path / "home", Settings())
    home.registry.path.write_text(f'[[projects]]\npath = "{tmp_path}/api"\n')
    yield home
    home.db.close()


def test_a_project_first_seen_in_a_transaction_that_fails_is_registered_again(home):
    with pytest.raises(HqError), home.db.transaction():
        home.registry.projects()
        raise HqError
    (folder,) = home.folders()
    assert home.folder_by_id(folder.id) == folder


def test_a_folder_first_seen_in_a_transaction_that_fails_shares_its_id_with_no_other(home, tmp_path):
    (project,) = home.registry.projects()
    with pytest.raises(HqError), home.db.transaction():
        home.folder(project, tmp_path / "worktree")
        raise HqError
    assert home.folder(project).id != home.folder(project, tmp_path / "worktree").id


def test_a_loop_of_links_is_a_missing_folder_and_hides_no_other_project(home, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    home.registry.path.write_text(f'[[projects]]\npath = "{tmp_path}/loop"\n' + home.registry.path.read_text())
    assert [folder.label for folder in home.folders()] == ["loop", "api"]
