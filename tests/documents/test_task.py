import pytest

from hqbot import assets
from hqbot.documents.task import Dependency, Intent, Subtask, is_none, parse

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
