"""An answer belongs to the question that was shown, whatever happens to the file."""

import pytest

from hqbot.errors import HqError
from tests.rigs.world import question, status_text

DROP, KEEP = question("Drop the table?"), question("Keep the cache?")


def ticked(item):
    return item.replace("[ ]", "[x]")


@pytest.mark.parametrize("comment", ["", "only the old rows"])
def test_an_answer_is_written_back_over_each_stale_copy_until_an_agent_is_told(office, comment):
    project = office.project(DROP)
    office.answer("demo#1", comment)
    answered = project.read()
    for _ in range(2):
        project.ask(DROP)
        office.wait(60)
        assert project.read() == answered != status_text(DROP)
    assert len(office.tell_agent(project)) == 1


def test_an_answer_reaches_the_agent_that_deleted_its_item_unread(office):
    project = office.project(DROP)
    office.answer("demo#1", "not yet")
    project.ask()
    office.wait(60)
    assert office.tell_agent(project) == ['demo#1 "Drop the table?": the owner says: not yet']
    assert office.card().startswith("💬 Commented")


def test_an_answer_lands_on_the_question_shown_after_an_unseen_reorder(office):
    project = office.project(DROP, KEEP)
    shown = office.ask("demo#2")
    project.ask(KEEP, question("New?"), DROP)
    office.answer(shown)
    assert project.read() == status_text(ticked(KEEP), question("New?"), DROP)
    assert office.open() == ["demo#1 Drop the table?", "demo#3 New?"]


@pytest.mark.parametrize("changed", [DROP.replace("yes", "no"), f"{DROP}\n  - and its backups"])
def test_an_answer_to_an_old_wording_is_refused_and_the_card_shows_the_new(office, changed):
    project = office.project(DROP)
    shown = office.ask()
    project.ask(changed)
    with pytest.raises(HqError, match="has changed since you saw it"):
        office.answer(shown)
    assert project.read() == status_text(changed)
    assert changed.split()[-1] in office.card()
    assert "Changed at" in office.card()


@pytest.mark.parametrize(
    "dealt_with",
    [
        f"{ticked(DROP)} (done in 3f2a)",
        f"{ticked(DROP)}\n  - 已完成，见迁移脚本",
        ticked(DROP).replace("**Drop", "**✅ Drop"),
        ticked(DROP).replace("**Drop the table?**", "~~**Drop the table?**~~"),
        ticked(DROP).replace("**Drop the table?**", "~~Drop the table?~~") + " — Resolved.",
        ticked(DROP).replace("] ", "] ~~") + "~~",
    ],
)
def test_an_answered_item_that_is_marked_as_done_is_not_asked_again(office, dealt_with):
    project = office.project(DROP)
    office.answer("demo#1")
    office.tell_agent(project)
    project.ask(dealt_with)
    office.wait(60)
    assert office.open() == []
    assert project.read() == status_text(dealt_with)
    assert office.card().startswith("✅ Approved")


@pytest.mark.parametrize("addition", [" (done, and the backups too?)", " and the backups, once it is done"])
def test_a_request_beside_the_word_done_is_asked_again(office, addition):
    project = office.project(DROP)
    office.answer("demo#1")
    office.tell_agent(project)
    project.ask(ticked(DROP) + addition)
    office.wait(60)
    assert office.open() == ["demo#1 Drop the table?"]


def test_an_approval_does_not_cover_what_the_agent_adds_to_the_ticked_item(office):
    project = office.project(DROP)
    office.answer("demo#1")
    office.sent()
    project.ask(f"{ticked(DROP)}\n  - and its backups")
    assert office.open() == ["demo#1 Drop the table?"]
    assert "[x]" not in project.read()
    assert "and its backups" in office.sent()[0].text
    assert "answered an earlier wording" in office.tell_agent(project)[0]


@pytest.mark.parametrize("second", [DROP, DROP.replace("yes", "no")])
def test_questions_that_share_a_title_or_every_word_have_their_own_ids(office, second):
    project = office.project(DROP, second)
    office.answer("demo#2", "the second")
    office.wait(10)
    assert project.read() == status_text(DROP, f"{second} → Mei: the second")
    assert office.open() == ["demo#1 Drop the table?"]
    project.ask(DROP, second)
    office.wait(10)
    assert project.read() == status_text(DROP, f"{second} → Mei: the second")


def test_projects_that_share_a_name_have_their_own_ids(office):
    first, second = (office.project(DROP, name=f"{parent}/api") for parent in ("work", "hobby"))
    office.answer("api-2#1")
    assert (first.read(), second.read()) == (status_text(DROP), status_text(ticked(DROP)))


@pytest.mark.parametrize(("is_told", "seconds_away"), [(True, 0), (True, 60), (False, 1), (False, 60)])
def test_the_same_words_asked_again_are_a_new_question(office, is_told, seconds_away):
    project = office.project(DROP)
    office.answer("demo#1")
    if is_told:
        office.tell_agent(project)
    if seconds_away:
        project.ask()
        office.wait(seconds_away)
    project.ask(DROP)
    office.wait(60)
    assert office.open() == ["demo#2 Drop the table?"]
    assert project.read() == status_text(DROP)


def test_a_dropped_question_is_withdrawn_and_takes_no_answer(office):
    project = office.project(DROP, KEEP)
    shown = office.ask()
    project.ask(KEEP)
    office.wait(10)
    assert office.card().startswith("⚪ Withdrawn · The agent withdrew it")
    with pytest.raises(HqError, match="was withdrawn"):
        office.answer(shown)
    assert office.tell_agent(project) == []


def test_an_answer_given_just_after_the_title_changed_approves_neither_question(office):
    project = office.project(DROP)
    shown = office.ask()
    project.ask(question("Drop every table?"))
    office.wait(5.5)
    with pytest.raises(HqError, match="was withdrawn"):
        office.answer(shown)
    assert office.open() == ["demo#2 Drop every table?"]


@pytest.mark.parametrize("kept", [None, 0, 0.3, 0.45, 0.6])
def test_a_file_caught_half_written_or_missing_withdraws_and_resends_nothing(office, kept):
    project = office.project(DROP, KEEP)
    whole = project.read()
    office.sent()
    if kept is None:
        (project.path / "STATUS.md").unlink()
    else:
        project.write("STATUS.md", whole[: int(len(whole) * kept)])
    office.wait(1)
    office.answer("demo#2")
    office.wait(2)
    project.write("STATUS.md", whole)
    office.wait(60)
    assert office.sent() == []
    assert office.ask().revision == 1
    assert project.read() == status_text(DROP, ticked(KEEP))
