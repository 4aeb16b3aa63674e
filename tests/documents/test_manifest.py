import pytest

from hqbot.documents import manifest

HASH = "ab12" * 16
FORMS = {
    "headings": f"""# Manifest for the sales figures
## Files read
- `data/sales.csv` sha256: {HASH}
## Figures
- Revenue 1,250: `data/sales.csv:2-4`, *measured*
## Inferences and assumptions
None
## Not done
- Costs
""",
    "tables": f"""## 1. Files I read (with SHA-256)

| File | SHA-256 |
|---|---|
| data/sales.csv | `{HASH}` |

## 2. Figures & sources

Figure | Value | Source | Measured / estimated
--- | --- | --- | ---
Revenue | 1250.00 | data/sales.csv lines 2–4 | **Measured**

## 3. Assumptions / inferences
N/A
## 4. What was not done
Costs
""",
    "labels": f"""Here is the manifest:

```markdown
**Files read:**
- data/sales.csv
  - SHA256: {HASH}

**Figures:**
- Measured:
  - Revenue 1,250 (data/sales.csv#L2-L4)

**Assumptions:** none
**Not done:** costs
```
""",
    "one list": f"""- Files read: data/sales.csv ({HASH})
- Figures:
    * Revenue $1,250 (measured)
      from data/sales.csv:4
- Inferences: none
- Not done: costs
""",
    "captions": f"""【Files read】
data/sales.csv
SHA-256: {HASH}

【Figures】
All are for Q3 2026.

**Measured:**
- Revenue 1,250, from lines 2-4 of data/sales.csv

【Assumptions】none
【Not done】costs
""",
    "subheadings": f"""## Files read
### data/sales.csv
- sha256: {HASH}
## Figures
- 1,250 (data/sales.csv:2,3-4), measured
## Assumptions
None
## Not done
Costs
""",
    "chinese": f"""# 清单
## 一、读过的文件
• data/sales.csv（SHA-256：{HASH}）
## 二、数字及来源
### 实测
1. 营收１２５０元，见 data/sales.csv第2至4行
## 三、推断与假设
无
## 四、未做的事
成本
""",
}


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", " \r\n")], ids=["clean", "windows"])
@pytest.mark.parametrize("form", FORMS)
def test_every_layout_reads_the_same(form, save):
    parsed = manifest.parse(save(FORMS[form]))
    assert (parsed.missing, parsed.unmarked) == ([], [])
    cited = [("data/sales.csv" in one.spellings, one.last_line, one.sha256) for _, one in parsed.cited]
    assert cited == [(True, 0, HASH), (True, 4, "")]
    assert manifest.unlisted("Revenue was 1,250.", parsed) == []


def test_an_absent_or_empty_part_is_missing():
    assert manifest.parse("## Files read\n<!-- list them -->\n## Figures\nNone").missing == [
        "files",
        "inferences",
        "not_done",
    ]


@pytest.mark.parametrize(
    "figure",
    [
        "- 12 ms",
        "- two thirds",
        "- 12 ms (not measured)",
        "- 12 ms（未实测）",
        "- 12 ms, measured / estimated",
        "- 12 ms, from measured.csv",
        "- Latency:\n  - 9 ms, measured\n  - 12 ms",
        "| Value | Measured? |\n|-|-|\n| 12 ms | |",
        "9 ms, measured\n12 ms",
    ],
)
def test_a_figure_without_its_own_mark_is_found(figure):
    assert len(manifest.parse(f"## Figures\n{figure}").unmarked) == 1


def test_words_that_only_look_like_files_are_not_citations():
    figures = (
        "- 3.5 req/s on Node.js v1.2.3, e.g. `df.amount.sum()` at example.com:8080 (https://a.org/b.csv), measured"
    )
    assert manifest.parse(f"## Figures\n{figures}").cited == []


def test_dates_versions_code_and_small_counts_are_no_leads():
    result = (
        "# Q3 2026\n\n1. On 2026-10-01 at 09:30, v1.2.3 took 2 steps (`n=500`, app.py:120).\n\n增长了8%，共340万元。"
    )
    leads = manifest.unlisted(result, manifest.parse(FORMS["headings"]))
    assert [lead.partition(":")[0] for lead in leads] == ["8% (L5", "340万 (L5"]


@pytest.mark.parametrize(
    "figures",
    [
        "All figures are measured:\n- 1,250\n- 400",
        "以下均为实测。\n- 1,250",
        "### Revenue\n- Value: 1,250\n- Source: a.csv:2-4\n- Status: measured",
        "**营收 1,250**\n- 来源：a.csv:2-4\n- 类型：实测",
        "- None (a qualitative review)",
        "- No figures are given.",
    ],
)
def test_a_mark_may_stand_above_or_below_its_figure(figures):
    assert manifest.parse(f"## Figures\n{figures}").unmarked == []


def test_a_table_s_columns_tell_its_file_and_lines():
    [(_, cited)] = manifest.parse("## Files read\n| # | File | Lines |\n|-|-|-|\n| 1 | main.rs | 2-40 |").cited
    assert (cited.spellings[0], cited.last_line) == ("main.rs", 40)


def test_a_port_a_version_or_a_figure_after_a_colon_is_no_line():
    cited = manifest.cited_lines("db.prod:5432 runs Node.js:18. `sales.csv`：1250 条，见 main.go:7 和 a.csv 第 2、9 行")
    assert [(one.spellings[0], one.last_line) for _, one in cited] == [("main.go", 7), ("a.csv", 9)]
