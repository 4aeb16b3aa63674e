import pytest

from hqbot.desk import brief_files, briefs
from tests.rigs.world import question, status_text

DROP, KEEP = question("Drop the table?"), question("Keep the cache?")
DATED = "2027-03-01-1200.md"


@pytest.fixture
def project(office):
    project = office.project(DROP, KEEP, blocked=["- No certificate"])
    briefs.on_request(office.home)
    office.sent()
    return project


def mark(office, file, title, *, box="[ ]", words=""):
    """Edit the line as hqbot wrote it, and return the file's new text."""
    path = office.home.path / "briefs" / file
    lines = office.home.db.value("SELECT text FROM briefs WHERE file = ?", file).split("\n")
    text = "\n".join(line.replace("[ ]", box) + words if title in line else line for line in lines)
    path.write_text(text)
    brief_files.harvest(office.home)
    return text


@pytest.mark.parametrize("file", [DATED, "latest.md"])
@pytest.mark.parametrize("box", ["[x]", "[X]"])
def test_a_tick_and_a_comment_apply_to_that_very_ask(office, project, file, box):
    project.ask(KEEP, DROP)
    mark(office, file, "Keep", box=box, words="——for a week")
    assert project.read() == status_text(KEEP.replace("[ ]", "[x]") + " → Mei: for a week", DROP)


def test_a_mark_applies_once_though_it_is_in_both_files_or_was_undone(office, project):
    for file in (DATED, "latest.md"):
        mark(office, file, "Keep", box="[x]", words="——for a week")
    assert len(office.tell_agent(project)) == 2
    for _ in range(2):
        office.press("demo#2", "undo")
    mark(office, DATED, "Keep", box="[x]", words="——for a week\n")
    briefs.on_request(office.home)
    assert "demo#2 Keep the cache?" in office.open()


def test_a_tick_in_last_weeks_brief_still_counts(office, project):
    office.wait(7 * 86400)
    briefs.on_request(office.home)
    mark(office, DATED, "Drop", box="[x]")
    assert "in the brief" in office.card()


def test_the_drafts_of_an_editor_that_saves_while_typing_end_as_one_comment(office, project):
    for draft in ("ten", "ten d", "ten", "ten days"):
        mark(office, "latest.md", "Keep", words=f"——{draft}")
        assert f"yes → Mei: {draft}\n" in project.read()
    assert office.tell_agent(project) == ['demo#2 "Keep the cache?": the owner says: ten days']


def test_a_comment_on_a_blocker_applies_though_its_tick_cannot(office, project):
    mark(office, "latest.md", "No certificate", box="[x]", words="——sent it")
    assert "- No certificate → Mei: sent it" in project.read()
    assert "takes a comment" in office.sent()[0].text


@pytest.mark.parametrize(
    ("now_asked", "words", "cause"),
    [
        ([KEEP], "——only old rows", "was withdrawn"),
        ([DROP.replace("yes", "no"), KEEP], "——only old rows", "has changed"),
        ([DROP, KEEP], " only old rows", "belongs to no question"),
    ],
)
def test_what_cannot_be_applied_is_reported_once_and_never_overwritten(office, project, now_asked, words, cause):
    project.ask(*now_asked)
    office.wait(60)
    text = mark(office, "latest.md", "Drop", words=words)
    briefs.on_request(office.home)
    (notice,) = office.sent()
    assert cause in notice.text
    assert "only old rows" in notice.text
    assert text in [path.read_text() for path in (office.home.path / "briefs").glob("kept-*")]
    assert "Mei:" not in project.read()


def test_a_formatter_writes_no_comment_and_repeats_none(office):
    project = office.project(asked := question("Drop *all* of it?").replace("look at it", "run it — then see 2*3"))
    briefs.on_request(office.home)
    path = office.home.path / "briefs" / "latest.md"

    def reformat():
        path.write_text(path.read_text().replace("*all*", "_all_").replace("2*3", r"2\*3"))
        brief_files.harvest(office.home)

    reformat()
    assert office.open() == ["demo#1 Drop *all* of it?"]
    mark(office, "latest.md", "Drop", words="——not *all*")
    reformat()
    assert project.read() == status_text(f"{asked} → Mei: not *all*")
