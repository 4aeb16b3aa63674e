import os
import shutil
import time

import pytest

from hqbot import limits
from hqbot.projects.snapshots import EMPTY_TREE, ContentNotKept, Snapshots
from tests.projects.folders import changed_by, commit, git, write


def test_a_snapshot_is_the_tree_that_git_would_commit(project, snapshots):
    write(project, {"a.b": "", "a/b": "1", "a0": "2", "a-/deep/er": "3", "run": "4"})
    (project / "run").chmod(0o755)
    (project / "link").symlink_to("a")
    snapshot = snapshots.take()
    commit(project)
    assert snapshot == git(project, "rev-parse", "HEAD^{tree}") == snapshots.take() == snapshots.committed()


def test_touching_and_undoing_change_nothing(project, snapshots):
    before = snapshots.take()
    write(project, {"app.py": "two\n", "new/file": "x"})
    assert snapshots.take() != before
    write(project, {"app.py": "one\n"})
    (project / "new/file").unlink()
    (project / "src/lib.py").touch()
    assert snapshots.take() == before


def test_an_edit_of_equal_size_with_its_time_put_back_is_always_seen(project, snapshots):
    for number in range(100):
        write(project, {"app.py": f"{number:03}\n"})
        os.utime(project / "app.py", (1e9, 1e9))
        assert snapshots.read(snapshots.take(), "app.py") == b"%03d\n" % number


def test_edits_are_seen_in_files_that_have_long_been_still(project, snapshots):
    write(project, {"empty": "", "tool": "x", "gone/file": "x"})
    time.sleep(2.1)
    was = (project / "app.py").stat()

    def edit():
        write(project, {"app.py": "two\n", "empty": "x"})
        os.utime(project / "app.py", ns=(was.st_atime_ns, was.st_mtime_ns))
        (project / "tool").chmod(0o755)
        shutil.rmtree(project / "gone")

    assert changed_by(snapshots, edit) == ["app.py", "empty", "gone/file", "tool"]


def test_documents_hook_settings_caches_and_ignored_files_are_not_code(project, snapshots):
    names = (
        "STATUS.md ACCEPTANCE.md DECISIONS.md TASK.md .hq/gate.log _handoff/a/b .claude/settings.local.json"
        " .codex/hooks.json .claude/worktrees/w/app.py .hqbot-x.tmp src/.hqbot-y.tmp run.log build/out"
        " src/__pycache__/lib.pyc node_modules/a/index.js .venv/bin/python .DS_Store"
    )
    assert changed_by(snapshots, lambda: write(project, dict.fromkeys(names.split(), "x"))) == []
    lookalikes = [".claude/settings.json", "src/STATUS.md"]
    assert changed_by(snapshots, lambda: write(project, dict.fromkeys(lookalikes, "x"))) == lookalikes


@pytest.mark.parametrize("name", ["kept.log", "build/kept", "node_modules/kept.js"])
def test_a_tracked_file_is_code_even_if_a_pattern_matches_it(project, snapshots, name):
    write(project, {name: "x"})
    assert changed_by(snapshots, lambda: git(project, "add", "-f", name)) == [name]
    assert changed_by(snapshots, lambda: write(project, {name: "y"})) == [name]
    assert changed_by(snapshots, (project / name).unlink) == [name]
    assert changed_by(snapshots, lambda: write(project, {name: "z"})) == [name]


@pytest.mark.parametrize("rules", ["project/.git/info/exclude", "user/.config/git/ignore", "user/my-ignores"])
def test_a_change_of_ignore_rules_takes_effect_at_once(project, snapshots, tmp_path, rules):
    write(project, {"src/notes.txt": "x"})
    snapshots.take()
    if rules.endswith("my-ignores"):
        git(project, "config", "--global", "core.excludesFile", "~/my-ignores")
    assert changed_by(snapshots, lambda: write(tmp_path, {rules: "*.txt"})) == ["src/notes.txt"]
    assert changed_by(snapshots, lambda: write(tmp_path, {rules: "*.tmp"})) == ["src/notes.txt"]


def test_a_new_gitignore_applies_to_files_already_known(project, snapshots):
    write(project, {"src/deep/notes.txt": "x"})
    changed = changed_by(snapshots, lambda: write(project, {"src/.gitignore": "*.txt"}))
    assert changed == ["src/.gitignore", "src/deep/notes.txt"]


def test_a_new_file_is_seen_in_a_folder_that_held_no_code(project, snapshots):
    write(project, {"logs/a.log": "x"})
    (project / "empty/too").mkdir(parents=True)
    assert changed_by(snapshots, lambda: write(project, {"logs/a": "", "empty/too/b": ""})) == ["empty/too/b", "logs/a"]


def test_a_file_may_become_a_folder_and_a_folder_a_link(project, snapshots):
    def swap():
        (project / "app.py").unlink()
        write(project, {"app.py/lib.py": "x"})
        shutil.rmtree(project / "src")
        (project / "src").symlink_to("app.py")

    assert changed_by(snapshots, swap) == ["app.py", "app.py/lib.py", "src", "src/lib.py"]


@pytest.mark.parametrize("name", ["a b", "line\nbreak", ":(top)x", "-rf", "*", 'q"\\', "中文.py", "!x"])
def test_odd_names_are_names(project, snapshots, name):
    before = snapshots.take()
    assert changed_by(snapshots, lambda: write(project, {name: "odd\n", name + ".log": ""})) == [name]
    assert snapshots.read(snapshots.take(), name) == b"odd\n"
    assert "+odd" in snapshots.patch(before, snapshots.take(), [name])


def test_a_name_that_is_not_utf8_can_be_stored_and_read_back(project, snapshots):
    try:
        (name,) = changed_by(snapshots, lambda: write(project, {"caf\udce9": "x"}))
    except OSError:
        pytest.skip("this file system takes UTF-8 names only")
    assert name.encode() == b"caf\\xe9"
    assert snapshots.read(snapshots.take(), name) == b"x"


def test_a_pipe_is_not_code(project, snapshots):
    assert changed_by(snapshots, lambda: os.mkfifo(project / "pipe")) == []


@pytest.mark.skipif(os.geteuid() == 0, reason="root reads everything")
def test_an_unreadable_file_is_known_by_size_and_time(project, snapshots):
    assert changed_by(snapshots, lambda: (project / "app.py").chmod(0o200)) == ["app.py"]
    assert changed_by(snapshots, lambda: write(project, {"app.py": "longer\n"})) == ["app.py"]


def test_a_huge_file_is_noticed_but_never_copied(project, snapshots, tmp_path):
    (project / "dump").touch()
    assert changed_by(snapshots, lambda: os.truncate(project / "dump", 5000 * limits.MIB)) == ["dump"]
    assert changed_by(snapshots, lambda: os.truncate(project / "dump", 5001 * limits.MIB)) == ["dump"]
    assert sum(path.stat().st_size for path in (tmp_path / "store").rglob("*")) < limits.MIB
    with pytest.raises(ContentNotKept):
        snapshots.read(snapshots.take(), "dump")


def test_a_home_inside_the_project_is_not_code(tmp_path):
    write(tmp_path / "project", {"state/hq.db": "x"})
    snapshots = Snapshots(tmp_path / "project", tmp_path / "project/state/snapshots/1", [tmp_path / "project/state"])
    assert snapshots.take() == snapshots.take() == EMPTY_TREE
