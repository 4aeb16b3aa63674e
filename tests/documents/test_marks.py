import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from hqbot.documents import status
from hqbot.documents.status import Marks, clean_comment, set_marks
from tests.documents.samples import (
    AS_SAVED,
    END,
    OWNERS,
    STATUS,
    asking,
    awkward_text,
    markdown,
    question,
    reading,
    seeded,
)


def answerable(text):
    read = status.parse(text, OWNERS)
    return read.questions + read.blockers


def mark(text, index, ticked, *comments, had_box=True):
    return set_marks(text, [(answerable(text)[index], Marks(ticked, comments), had_box)], "Mei")


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_answers_change_only_their_own_bytes(saved):
    text = saved(STATUS)
    first, _, third, blocker = answerable(text)
    changes = [
        (blocker, Marks(False, ("done",)), False),
        (first, Marks(True, ()), True),
        (third, Marks(True, ()), False),
    ]
    expected = text.replace("[ ] **Is", "[x] **Is").replace("- Show", "- [x] Show")
    assert set_marks(text, changes, "Mei") == expected.replace("address", "address → Mei: done")


def test_a_comment_goes_at_the_end_of_the_first_paragraph():
    assert mark(asking("- a\n  b  \n  - c"), 0, False, "no") == asking("- a\n  b → Mei: no  \n  - c")


@pytest.mark.parametrize("item", ["- a\n  -", "- version\n  1.", "- ```\n  ```\n  → Mei:\n\n  a", "- > a\n  > b"])
def test_an_answer_changes_no_structure_in_an_oddly_shaped_item(item):
    answered = mark(asking(item), 0, True, "no")
    marks = {"boxed": True, "ticked": True, "comments": ("no",)}
    assert reading(answerable(answered)[0]) == reading(question(item)) | marks
    assert mark(answered, 0, False, had_box=False) == asking(item)


def test_a_comment_of_several_lines_stays_readable_on_one():
    assert mark(asking("- a"), 0, False, "use `x` & y\n## <b>") == asking("- a → Mei: use `x` & y ↵ ## <b>")


@pytest.mark.parametrize(
    "item",
    [
        "- Ship? → Mei: not yet",
        "- Ship?->henry：not yet",
        "- Ship? → **Mei:** not\n  yet",
        "- Ship?\n  → Mei: not yet",
        "- Ship?\n  - → Mei: not yet",
        "- Ship?\n\n  > → Mei: not yet",
        "- Ship?\n\n→ Mei: not yet",
        "- Ship?\n- → Mei: not yet",
    ],
)
def test_a_typed_comment_is_read_wherever_it_was_put_and_can_be_removed(item):
    assert reading(question(item)) == reading(question("- Ship?")) | {"comments": ("not yet",)}
    assert mark(asking(item), 0, False) == asking("- Ship?")


def test_a_comment_after_the_first_line_of_a_wrapped_item_leaves_the_rest_alone():
    read = question("- Ship? → Henry: no\n  — Check: run it")
    assert (read.comments, read.text) == (("no",), "Ship? — Check: run it")


@pytest.mark.parametrize("typed", [r"C:\new &amp; <br> \* **b**", "a → b: c — Check: d", "say `→ Mei: x`"])
def test_a_typed_comment_reads_as_typed(typed):
    assert question(f"- Ship? → Mei: {typed}").comments == (typed,)


@pytest.mark.parametrize(
    "words", ["810 → 240: ok", "→ Meiko: x", "`→ Mei: x`", "<!-- → Mei: x -->", "→ Mei:", "→ Henry: …"]
)
def test_other_arrows_and_placeholders_are_no_comment(words):
    assert question(f"- Ship? {words}").comments == ()


def test_comments_that_stay_keep_their_bytes_and_signature():
    text = asking("- [X] a ->Henry：one → Mei: two\n  - → Mei: three")
    expected = asking("- [X] a → Mei: zero ->Henry：one\n  - → Mei: three → Mei: four")
    assert mark(text, 0, True, "zero", "one", "three", "four") == expected


@pytest.mark.parametrize(
    "comment", [END, "- [x] a\n\n## ⛔\n```", "→ Henry: x", "…", "`a` <!--", "-->", "&#96; ↵ \\", "a\u2028b"]
)
@pytest.mark.parametrize("item", ["- a", "- a ` b <!-- c"])
def test_an_awkward_comment_reads_back_whole(item, comment):
    text = mark(asking(item), 0, False, comment, comment)
    assert answerable(text)[0].comments == (comment, comment)
    assert len(text.splitlines()) == 3


@seeded
@given(awkward_text)
def test_cleaning_a_comment_twice_changes_nothing_more(text):
    assert clean_comment(clean_comment(text)) == clean_comment(text)


@seeded
@given(markdown, st.lists(awkward_text, max_size=3), st.integers(0, 9))
def test_any_answer_reads_back_changes_only_its_item_and_can_be_undone(noise, comments, choice):
    text = STATUS.replace("- Show streets", f"- {noise}Show streets")
    before = answerable(text)
    index = (choice + 2) % len(before)
    item = before[index]
    assume(item.ticked or text[slice(*item.place.box)] in ("", "[ ]"))  # undo writes [] back as [ ]
    answered = mark(text, index, True, *item.comments, *comments)

    expected = list(map(reading, before))
    added = tuple(filter(None, map(clean_comment, comments)))
    expected[index] |= {"boxed": True, "ticked": True, "comments": item.comments + added}
    assert list(map(reading, answerable(answered))) == expected
    assert status.fingerprint(answered, OWNERS) == status.fingerprint(text, OWNERS)
    assert mark(answered, index, item.ticked, *item.comments, had_box=item.boxed) == text
