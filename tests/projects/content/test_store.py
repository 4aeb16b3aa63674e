import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hqbot.errors import HqError
from hqbot.projects.snapshots import DiffSummary, SnapshotGone, Snapshots
from tests.projects.folders import changed_by, git, write


def test_two_snapshots_give_changes_a_summary_and_a_patch_that_applies_both_ways(project, snapshots, tmp_path):
    old = snapshots.take()
    write(project, {"app.py": "two\nthree\n", "new.py": "new\n"})
    (project / "src/lib.py").unlink()
    new = snapshots.take()
    presence = [(change.path, bool(change.old), bool(change.new)) for change in snapshots.changes(old, new)]
    assert presence == [("app.py", True, True), ("new.py", False, True), ("src/lib.py", True, False)]
    assert snapshots.summary(old, new) == DiffSummary(files=3, added=3, removed=2)
    assert "app.py" not in snapshots.patch(old, new, ["new.py"])
    assert snapshots.patch(old, new, []) == snapshots.patch(new, new) == ""
    for start, end in ((new, old), (old, new)):
        write(tmp_path, {"patch": snapshots.patch(start, end)})
        git(project, "apply", tmp_path / "patch")
        assert snapshots.take() == end


def test_no_process_is_needed_for_no_change_an_edit_or_a_status_update(project, tmp_path, monkeypatch):
    snapshots = Snapshots(project, tmp_path / "store")
    first = snapshots.take()
    monkeypatch.setenv("PATH", str(tmp_path / "nowhere"))
    assert Snapshots(project, tmp_path / "store").take() == first
    assert changed_by(snapshots, lambda: write(project, {"app.py": "two", "STATUS.md": ""})) == ["app.py"]
    write(project, {"new.py": ""})
    with pytest.raises(HqError, match="git is not installed"):
        snapshots.take()


def test_a_large_repository_is_not_copied(project, tmp_path):
    write(project, {f"many/{number}": str(number) for number in range(600)})
    git(project, "add", "-A")
    git(project, "commit", "-qm", "many")
    snapshots = Snapshots(project, tmp_path / "store")
    assert snapshots.read(snapshots.take(), "many/7") == b"7"
    assert len(list((tmp_path / "store").rglob("*"))) < 100


def test_a_missing_folder_is_named(project, snapshots):
    snapshots.take()
    shutil.rmtree(project)
    with pytest.raises(HqError, match="project is missing"):
        snapshots.take()


def test_pruning_spares_what_is_kept_recent_or_current(project, snapshots, tmp_path):
    def version(text):
        write(project, {"app.py": text})
        return snapshots.take()

    dropped, kept, recent, current = map(version, "abcd")
    for old in (dropped, kept, current):
        os.utime(tmp_path / "store/recent" / old, (1e9, 1e9))
    snapshots.prune([kept, "unknown"])
    assert [snapshots.read(each, "app.py") for each in (kept, recent, current)] == [b"b", b"c", b"d"]
    with pytest.raises(SnapshotGone):
        snapshots.changes(dropped, current)
    assert snapshots.read(version("a"), "app.py") == b"a"


@pytest.mark.parametrize("damage", ["scan-*", "watchlist", "everything"])
def test_a_damaged_store_mends_itself(project, snapshots, tmp_path, damage):
    before = snapshots.take()
    for path in (tmp_path / "store").glob(damage):
        path.write_bytes(b"DIRC junk")
    if damage == "everything":
        shutil.rmtree(tmp_path / "store")
    assert snapshots.take() == before
    assert changed_by(snapshots, lambda: write(project, {"app.py": "two\n"})) == ["app.py"]


def test_threads_and_instances_share_a_store(project, snapshots, tmp_path):
    instances = snapshots, Snapshots(project, tmp_path / "store")

    def work(number):
        write(project, {f"new/{number}": str(number)})
        instances[number % 2].prune([])
        return snapshots.read(instances[number % 2].take(), f"new/{number}")

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(24))) == [b"%d" % number for number in range(24)]


_BUSY = """
import itertools, pathlib, sys
from hqbot.projects.snapshots import Snapshots
folder, store = map(pathlib.Path, sys.argv[1:])
snapshots = Snapshots(folder, store)
print(flush=True)
for number in itertools.count():
    (folder / f"file{number % 7}").write_text(str(number))
    snapshots.take()
    snapshots.prune([])
"""


def test_a_process_killed_at_any_moment_leaves_the_store_usable(project, tmp_path):
    snapshots, chance = Snapshots(project, tmp_path / "store"), random.Random(1)
    for attempt in range(5):
        with subprocess.Popen(
            [sys.executable, "-c", _BUSY, project, tmp_path / "store"], stdout=subprocess.PIPE
        ) as busy:
            busy.stdout.readline()
            time.sleep(chance.uniform(0, 0.08))
            assert busy.poll() is None
            busy.kill()
        assert snapshots.take() == Snapshots(project, tmp_path / f"fresh{attempt}").take()
        assert snapshots.read(snapshots.take(), "src/lib.py") == b"lib\n"
