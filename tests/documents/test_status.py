import json
from dataclasses import asdict

import pytest
from hypothesis import given

from hqbot.documents import status
from tests.documents.samples import AS_SAVED, OWNERS, STATUS, markdown, question, questions, reading, seeded


def titles(text):
    return [item.title for item in status.parse(text, OWNERS).questions]


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    read = status.parse(saved(STATUS), OWNERS)
    assert (read.front["project"], read.state, read.summary) == ("seed-swap", "active", "Packets can be reserved.")
    assert [(item.line, item.title, item.check, item.expect, item.suggest) for item in read.questions] == [
        (13, "Is the label readable?", "print `demo.png`", "name legible", "keep 14 pt"),
        (14, "预约一周后失效吗", "读一遍草稿", "没人觉得突然", "七天"),
        (15, "Show streets on the map", "", "", ""),
    ]
    assert [item.text for item in read.blockers + read.next] == ["Confirm the sender address", "Add sowing months"]
    assert status.fingerprint(saved(STATUS), OWNERS) == status.fingerprint(STATUS, OWNERS)


def test_front_matter_is_loose():
    read = status.parse('---\nState： "Paused" # for now\n# note: no\nurl: http://a/b#c\n---\n', OWNERS)
    assert (read.state, read.front) == ("paused", {"state": "Paused", "url": "http://a/b#c"})


def test_horizontal_rules_around_a_section_are_not_front_matter():
    assert titles("---\n## ❓\n- Ship?\n\n---\n") == ["Ship?"]


@pytest.mark.parametrize(
    "item",
    [
        "* [ ] Ship it? — Check: run the demo",
        "+ [ ] Ship it? — Check: run the demo",
        "1. [ ] Ship it? — Check: run the demo",
        "• [ ] Ship it? — Check: run the demo",
        "-\u00a0[ ]\u3000Ship it? — Check: run the demo",
        "    -\t[ ] Ship it? — Check: run the demo",
        "- [ ] Ship\n  it? —\n  Check: run the\ndemo",
        "- [ ] Ship it?\n  — Check: run the demo",
    ],
)
def test_bullet_style_and_wrapping_do_not_change_an_item(item):
    assert reading(question(item)) == reading(question("- [ ] Ship it? — Check: run the demo"))


def test_wrapping_chinese_does_not_change_an_item():
    assert reading(question("- 预约一周\n  后失效吗")) == reading(question("- 预约一周后失效吗"))


def test_a_changed_sub_bullet_changes_the_identity():
    assert question("- Ship?\n  - to staging").text != question("- Ship?\n  - to production").text


@pytest.mark.parametrize(
    "heading", ["### ❓ Ask", "## Questions ❓", "## ❓\ufe0f", "##\u3000❓ 待定", "❓ Ask\n---", "# ❓"]
)
def test_a_section_is_known_by_its_emoji(heading):
    assert titles(f"{heading}\n- Ship?\n") == ["Ship?"]


def test_a_section_takes_in_its_sub_headings_and_ends_at_its_own_rank():
    text = "# ❓ quiz\n## Notes\n- no\n## ❓\n- a\n### UI\n- b\n### 🟡\n- no\n### API\n- c\n## Log\n- no\n## ❓\n- d"
    assert titles(text) == ["a", "b", "c", "d"]


@pytest.mark.parametrize("wrapper", ["```\n{}\n```", "~~~sh\n{}\n~~~", "<!--\n{}\n-->", "  <!--\n{}\n-->"])
def test_fences_and_html_comments_hold_no_structure(wrapper):
    hidden = wrapper.format("# comment\n## ⛔\n- [ ] hidden\n> quote")
    read = status.parse(f"## ❓\n- a\n{hidden}\n- b\n", OWNERS)
    assert ([item.title for item in read.questions], read.blockers, read.summary) == (["a", "b"], (), "")


def test_other_html_and_deep_nesting_hide_nothing():
    assert titles("## ❓\n<details>\n- a\n" + "- " * 500 + "deep\n- b\n")[::2] == ["a", "b"]


@pytest.mark.parametrize("word", ["none", "None.", "无", "暂无", "（无）", "_none_", "[ ] 无", "-", ""])
def test_a_word_for_nothing_is_no_item(word):
    assert questions(f"- {word}") == ()


@pytest.mark.parametrize(
    "words", ["Nothing", "None yet.", "*(none at the moment)*", "No open questions", "目前没有阻塞"]
)
def test_a_phrase_for_nothing_is_no_item_unless_it_goes_on(words):
    assert questions(f"- {words}") == ()
    assert len(questions(f"- {words} builds on Windows")) == 1


def test_a_link_is_not_a_checkbox():
    assert not question("- [x](https://x.com) login?").boxed


def test_the_summary_is_the_whole_first_quote():
    assert status.parse("> **Cache** is\n> live\n\n> second", OWNERS).summary == "Cache is live"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("16:34", "18:00"),
        ("not run yet", "| unit | ✅ |"),
        ("- [ ] **Is", "- [x] **Is"),
        ("- Show streets on the map", "- [x] Show streets\n  on the map → Mei: yes\n  - → Henry: agreed"),
        ("sender address", "sender address → Mei: done"),
    ],
)
def test_dates_results_and_answers_are_not_a_status_update(old, new):
    assert old in STATUS
    assert status.fingerprint(STATUS.replace(old, new), OWNERS) == status.fingerprint(STATUS, OWNERS)


@pytest.mark.parametrize(
    ("old", "new"), [("reserved", "sold"), ("active", "done"), ("- Add", "- [x] Add"), ("map", "map → Bob: no")]
)
def test_any_other_words_are_a_status_update(old, new):
    assert status.fingerprint(STATUS.replace(old, new), OWNERS) != status.fingerprint(STATUS, OWNERS)


@seeded
@given(markdown)
def test_any_text_parses_into_items_that_have_words_and_can_be_stored(text):
    for item in status.parse("## ❓\n- " + text, OWNERS).questions:
        assert json.loads(json.dumps(asdict(item)))["text"].strip()
        assert item.title.strip()


def test_a_heading_may_lack_the_space_after_its_hashes():
    read = status.parse("# 项目\n##❓ 等你\n###删表吗？\n##⛔\n- 缺证书\n##其他\n- 不是阻塞\n", OWNERS)
    assert [[item.title for item in items] for items in (read.questions, read.blockers)] == [["删表吗？"], ["缺证书"]]
