import pytest

from hqbot import assets
from hqbot.documents.task import Dependency, Intent, Subtask, parse
from hqbot.documents.task_words import is_none

CLEAN = """# Add a cache

## Goal
Reads are cached.

## Scope
- `src/**`
- `README.md`

## Done when
- P95 is under 300 ms

## Plan
1. Write it
2. Measure it

## Risks
- Stale reads

## Verification
Run the benchmark.

## Subtasks
- [x] Write it — Check: `pytest -q`
- [ ] Measure it — Check: `make bench` — After: 1
"""
LABELLED = """# Task: Add a cache
**Goal:** Reads are cached.
**Scope:** src/**, README.md
**Done when:** P95 is under 300 ms

Plan:
1. Write it
2. Measure it

- Risks: Stale reads
- Verification: Run the benchmark.

Subtasks:
* [X] 1. Write it (check: `pytest -q`)
* [ ] 2. Measure it
  - check: make bench
  - depends on: #1
"""
NESTED = """# Add a cache
## 1. 🎯 Objective
Reads are
cached.
## 2. Scope (globs)
```
./src/**
README.md
```
### Out of scope
- `legacy/**`
## 3. Acceptance criteria:
- [x] P95 is under 300 ms <!-- measured -->
## 4. Plan
### Steps
- Write it
- Measure it
### Risks
Stale reads
### Verification
Run the benchmark.
## TODO
A note that is no subtask.
- ✅ Write it | **Check:** `pytest -q`
- [] Measure it; Verify: `make bench`; After: 1
"""


def test_every_part_is_read():
    draft = parse(CLEAN)

    assert draft.title == "Add a cache"
    assert draft.intent == Intent("Reads are cached.", ["src/**", "README.md"], ["P95 is under 300 ms"])
    assert (draft.steps, draft.risks) == (["Write it", "Measure it"], ["Stale reads"])
    assert draft.verification == "Run the benchmark."
    assert draft.subtasks == [
        Subtask("Write it", "pytest -q", True, []),
        Subtask("Measure it", "make bench", False, [1]),
    ]


@pytest.mark.parametrize("text", [LABELLED, NESTED, "\ufeff" + CLEAN.replace("\n", "\r\n"), CLEAN.replace("- ", "• ")])
def test_other_ways_of_writing_give_the_clean_file_s_result(text):
    assert parse(text) == parse(CLEAN)


def test_chinese_headings_and_punctuation_are_read():
    draft = parse(
        "# 任务：加缓存\n## 一、目标\n读取走缓存。\n## 范围\nsrc/**、README.md\n## 完成标准\n- P95 低于 300 毫秒\n"
        "## 计划\n1. 写代码\n\n风险：无\n验证：跑基准\n## 子任务\n- [x] 写代码，检查：`pytest -q`\n"
        "## 依赖\n- redis — 理由：要共享 — 对比：memcached — 检查：`pip check`\n"
        "## 自查\n- **改动：**src/\n- 测试：`pytest -q`\n- 未验证：无\n"
    )

    assert (draft.title, draft.intent.scope, draft.risks) == ("加缓存", ["src/**", "README.md"], ["无"])
    assert draft.subtasks == [Subtask("写代码", "pytest -q", True, [])]
    assert draft.dependencies == [Dependency("redis", "要共享", "memcached", "pip check")]
    assert draft.review == {"changed": "src/", "tested": "`pytest -q`", "unverified": "无"}


@pytest.mark.parametrize("name", ["TASK.md", "TASK.zh.md"])
def test_the_unfilled_template_says_nothing(name):
    assert parse(assets.read(f"protocol/templates/{name}")) == parse("")


@pytest.mark.parametrize(
    ("scope", "globs"),
    [
        ("- `src/` (the cache), but not `src/old/`", ["src/"]),
        ("Only src/cache.py and tests/test_cache.py.", ["src/cache.py", "tests/test_cache.py"]),
        ("- Makefile\n- .github/**\n- Out of scope: `docs/`", ["Makefile", ".github/**"]),
        ("- `**`", ["**"]),
        ("- .", ["**"]),
        ("- `**/*.py` and `**/*.md`", ["**/*.py", "**/*.md"]),
        ("the caching layer", []),
        ("TBD", []),
    ],
)
def test_the_scope_is_the_globs_and_none_of_the_prose(scope, globs):
    assert parse(f"## Scope\n{scope}\n").intent.scope == globs


def test_a_label_inside_a_command_or_a_step_opens_nothing():
    draft = parse("## Plan\n- Docs: update them\n- Ship\n## Subtasks\n- [ ] Log — Check: `grep 'after: 2' log`\n")

    assert (draft.steps, draft.docs) == (["Docs: update them", "Ship"], "")
    assert draft.subtasks == [Subtask("Log", "grep 'after: 2' log", False, [])]


def test_review_answers_may_stand_under_headings_or_questions():
    draft = parse("## Self-review\n### Changed\n- a.py\n- b.py\n\nHow tested? `make test`\n\nNot verified: macOS\n")

    assert draft.review == {"changed": "a.py b.py", "tested": "`make test`", "unverified": "macOS"}


def test_none_is_told_from_a_sentence_that_begins_like_it():
    assert all(map(is_none, ["None", "none.", "N/A", "No new dependencies", "无", "没有。"]))
    assert not any(map(is_none, ["Nothing ran on macOS", "No test covers it", "无法在 macOS 上验证", "node-fetch"]))


TABLES = """# Add a cache
**Goal**
Reads are cached.

**Scope**
| Path | Why |
|---|---|
| `src/**` | for `get()` |
| README.md | the manual |

**Done when**
- P95 is under 300 ms ✅

**Plan**
1、Write it
2、Measure it

【Risks】Stale reads
## 验证 / Verification
Run the benchmark.
## Subtasks
| # | Subtask | Check | After | Done |
|---|---|---|---|---|
| 1 | Write it | `pytest -q` prints `3 passed` | | [x] |
| 2 | Measure it | `make bench` | 1 | [~] |
## Dependencies
Standard library only.
## Rollback
_(to be filled in when the work is finished)_
## Retrospective
（完成后填写）
"""


def test_tables_bold_names_and_placeholders_give_the_clean_file_s_result():
    assert parse(TABLES.replace("\n", "\r\n")) == parse(CLEAN)


@pytest.mark.parametrize(
    "scope",
    [
        "**In scope:**\n- `a/`\n- `b/`\n\n**Out of scope:**\n- `c/`\n- `d/`",
        "不改动：\n- `c/`\n\n要改：\n- `a/`\n- `b/`",
        "- `a/`\n- 不涉及 `c/`\n- No changes to `d/`\n- `b/`",
        "### Source\n- `a/`\n### Non-goals\n- `c/`\n### Tests\n- `b/`",
        "- `a/` (do not rename it), `b/`",
        "- Does not exist yet: `a/`\n- [b](b/)",
        "- `a/, b/`",
        "- `a/`\n- `b/`\n## Self-review\n### Files\n`c/`",
    ],
)
def test_the_scope_has_all_that_is_in_it_and_nothing_that_is_out(scope):
    assert parse(f"## Scope\n{scope}\n").intent.scope == ["a/", "b/"]


def test_a_glob_without_backticks_may_hold_spaces_or_braces():
    assert parse("Scope: docs/User Guide.md, *.{ts,tsx}").intent.scope == ["docs/User Guide.md", "*.{ts,tsx}"]


@pytest.mark.parametrize(
    "subtask",
    [
        "- [x] Test: doubling — *Check:* `cd a` and `make -s test` print `OK`",
        "1、[x] Test: doubling→检查：`cd a && make -s test`",
        "- [x] Test: doubling\n  Check:\n  ```sh\n  # both\n  $ cd a # first\n  make -s \\\n    test\n  ```",
    ],
)
def test_a_check_is_its_commands_and_not_their_output_or_comments(subtask):
    assert parse(f"## Subtasks\n{subtask}\n").subtasks == [Subtask("Test: doubling", "cd a && make -s test", True, [])]


@pytest.mark.parametrize("note", ["Not needed.", "(none)", "None required.", "无需新增", "小任务，不涉及。"])
def test_a_note_that_there_are_none_is_no_subtask_and_no_dependency(note):
    assert parse(f"## Subtasks\n{note}\n## Dependencies\n{note}\n") == parse("")


@pytest.mark.parametrize(
    "dependency",
    [
        "| Name | Reason | Compared with | Check |\n|-|-|-|-|\n| httpx | async | requests | `a \\| b` |",
        "### httpx\n- Reason: async\n- Alternatives considered: requests\n- Check: `a | b`",
        "One is new:\n\n- httpx：理由：async；对比：requests；检查：`a | b`",
    ],
)
def test_a_dependency_may_be_a_row_or_have_its_own_heading(dependency):
    assert parse(f"## Dependencies\n{dependency}\n").dependencies == [Dependency("httpx", "async", "requests", "a | b")]


@pytest.mark.parametrize(
    "review",
    [
        "| Question | Answer |\n|-|-|\n| Changed | a.py, tests: one |\n| Tested | by hand |\n| Unverified | None |",
        "**What changed**\na.py, tests: one\n\n**How it was tested**\nby hand\n\n**Not tested**\nNone",
        "- Files changed:\n  - a.py,\n  - tests: one\n- **Tested** — by hand\n- 未验证项：None",
    ],
)
def test_a_word_within_a_review_answer_does_not_cut_it_short(review):
    answers = parse(f"## Self-review\n{review}\n").review

    assert answers == {"changed": "a.py, tests: one", "tested": "by hand", "unverified": "None"}


def test_a_step_may_be_a_heading():
    assert parse("## Plan\n### Step 1\nWrite it\n### Step 2\nTest it").steps == ["Step 1: Write it", "Step 2: Test it"]
