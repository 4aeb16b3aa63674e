import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from hqbot import limits
from hqbot.desk import answers, board
from hqbot.errors import HqError
from tests.rigs.world import question, status_text

DROP, KEEP = question("Drop the table?"), question("Keep the cache?")


def test_answers_given_at_once_and_each_twice_apply_once(office):
    items = [question(f"Number {number}?") for number in range(12)]
    project = office.project(*items)
    asks = [office.ask(f"demo#{number + 1}") for number in range(12)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(office.answer, sorted(asks * 2, key=lambda ask: ask.id)))
    assert project.read() == status_text(*items).replace("[ ]", "[x]")
    assert len(office.tell_agent(project)) == 12


def test_a_request_handled_again_after_an_undo_does_not_act_again(office):
    office.project(DROP)
    answers.choose(office.home, office.ask(), "ok", via="telegram", key="one tap")
    office.press("demo#1", "undo")
    answers.choose(office.home, office.ask(), "ok", via="telegram", key="one tap")
    assert office.open() == ["demo#1 Drop the table?"]


@pytest.mark.parametrize(
    "comment",
    [
        "first\n\nsecond\n  third",
        "no\n## ⛔ Blocked\n- [x] Keep the cache?",
        "<!-- hq:verify:end -->\n<!-- hq:verify:start --> ```\n~~~",
        "**bold** `code — Suggest: other → Mei: twice",
        "长" * limits.COMMENT_CHARACTERS,
    ],
    ids=["lines", "structure", "markers", "markdown", "longest"],
)
def test_any_comment_stays_one_comment_on_its_item(office, comment):
    project = office.project(DROP, KEEP)
    office.answer("demo#1", comment)
    office.wait(60)
    before, after = status_text(DROP, KEEP).split("\n"), project.read().split("\n")
    assert [old for old, new in zip(before, after, strict=True) if old != new] == [DROP]
    assert office.open() == ["demo#2 Keep the cache?"]
    assert office.tell_agent(project) == [f'demo#1 "Drop the table?": the owner says: {comment}']
    office.press("demo#1", "undo")
    assert project.read() == status_text(DROP, KEEP)


def test_a_comment_past_the_limit_is_refused(office):
    office.project(DROP)
    with pytest.raises(HqError, match="limit of 20000"):
        office.answer("demo#1", "x" * (limits.COMMENT_CHARACTERS + 1))


def test_the_agent_is_told_an_approval_and_a_later_objection_in_order(office):
    project = office.project(DROP)
    office.answer("demo#1")
    office.answer("demo#1", "wait, no")
    approval, objection = office.tell_agent(project)
    assert approval.endswith("approved.")
    assert "wait, no" in objection
    assert "this later one stands" in objection


def test_an_undo_is_told_only_to_an_agent_that_had_the_answer(office):
    project = office.project(DROP, KEEP)
    office.answer("demo#1")
    office.tell_agent(project)
    office.answer("demo#2")
    office.press("demo#1", "undo")
    office.press("demo#2", "undo")
    (letter,) = office.tell_agent(project)
    assert "taken this back" in letter
    assert "demo#1" in letter


def test_a_stale_copy_does_not_bring_back_an_approval_that_was_undone(office):
    project = office.project(DROP)
    office.answer("demo#1")
    stale = project.read()
    office.press("demo#1", "undo")
    project.write("STATUS.md", stale)
    assert office.open() == ["demo#1 Drop the table?"]
    assert office.tell_agent(project) == []


@pytest.mark.parametrize("fault", ["read-only", "not UTF-8", "missing"])
def test_an_answer_that_cannot_be_written_says_so_and_is_written_later(office, fault):
    project = office.project(DROP)
    path = project.path / "STATUS.md"
    {
        "read-only": lambda: path.chmod(0o444),
        "not UTF-8": lambda: path.write_bytes(b"\xff" + path.read_bytes()),
        "missing": path.unlink,
    }[fault]()
    assert "Saved, but not yet in the file" in office.answer("demo#1")
    assert "not yet in the file" in office.card()
    assert "STATUS.md" in board.rows(office.home)[0].attention[0]

    path.unlink(missing_ok=True)
    project.ask(DROP)
    office.wait(1)
    assert "[x]" in project.read()
    assert "not yet in the file" not in office.card()


def test_a_write_keeps_the_files_mode_and_link_and_clears_the_drafts_of_a_crash(office):
    project = office.project(DROP)
    real = (project.path / "STATUS.md").rename(project.path / "real.md")
    real.chmod(0o600)
    (project.path / "STATUS.md").symlink_to(real)
    project.write(".hqbot-real.md-x1.tmp", "half")
    office.answer("demo#1")
    assert "[x]" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o600
    assert sorted(os.listdir(project.path)) == ["STATUS.md", "real.md"]


@pytest.mark.parametrize(
    ("quiet_hours", "back_at", "has_sound"),
    [("off", "15:00", True), ("14:00-18:00", "18:00", True), ("00:00-23:59", "15:00", False)],
)
def test_later_brings_the_card_back_once_after_three_hours_or_the_quiet_ones(office, quiet_hours, back_at, has_sound):
    office.configure(quiet_hours=quiet_hours)
    office.project(DROP, KEEP)
    office.sent()
    assert back_at in office.press("demo#1", "later")
    office.press("demo#2", "later")
    office.answer("demo#2")
    office.wait((int(back_at[:2]) - 12) * 3600 - 60)
    assert office.sent() == []
    office.wait(120)
    assert [(card.text[:8], card.sound) for card in office.sent()] == [("❓ demo#1", has_sound)]
    office.wait(86400)
    assert office.sent() == []
