import os
import shutil
import time

import pytest

from hqbot import files, limits
from hqbot.projects.snapshots import EMPTY_TREE, Snapshots
from tests.projects.folders import changed_by, commit, git, repository, write


def test_a_folder_without_git_keeps_its_identity_when_git_arrives(tmp_path, size):
    folder = tmp_path / "plain"
    write(folder, {"a": "1", ".gitignore": "*.log", "x.log": ""})
    snapshots = Snapshots(folder, tmp_path / "store")
    first = snapshots.take()
    assert [change.path for change in snapshots.changes(snapshots.committed(), first)] == [".gitignore", "a"]
    assert snapshots.committed_text("a") is None
    git(folder, "init", "-q")
    assert (snapshots.take(), snapshots.committed(), snapshots.committed_text("a")) == (first, EMPTY_TREE, None)
    commit(folder)
    assert snapshots.take() == snapshots.committed() == first


def test_committed_is_head_whatever_the_folder_holds(project, snapshots):
    write(project, {"STATUS.md": "was\n"})
    commit(project)
    clean = snapshots.take()
    write(project, {"app.py": "two\n", "new": "", "STATUS.md": "is\n"})
    git(project, "add", "-A")
    (project / "src/lib.py").unlink()
    assert snapshots.committed() == clean
    assert [snapshots.committed_text(name) for name in ("STATUS.md", "new", "src")] == ["was\n", None, None]


def test_a_project_may_be_a_subfolder_of_its_repository(project, tmp_path, size):
    snapshots = Snapshots(project / "src", tmp_path / "store")
    assert snapshots.take() == snapshots.committed() == git(project, "rev-parse", "HEAD:src")
    assert snapshots.committed_text("lib.py") == "lib\n"
    edits = {"app.py": "two", "src/lib.py": "two", "src/x.log": "", "src/STATUS.md": ""}
    assert changed_by(snapshots, lambda: write(project, edits)) == ["lib.py"]


def test_a_project_that_the_repository_around_it_ignores_still_has_code(project, tmp_path):
    write(project, {"build/tool/main.py": "1"})
    snapshots = Snapshots(project / "build/tool", tmp_path / "store")
    assert changed_by(snapshots, lambda: write(project, {"build/tool/main.py": "2"})) == ["main.py"]


def test_a_linked_worktree_is_its_own_folder_even_when_nested(project, snapshots, tmp_path):
    assert changed_by(snapshots, lambda: git(project, "worktree", "add", "-q", "trees/one")) == []
    linked = Snapshots(project / "trees/one", tmp_path / "linked-store")
    assert linked.take() == linked.committed() == snapshots.take()
    assert changed_by(snapshots, lambda: write(project, {"trees/one/app.py": "two", "trees/one/new": ""})) == []
    assert [change.path for change in linked.changes(linked.committed(), linked.take())] == ["app.py", "new"]


def test_edits_inside_submodules_and_nested_repositories_are_seen(project, snapshots, tmp_path):
    git(project, "submodule", "add", "-q", repository(tmp_path / "library", {"a": "1", ".gitignore": "*.o"}), "sub")
    commit(project)
    assert snapshots.take() == snapshots.committed()
    repository(project / "nested", {"b": "1"})
    edits = {"sub/a": "2", "sub/a.o": "", "nested/b": "2"}
    assert changed_by(snapshots, lambda: write(project, edits)) == ["nested/b", "sub/a"]
    assert changed_by(snapshots, lambda: shutil.rmtree(project / "nested")) == ["nested/b"]


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_index_flags_hide_no_edit(project, snapshots, flag):
    git(project, "update-index", flag, "app.py")
    write(project, {"app.py": "two\n"})
    assert [change.path for change in snapshots.changes(snapshots.committed(), snapshots.take())] == ["app.py"]


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_is_clean(project, snapshots, index):
    git(project, "sparse-checkout", "set", "--cone", index, "elsewhere")
    assert snapshots.read(snapshots.take(), "src/lib.py") is None
    assert snapshots.take() == snapshots.committed()


def test_converted_line_ends_are_no_change(project, snapshots):
    git(project, "config", "core.autocrlf", "true")
    (project / "app.py").unlink()
    git(project, "checkout", "app.py")
    clean = snapshots.take()
    assert snapshots.read(clean, "app.py") == b"one\r\n"
    (project / "app.py").touch()
    assert snapshots.take() == snapshots.committed() == clean
    write(project, {"app.py": "two\r\n"})
    assert snapshots.committed() == clean


def test_a_committed_huge_file_is_clean(project, snapshots):
    (project / "model").write_bytes(bytes(limits.SNAPSHOT_FILE_BYTES + 1))
    commit(project)
    assert snapshots.take() == snapshots.committed()


def test_a_sha256_repository_works(tmp_path, size):
    folder = repository(tmp_path / "new", {"a": "1\n", "b": "1\n"}, "--object-format=sha256")
    snapshots = Snapshots(folder, tmp_path / "store")
    assert snapshots.take() == snapshots.committed()
    write(folder, {"a": "2\n"})
    assert "-1\n+2\n" in snapshots.patch(snapshots.committed(), snapshots.take())


@pytest.mark.parametrize("loss", ["collected", "removed"])
def test_content_outlives_the_objects_of_the_repository(project, snapshots, loss):
    time.sleep(0.1)
    git(project, "update-index", "--force-write-index")
    before = snapshots.take()
    if loss == "collected":
        git(project, "rm", "-q", "--cached", "app.py")
        git(project, "commit", "-q", "--amend", "-m", "without")
        git(project, "reflog", "expire", "--expire=now", "--all")
        git(project, "gc", "-q", "--prune=now")
    else:
        shutil.rmtree(project / ".git")
    assert snapshots.take() == before
    write(project, {"app.py": "two\n"})
    assert "-one\n+two\n" in snapshots.patch(before, snapshots.take())


def test_the_repository_is_not_written_and_none_of_its_programs_run(project, snapshots, tmp_path, monkeypatch):
    write(project, {".gitattributes": "*.py filter=spy diff=spy\n"})
    commit(project)
    write(tmp_path, {"spy": f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n"})
    (tmp_path / "spy").chmod(0o755)
    for key in ("filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv", "core.fsmonitor"):
        git(project, "config", key, tmp_path / "spy")
    git(project, "config", "filter.spy.required", "true")
    write(project, {"app.py": "two\r\n", ".git/index.lock": ""})
    for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"):
        monkeypatch.setenv(name, os.devnull)
    before = {path: files.stamp(path) for path in project.rglob("*")}
    assert "+two" in snapshots.patch(snapshots.committed(), snapshots.take())
    snapshots.prune([])
    assert {path: files.stamp(path) for path in project.rglob("*")} == before
    assert not (tmp_path / "ran").exists()
