"""From the bytes of STATUS.md to the card, and from the answer back to the bytes."""

import shutil

import pytest

from hqbot import limits
from hqbot.asks import status_file
from hqbot.desk import board
from tests.rigs.world import question, status_text

DROP = question("Drop the table?")
PARTS = ["Check: look at it", "Expect: it is fine", "Suggest: yes"]


def saved(office, text):
    project = office.project()
    project.write("STATUS.md", text)
    office.wait(10)
    return project


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.partition("\n\n## ⛔")[0],
        lambda text: text.replace("\n", " \n"),
    ],
    ids=["CRLF", "BOM", "no final newline", "trailing spaces"],
)
def test_saving_differently_keeps_the_question_and_an_answer_changes_only_its_bytes(office, save):
    project = office.project(DROP)
    shown = office.ask()
    project.write("STATUS.md", save(status_text(DROP)))
    office.wait(10)
    office.answer(shown)
    office.answer(shown, "go")
    assert project.read() == save(status_text(DROP.replace("[ ]", "[x]") + " → Mei: go"))


@pytest.mark.parametrize("heading", ["### ❓ Waiting", "## ❓\ufe0f Waiting", "## Waiting ❓"])
@pytest.mark.parametrize(
    ("paragraph", "rest"),
    [
        (DROP.replace("-", "*", 1), ""),
        (DROP.replace("-", "+", 1), "\n\n  A second paragraph."),
        (DROP.replace("-", "1.", 1), ""),
        (DROP.replace(" — Expect", "\n  — Expect"), ""),
        ("- [ ] Drop the table?", "".join(f"\n  - {part}" for part in PARTS)),
    ],
)
def test_any_list_style_is_one_whole_question_commented_after_its_first_paragraph(office, heading, paragraph, rest):
    project = saved(office, f"{heading}\n\n{paragraph}{rest}\n")
    assert office.open() == ["demo#1 Drop the table?"]
    assert "\n".join(PARTS) in office.card()
    office.answer("demo#1", "go")
    assert project.read() == f"{heading}\n\n{paragraph} → Mei: go{rest}\n"


@pytest.mark.parametrize("wrapper", ["```sh\n{}\n```", "~~~\n{}\n~~~", "<!--\n{}\n-->"])
def test_fences_and_html_comments_neither_ask_nor_end_the_section(office, wrapper):
    hidden = wrapper.format(f"# a comment\n## ⛔ Blocked\n{question('Hidden?')}")
    saved(office, f"## ❓ Waiting\n\n{hidden}\n\n{DROP}\n")
    assert office.open() == ["demo#1 Drop the table?"]
    assert office.ask().kind == "question"


def test_bold_chinese_labels_are_read_and_no_asterisk_reaches_the_card(office):
    saved(office, "## ❓ 等你\n\n- [ ] **预约多久失效？**——**怎么验：**读草稿。**预期：**不突然；**建议：**七天\n")
    assert "Check: 读草稿\nExpect: 不突然\nSuggest: 七天" in office.card()
    assert "*" not in office.card()


def test_a_project_that_cannot_be_read_shows_why_and_the_others_work(office):
    names = ("gbk", "gone", "folder", "huge", "many", "fine")
    gbk, gone, folder, huge, many, fine = (office.project(DROP, name=name) for name in names)
    (gbk.path / "STATUS.md").write_bytes("# Project\n\n> 中文\n".encode("gbk"))
    shutil.rmtree(gone.path)
    (folder.path / "STATUS.md").unlink()
    (folder.path / "STATUS.md").mkdir()
    huge.write("STATUS.md", "x" * (limits.DOCUMENT_BYTES + 1))
    many.ask(*(f"- Number {number}?" for number in range(limits.QUESTIONS_PER_PROJECT + 1)))
    office.wait(60)

    causes = [" ".join(row.attention) for row in board.rows(office.home)]
    expected = ["line 3: not UTF-8", "gone", "not a regular file", "limit of 2 MiB", "the limit is 1000", ""]
    assert [text for text, cause in zip(expected, causes, strict=True) if text not in cause] == []
    office.answer("fine#1")
    assert "[x]" in fine.read()
    assert len(office.open()) == 5


def test_a_formatter_neither_asks_again_nor_doubles_a_comment(office):
    project = office.project(question("Drop *all* of __old__ at 2*3?"))
    office.answer("demo#1")
    office.answer("demo#1", "only *old* rows.  Keep _tmp")
    formatted = project.read().replace("*all* of __old__ at 2*3", r"_all_ of **old** at 2\*3")
    project.write("STATUS.md", formatted := formatted.replace("*old* rows.  Keep _", r"_old_ rows. Keep \_"))
    office.wait(10)
    assert (office.open(), project.read()) == ([], formatted)
    assert len(office.tell_agent(project)) == 2


def test_prettier_is_told_to_leave_the_results_alone(office):
    project = office.project()
    project.write("package.json", "{}")
    status_file.set_table(office.folder(project), "| a |\n|---|")
    office.scan()
    assert "<!-- prettier-ignore-start -->\n| a |\n|---|\n<!-- prettier-ignore-end -->" in project.read()


def test_no_asterisk_of_a_decision_reaches_the_card(office):
    project = office.project(question("Drop the table?"))
    project.write("DECISIONS.md", "## D-001 Drop the table\n\n**Decision:** yes\n")
    assert "\nDecision: yes" in office.card()
