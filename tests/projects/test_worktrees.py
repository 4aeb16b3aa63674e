import shutil

import pytest

from hqbot.projects import worktrees
from tests.projects.folders import git, repository


@pytest.fixture
def main(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    folder = repository(tmp_path / "main", {"api/app.py": ""})
    git(folder, "worktree", "add", "-q", "-b", "feature/one", tmp_path / "one")
    return folder


def test_a_project_has_counterparts_in_the_other_worktrees(main, tmp_path):
    assert worktrees.linked(main) == [tmp_path / "one"]
    assert worktrees.linked(main / "api") == [tmp_path / "one/api"]
    assert worktrees.linked(tmp_path / "one/api") == [main / "api"]


def test_a_counterpart_that_was_deleted_or_replaced_is_left_out(main, tmp_path):
    shutil.rmtree(tmp_path / "one/api")
    assert worktrees.linked(main / "api") == []
    shutil.rmtree(tmp_path / "one")
    repository(tmp_path / "one", {"other": ""})
    assert worktrees.linked(main) == []


def test_only_a_folder_in_a_linked_worktree_has_a_main_counterpart(main, tmp_path):
    assert worktrees.main_counterpart(tmp_path / "one/api") == main / "api"
    assert worktrees.main_counterpart(main / "api") is None
    assert worktrees.checkout_root(tmp_path / "one/api") == tmp_path / "one"


def test_a_submodule_is_no_linked_worktree_but_may_have_one(main, tmp_path):
    git(main, "submodule", "add", "-q", repository(tmp_path / "library", {"a": ""}), "sub")
    git(main / "sub", "worktree", "add", "-q", tmp_path / "two")
    assert worktrees.main_counterpart(main / "sub") is None
    assert worktrees.main_counterpart(tmp_path / "two") == main / "sub"


def test_a_folder_without_git_has_none_of_these(tmp_path):
    (tmp_path / ".git").write_bytes(b"\0not a pointer")
    assert worktrees.linked(tmp_path) == []
    assert worktrees.checkout_root(tmp_path) is worktrees.main_counterpart(tmp_path) is None
