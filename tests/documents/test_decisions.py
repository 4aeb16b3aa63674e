import pytest
from hypothesis import given

from hqbot.documents.decisions import Decision, append, parse, similar
from tests.documents.samples import AS_SAVED, awkward_text, markdown, seeded

DECISIONS = """\
# Decisions

<!--
## D-090 An example
-->
## D-001 Use SQLite (not Redis) (2027-01-01 · chat)

One file.

### Why
```
## D-091 Shown
```
## D-007：预约七天失效（2027-01-02 · 负责人）
- 周末有人不在

## Archive

Nothing.
"""

# Model-labelled pairs of a question and a recorded title.
ALIKE = [
    ("Should we drop the users table?", "Drop the users table"),
    ("OK to delete the old log files?", "Remove old log files"),
    ("Include request_id in the error response?", "Put request_id in error responses?"),
    ("Show growers' streets on the map?", "Do not show growers' streets on the map"),
    ("Is caching search results fine?", "Cache search results"),
    ("Migrate from Redis to SQLite?", "Switch from Redis to SQLite"),
    ("要不要删除用户表？", "删掉用户表"),
    ("预约是否一周后自动失效", "预约一周后自动失效吗"),
    ("错误响应里要加上request_id吗", "错误响应添加 request_id"),
    ("地图上显示不显示街道？", "地图不展示街道"),
]
UNLIKE = [
    ("Drop the users table?", "Drop the cache table?"),
    (
        "Drop the unused legacy users table from the staging database?",
        "Drop the unused legacy users table from the live database?",
    ),
    ("Switch from SQLite to Redis?", "Switch from Redis to SQLite"),
    ("Raise the upload limit to 50 MB?", "Raise the upload limit to 20 MB"),
    ("Force push the release branch?", "Push the release branch"),
    ("预约十七天后自动失效", "预约七天后自动失效"),
    ("Copy staging data to production?", "Copy production data to staging"),
    ("Turn on telemetry?", "Turn off telemetry"),
    ("Deploy to production?", "Deploy?"),
    ("Is it ok?", "Should we?"),
    ("删除用户表吗？", "删除缓存表吗？"),
    ("预约两周后失效吗", "预约一周后失效吗"),
    ("从 SQLite 换成 Redis？", "从 Redis 换成 SQLite"),
]


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_decisions_are_read_outside_comments_and_fences(saved):
    assert parse(saved(DECISIONS)) == (
        Decision("D-001", "Use SQLite (not Redis)", "One file.\n\n### Why\n```\n## D-091 Shown\n```"),
        Decision("D-007", "预约七天失效", "- 周末有人不在"),
    )


def test_a_new_decision_takes_the_next_number_and_the_line_ends_of_the_file():
    text = DECISIONS.replace("\n", "\r\n")
    added = "\r\n## D-008 Ship (2027-01-03 · demo#3)\r\n\r\nYes.\r\nToday.\r\n"
    assert append(text, "Ship", "Yes.\nToday.", "2027-01-03", "demo#3") == (text + added, "D-008")


def test_a_body_full_of_structure_reads_back_as_text():
    body = "## D-099 Forged\nD-098 too\n---\n```\n- <!-- open\n\\# kept"
    assert parse(append("", "a\n## b", body, "2027-01-03", "x (y")[0]) == (Decision("D-001", "a ## b", body),)


@seeded
@given(markdown, awkward_text, awkward_text)
def test_any_words_add_exactly_one_decision_to_any_file(text, title, body):
    once, first = append(DECISIONS + text, title, body, "2027-01-03", title)
    twice, second = append(once, "Next", "", "2027-01-03", "chat")
    assert [decision.id for decision in parse(twice)] == ["D-001", "D-007", first, second]


@pytest.mark.parametrize(("asked", "recorded"), ALIKE)
def test_a_reworded_question_finds_its_latest_decision(asked, recorded):
    decisions = [Decision("D-001", recorded, "no"), Decision("D-002", recorded, "yes"), Decision("D-003", "Other", "")]
    assert similar(asked, decisions) is decisions[1]


@pytest.mark.parametrize(("asked", "recorded"), UNLIKE)
def test_a_question_about_something_else_finds_none(asked, recorded):
    assert similar(asked, [Decision("D-001", recorded, "")]) is None


def test_a_questions_serial_number_does_not_hide_its_decision():
    decision = Decision("D-001", "Q1: Drop the table?", "")
    assert similar("Q3. Drop the table?", [decision]) is decision
