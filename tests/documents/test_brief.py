import pytest
from hypothesis import given

from hqbot.documents.brief import BriefMark, ask_line, marks
from tests.documents.samples import AS_SAVED, awkward_text, seeded

SHIP, EXPIRE = ask_line("k1", "demo#1 Ship it -- today?"), ask_line("k2", "demo#2 七天——还是十天？")
BRIEF = f"# Brief\n\nTick, or write ——a comment.\n\n## Waiting\n\n{SHIP}\n{EXPIRE}\n\n## Fine\n\n- blog —— quiet\n"


def answers(old, new):
    assert old in BRIEF
    return [(mark.token, mark.ticked, mark.comment) for mark in marks(BRIEF, BRIEF.replace(old, new))]


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_only_what_the_owner_added_is_a_mark(saved):
    assert marks(BRIEF, saved(BRIEF)) == []
    edited = saved(BRIEF.replace("[ ] demo#2", "[X] demo#2"))
    assert marks(BRIEF, edited) == [BriefMark("k2", True, "", 8, "demo#2 七天——还是十天？")]


def test_reformatting_is_no_mark():
    reflowed = (
        BRIEF.replace("- [", "* [")
        .replace(" <!--", "\n  <!--")
        .replace("七天", "七天\n  ")
        .replace("write ", "write\n")
    )
    assert marks(BRIEF, reflowed) == []


@pytest.mark.parametrize(
    "edited",
    [
        EXPIRE + "——ten —— or so",
        EXPIRE + " -- ten —— or so",
        EXPIRE.replace(" <!--", " ——ten —— or so <!--"),
        EXPIRE.replace("七天", "七天——ten —— or so"),
        EXPIRE + "\n——ten ——\nor so",
        EXPIRE + "\n\n—— ten —— or so",
        EXPIRE + "\n  - ——ten —— or so",
        EXPIRE.replace("demo#2", "demo\\#2") + " ——ten —— or so",
    ],
)
def test_a_comment_belongs_to_the_ask_that_it_is_on_or_under(edited):
    assert answers(EXPIRE, edited) == [("k2", False, "ten —— or so")]


def test_reordered_lines_keep_their_asks():
    swapped = f"{EXPIRE}\n{SHIP.replace('[ ]', '[x]')} ——go"
    assert answers(f"{SHIP}\n{EXPIRE}", swapped) == [("k1", True, "go")]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("- blog", "- [x] blog", (None, True, "")),
        ("quiet", "quiet ——why?", (None, False, "why?")),
        ("## Fine", "## Fine\n——good", (None, False, "good")),
        (SHIP, "- [x] demo#1 Ship it -- today?", (None, True, "")),
        (SHIP, SHIP.replace("[ ]", "[x]").replace("k1", "k9"), (None, True, "")),
        (SHIP, SHIP + " maybe", (None, False, "maybe")),
    ],
)
def test_a_mark_that_answers_no_ask_is_still_reported(old, new, expected):
    assert answers(old, new) == [expected]


@seeded
@given(awkward_text)
def test_any_ask_is_one_line_that_answers_nothing_by_itself(text):
    line = ask_line("k1", text)
    assert (line.splitlines(), marks(line, line)) == ([line], [])
    (mark,) = marks(line, line.replace("[ ]", "[x]", 1) + " ——no")
    assert (mark.token, mark.ticked, mark.comment) == ("k1", True, "no")
