"""What is pruned as time passes, and what never is."""

import time

import pytest
import time_machine

from hqbot.asks import mail
from hqbot.desk import answers, board, brief_files, briefs, upkeep, verifying
from hqbot.gate import verify
from hqbot.gate.feature import Feature
from hqbot.projects.snapshots import SnapshotGone
from hqbot.store import events
from hqbot.telegram.posts import Post, Posts
from tests.rigs.world import question, status_text


def after(gate, days):
    with time_machine.travel(time.time() + days * board.DAY):
        upkeep.run_if_due(gate.home)


def column(gate, sql):
    return [row[0] for row in gate.home.db.rows(sql)]


def test_events_keys_and_sessions_go_when_old_and_upkeep_runs_once_a_day(gate):
    gate.project().in_turn()
    db, counts = (
        gate.home.db,
        "SELECT count(*) FROM events UNION ALL SELECT count(*) FROM once UNION ALL SELECT count(*) FROM sessions",
    )
    db.run("DELETE FROM events")
    events.record(db, 0, "gate", "pass")
    db.first_time("update:1")
    for days, left in ((29, [1, 1, 1]), (31, [1, 1, 0]), (91, [1, 0, 0]), (365, [1, 0, 0]), (372, [0, 0, 0])):
        after(gate, days)
        assert column(gate, counts) == left
    db.first_time("update:2")
    after(gate, 372)
    assert column(gate, "SELECT key FROM once") == ["update:2"]


def test_only_the_mail_and_posts_of_long_settled_asks_go(gate):
    titles = "Settled?", "Still in the file?", "Untold?", "Open?"
    project = gate.project(files={"STATUS.md": status_text(*map(question, titles))})
    asks, agent = gate.open_asks("question"), project.agent()
    for ask in asks[:2]:
        answers.choose(gate.home, ask, "ok", via="chat", key=ask.label)
    agent.prompt()
    answers.choose(gate.home, asks[2], "ok", via="chat", key="untold")
    gate.home.db.run("DELETE FROM items WHERE ask_id IN (?, ?)", asks[0].id, asks[2].id)
    mail.send(project.folder, "An instruction that nobody has read.")
    for number, topic in enumerate([*(f"ask:{ask.id}" for ask in asks), "a brief"]):
        Posts(gate.home.db, 1, 1).save(Post(number, topic, "only", 0, "", ""))

    after(gate, 91)
    assert column(gate, "SELECT message_id FROM posts ORDER BY 1") == [1, 2, 3]
    assert column(gate, "SELECT ask_id FROM mail ORDER BY id") == [asks[1].id, asks[2].id, None]


def test_each_checks_latest_result_and_a_failing_checks_log_stay(gate):
    project = gate.project(checks=["quick unit grep good app.py", "quick lint echo fine"])
    for text in ("good = 2\n", "bad = 1\n"):
        project.write("app.py", text)
        verifying.run(project.folder, "quick")

    after(gate, 31)
    assert column(gate, "SELECT count(*) FROM results") == [2]
    assert board.tally(project.standings()) == "❌ 1 ✅ 1/2"
    assert list(verify.log_directory(gate.home).iterdir()) == [verify.log_path(project.folder, "unit")]


def test_a_brief_file_that_the_owner_wrote_in_stays_and_its_marks_are_not_applied_again(gate):
    project = gate.project(files={"STATUS.md": status_text(question("Blue?"))})
    text, folder = briefs.compose(gate.home, 0).markdown(), brief_files.directory(gate.home)
    for name in ("untouched", "unapplied", "ticked"):
        brief_files.write(gate.home, name, text)
    (folder / "unapplied.md").write_text(text + "\n——a thought that belongs to no question\n")
    (folder / "ticked.md").write_text(text.replace("- [ ]", "- [x]"))
    brief_files.harvest(gate.home)
    assert "[x]" in project.read()
    keys = column(gate, "SELECT key FROM once WHERE key LIKE '%brief:ticked:%'")

    after(gate, 400)
    assert sorted(path.name for path in folder.iterdir()) == ["latest.md", "ticked.md", "unapplied.md"]
    assert keys and column(gate, "SELECT key FROM once WHERE key LIKE '%brief:ticked:%'") == keys


def test_snapshots_go_unless_they_are_a_baseline_or_a_feature_needs_them(gate, monkeypatch):
    project = gate.project()
    snapshots, taken = project.folder.snapshots, {}
    for name in ("good = 1", "unused", "of a feature", "of a session", "latest"):
        project.write("app.py", f"{name}\n")
        taken[name] = snapshots.take()
        if name == "of a session":
            project.in_turn().shell("true")
    monkeypatch.setattr(upkeep, "FEATURES", [Feature(snapshots_in_use=lambda folder: [taken["of a feature"]])])

    after(gate, 2)
    with pytest.raises(SnapshotGone):
        snapshots.read(taken.pop("unused"), "app.py")
    assert [snapshots.read(one, "app.py").decode().strip() for one in taken.values()] == list(taken)


def test_the_store_of_a_vanished_worktree_goes_but_not_that_of_an_unplugged_project(gate):
    project, unplugged = gate.project(), gate.project("unplugged")
    kept = {str(project.folder.id), str(unplugged.folder.id)}
    twin = project.worktree("twin")
    folder = gate.home.folder_at(twin.path)
    verifying.run(folder, "quick")
    assert folder.recall("checks")
    project.git("worktree", "remove", "--force", str(twin.path))
    unplugged.path.rename(gate.root / "away")

    after(gate, 2)
    assert {store.name for store in (gate.home.path / "snapshots").iterdir()} == kept
    assert not folder.recall("checks")
    assert unplugged.folder.recall("checks")
