import pytest

from hqbot.documents.status import Option
from tests.documents.samples import question


@pytest.mark.parametrize(
    "item",
    [
        "- **T** — **怎么验：**a — **预期**：b — **建议：**c",
        "- T——怎么验：a。预期：b；建议:c",
        "- T - CHECK: a -- expect： b – __Suggest:__ c",
        "- T\n  - **Check:** a\n  - *Expect:* b\n  - Suggest: c",
        "- T\n  Check: a\n  Expect: b\n  Suggest: c",
        "- T\n\n  Check:\n  - a\n\n  Expect: b; suggest: c",
        "- T — Check (怎么验): a — 预期（Expect）：b — Suggest / 建议: c",
        "- T — How to check: a — Expected: b — Suggestion: c",
        "- T — 怎么验证：a — 预期结果：b — 我的建议：c",
        "- **T** **Check:** a **Expect:** b **Suggest:** c",
        "- T 怎么验：a 预期：b 建议：c",
        "- T · Check: a · Expect: b · Suggest: c",
    ],
)
def test_labels_are_read_in_every_spelling(item):
    read = question(item)
    assert (read.title, read.check, read.expect, read.suggest, read.details) == ("T", "a", "b", "c", ())


@pytest.mark.parametrize(
    "title",
    ["Rename the health check: ok?", "Check: is it fine?", "Print `a — Check: b`?", "Lint src/**/a and b/**/c, 2**8?"],
)
def test_what_only_looks_like_a_label_or_bold_stays_in_the_title(title):
    read = question(f"- {title}")
    assert (read.title, read.check) == (title, "")


def test_a_label_keeps_what_follows_it_after_a_dash():
    assert question("- T — Suggest: yes — it is one line").suggest == "yes — it is one line"


def test_everything_else_is_a_detail():
    read = question(
        "- T — see [it](http://a) — Check: x\n  - ![shot](a.png)\n\n  ```py\n  if a:\n      b**c**\n  ```\n  end"
    )
    assert read.details == ("see [it](http://a)", "![shot](a.png)", "```py\nif a:\n    b**c**\n```", "end")


@pytest.mark.parametrize(
    "item",
    [
        "- Which? A. Redis B. SQLite (recommended) — Check: x",
        "- Which? — A. Redis — B. SQLite — recommended — Check: x",
        "- Which? — A) Redis or B) SQLite [Recommended] — Check: x",
        "- Which?\n  - A. Redis\n  - **B.** SQLite **(recommended)**\n  - Check: x",
        "- Which?\n  A. Redis\n  B. SQLite（最推荐）\n  怎么验：x",
        "- Which? A、Redis；B、SQLite，最推荐。怎么验：x",
    ],
)
def test_options_are_read_in_the_line_or_under_it(item):
    read = question(item)
    assert read.options == (Option("A", "Redis", False), Option("B", "SQLite", True))
    assert (read.title, read.check, read.details) == ("Which?", "x", ())


@pytest.mark.parametrize(
    "item",
    [
        "- Try Plan A. then Plan B. if it fails",
        "- Which? A. only one",
        "- Which? B. two C. three",
        "- Which? `A. x B. y`",
        "- Ship? — Suggest: A. It beats B. Really",
        "- 先试方案A. 再试方案B. 可以吗",
    ],
)
def test_stray_capitals_are_not_options(item):
    assert question(item).options == ()


def test_options_inside_a_suggestion_count_when_one_is_recommended():
    read = question("- 用哪个 — 建议：A. 红色（最推荐） B. 蓝色")
    assert read.options == (Option("A", "红色", True), Option("B", "蓝色", False))


def test_not_recommended_is_not_recommended():
    options = question("- Which? A. x (not recommended) B. y（不推荐）").options
    assert [option.recommended for option in options] == [False, False]


@pytest.mark.parametrize(
    "options",
    [
        "\n  - Option A: Redis\n  - Option B: SQLite (recommended)",
        "\n  - **A:** Redis\n  - **B:** SQLite ⭐",
        "\n  - 方案 A：Redis\n  - 方案B：SQLite（推荐）",
        " — A.Redis B.SQLite（最推荐）",
        "\n  A. Redis\n  B. SQLite (recommended)",
    ],
)
def test_options_are_read_as_models_vary_them(options):
    read = question(f"- Which? — Suggest: the second{options}")
    assert read.options == (Option("A", "Redis", False), Option("B", "SQLite", True))
    assert (read.suggest, read.details) == ("the second", ())
