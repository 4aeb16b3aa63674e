"""Questions that are not written as tidy list items."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hqbot.documents import status
from hqbot.documents.status import Marks, clean_comment, set_marks
from tests.documents.samples import OWNERS, asking, awkward_text, question, questions, reading, seeded

PARTS = " — Check: a — Expect: b — Suggest: c"
LIST = "- Check: a\n- Expect: b\n- Suggest: c"
SHAPES = [
    f"### 1. Drop?\n\n{LIST}\n\n### 2. Keep?\n\n{LIST}",
    f"### Drop?\n\n**Check:** a\n**Expect:** b\n**Suggest:** c\n\n### Storage\n\n- Keep?{PARTS}",
    f"**Drop?**\n{LIST}\n\n**Keep?**\n{LIST}",
    f"Two things.\n\n**Drop?**{PARTS}\n\nKeep?{PARTS}",
    f"1. Drop?\n{LIST}\n2. Keep?\n{LIST}",
    f"- [ ] Drop?\n\nCheck: a\nExpect: b\nSuggest: c\n\n- [ ] Keep?{PARTS}",
    f"1、Drop?{PARTS}\n2、Keep?{PARTS}",
    f"（1）Drop?{PARTS}\n（2）Keep?{PARTS}",
    f"-[ ] Drop?{PARTS}\n[ ] Keep?{PARTS}",
    f"- Storage\n  - [ ] Drop?{PARTS}\n  - [ ] Keep?\n    - Check: a\n    - Expect: b\n    - Suggest: c",
    "| # | Question | Check | Expect | Suggest |\n|---|---|---|---|---|\n| 1 | Drop? | a | b | c |\n|2|Keep?|a|b|c|",
    "事项 | 怎么验 | 预期 | 建议\n--|--|--|--\nDrop? | a | b | c\nKeep? | a | b | c",
]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_question_is_one_whole_item(shape):
    read = [(item.title, item.check, item.expect, item.suggest, item.details) for item in questions(shape)]
    assert read == [("Drop?", "a", "b", "c", ()), ("Keep?", "a", "b", "c", ())]


@pytest.mark.parametrize("shape", SHAPES)
@settings(seeded, max_examples=30)
@given(comment=awkward_text, index=st.integers(0, 1))
@example(comment="a | b? ✅ \\", index=1)
@example(comment="⛔ no — Check: `|`", index=0)
def test_an_answer_changes_only_its_item_and_can_be_undone(shape, comment, index):
    before, comments = questions(shape), tuple(filter(None, [clean_comment(comment)]))
    answered = set_marks(asking(shape), [(before[index], Marks(True, comments), before[index].boxed)], "Mei")

    expected, after = list(map(reading, before)), status.parse(answered, OWNERS).questions
    expected[index] |= {"boxed": True, "ticked": True, "comments": comments}
    assert list(map(reading, after)) == expected
    assert status.fingerprint(answered, OWNERS) == status.fingerprint(asking(shape), OWNERS)
    assert set_marks(answered, [(after[index], Marks(False, ()), before[index].boxed)], "Mei") == asking(shape)


def test_options_that_are_not_indented_belong_to_the_question_above():
    assert [option.text for option in question("- Which?\n- A. red\n- B. blue").options] == ["red", "blue"]


def test_lettered_questions_stay_apart():
    assert len(questions("- A. Drop the table\n- B. Keep the cache")) == 2


def test_a_label_that_the_question_above_already_has_begins_another():
    assert len(questions(f"- Drop?{PARTS}\n- 建议：下周上线，可以吗？")) == 2


def test_a_checklist_under_a_question_stays_in_it():
    assert len(question("- Ship?\n  - [ ] is it fast?\n  - [ ] is it safe?").details) == 2


@pytest.mark.parametrize(
    "words",
    [
        "Nothing waits. See https://a.example/?b=c",
        "### Storage\n\nAll settled.",
        "| Size | Time |\n|---|---|\n| 1 MB | 2 s |",
        "- None — all answered",
        "- **None** (D-003 settled the last one)",
        "- Nothing waiting on you.",
        "- 暂无待确认事项",
        "- 无（上一个已答复）",
    ],
)
def test_what_asks_nothing_is_no_question(words):
    assert questions(words) == ()


@pytest.mark.parametrize("words", ["None — or zero?", "None (the default) crashes", "暂无测试账号", f"None{PARTS}"])
def test_an_item_may_begin_with_a_word_for_nothing(words):
    assert len(questions(f"- {words}")) == 1
