import pytest

from hqbot import assets
from hqbot.documents import review

FORMS = {
    "headings": """# Review of q3
## Verdict
**Reject.** The total is off.
## Rechecked independently
- Summed the rows
## Defects
I found one.
1. The total is wrong.
   - Tried to disprove: looked for a fourth month.
## Not verified
- Currency
""",
    "subheadings": """# Verdict: ❌ REJECTED
## What I rechecked
Summed the rows.
## Defects found
### 1. The total is wrong
Where: line 3.

**Attempt to disprove it:** looked for a fourth month.
## Not verified (for the owner)
Currency
""",
    "labels": """Sure, here it is.

```md
**Verdict**: reject
**Rechecked:** summed the rows
**Defects:**
- The total is wrong.
- Disproof attempt: looked for a fourth month.

**Not verified:**
- Currency
```
Anything else?
""",
    "table": """Verdict: not accepted

## Independent checks
- Summed the rows
## Findings
| Defect | Attempt to disprove |
|---|---|
| The total is wrong | Looked for a fourth month |
## Unverified
* Currency
""",
    "chinese": """## 一、结论：不通过
## 二、独立复核
重新求和。
## 三、缺陷
- 总数有误。反证尝试：找过第四个月，没有。
## 四、未验证项
- Currency
""",
}


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", " \r\n")], ids=["clean", "windows"])
@pytest.mark.parametrize("form", FORMS)
def test_every_layout_reads_the_same(form, save):
    parsed = review.parse(save(FORMS[form]))
    assert (parsed.verdict, parsed.gaps, parsed.untested) == ("reject", [], [])
    assert (len(parsed.defects), parsed.not_verified) == (1, ["Currency"])


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("accept", "accept"),
        ("✅ `ACCEPTED` — the sums hold.", "accept"),
        ("accept\nThe sums hold, and nothing would make me reject it.", "accept"),
        ("Accept\n\nThe tests that matter (unit, pass) were rerun.", "accept"),
        ("通过。数字无误。", "accept"),
        ("- [ ] accept\n- [x] reject", "reject"),
        ("I cannot accept", "reject"),
        ("needs_owner", "owner"),
        ("需要负责人裁定", "owner"),
        ("accept / reject / needs the owner", None),
        ("- [ ] accept", None),
        ("~~accept~~", None),
        ("accept?", None),
        ("Accept, provided that the total is mended", None),
        ("accept once the total is mended", None),
        ("有条件通过", None),
        ("通过，前提是改正总数", None),
        ("accept\n\n## Verdict\nreject", None),
        ("Looks fine", None),
        ("I accept this delivery.", "accept"),
        ("Verdict: accept", "accept"),
        ("### Accept\nAfter rechecking, the total that I rejected holds.", "accept"),
        ("Accept, but I could not verify the export.", "accept"),
        ("审查通过。没有理由驳回。", "accept"),
        ("not accept", "reject"),
        ("accept\nWhen I recomputed the totals they matched.", "accept"),
        ("Accepted as is. Not a single figure differs.", "accept"),
        ("通过\n上一轮因总数有误被驳回，现已修正，无需修改。", "accept"),
        ("reject\nFigure 1: pass. Figure 2: fail.", "reject"),
        ("需要负责人确认", "owner"),
        ("Accept, with required changes: the total.", None),
        ("Accept, except for the total.", None),
        ("Accept (provisional)", None),
        ("accept\nThe total must be corrected before this is published.", None),
        ("accept\nPlease fix the total and resubmit.", None),
        ("accept\nI recommend rejecting it.", None),
        ("通过（需修改）", None),
        ("通过，修改后可发布", None),
        ("accept? no", None),
        ("Accept: no", None),
        ("Accept ❌", None),
        ("通过：否", None),
        ("Accept, but the total must be mended first", None),
        ("Accept. The rest holds. Only if the total is mended.", None),
        ("Accept. On reflection I reject it.", None),
        ("Accept, but needs the owner", None),
        ("### Reject\naccept", None),
        ("accept\n\n## Not verified\n- Costs\n\nFinal verdict: reject", None),
        ("accept\n\n## Conclusion\nReject.", None),
        ("accept\n\n## Notes\nPrevious verdict: reject", "accept"),
    ],
)
def test_a_verdict_in_doubt_is_no_verdict(words, verdict):
    assert review.parse(f"## Verdict\n{words}\n").verdict == verdict


@pytest.mark.parametrize("template", ["review", "review.zh"])
def test_the_unfilled_template_is_no_review(template):
    parsed = review.parse(assets.read(f"protocol/templates/{template}.md").replace("<id>", "0123456789abcdef"))
    assert (parsed.gaps, parsed.delivery) == (["verdict", "rechecked", "not_verified"], "0123456789abcdef")


def test_an_acceptance_must_have_rechecked_something_and_a_rejection_name_a_defect():
    rest = "\nRechecked: nothing\nDefects: none found\nNot verified: None."
    accepted, rejected = review.parse(f"Verdict: accept{rest}"), review.parse(f"Verdict: reject{rest}")
    assert (accepted.gaps, accepted.not_verified, rejected.gaps) == (["rechecked"], [], ["defects"])


@pytest.mark.parametrize(
    "defects",
    [
        "- Wrong total. Tried to disprove: recounted.\n- Wrong date.",
        "- Wrong date. Tried to disprove:",
        "- Wrong date. Tried to disprove: N/A",
        "| Defect | Disproof |\n|-|-|\n| Wrong date | |",
        "| Defect | Disproof | Severity |\n|-|-|-|\n| Wrong date | N/A | high |",
        "- Wrong date. I did not try to disprove it.",
        "- Wrong date。反证尝试：未尝试",
        "### Wrong total\nTried to disprove: recounted.\n### Wrong date\nIt says June.",
    ],
)
def test_each_defect_needs_its_own_attempt_to_disprove_it(defects):
    [untested] = review.parse(f"## Defects\n{defects}").untested
    assert "Wrong date" in untested and "Wrong total" not in untested


@pytest.mark.parametrize("empty", ["", "- …", "TODO", "<!-- later -->", "| Item | Why |\n|-|-|"])
def test_a_not_verified_list_with_nothing_in_it_is_a_gap(empty):
    assert review.parse(f"Verdict: accept\nRechecked: the sum\n\n## Not verified\n{empty}").gaps == ["not_verified"]


@pytest.mark.parametrize(
    ("defects", "untested"),
    [
        ("I found no defects.", []),
        ("None found after rechecking", []),
        ("**1. Total**\n\nIt is 49.\n\n*Tried to disprove:* recounted.", []),
        ("**1. Total**\n\n**2. Date**\n\nTried to disprove: looked.", ["1. Total"]),
    ],
)
def test_a_defect_in_prose_runs_on_until_its_attempt_or_the_next_number(defects, untested):
    assert review.parse(f"## Defects\n{defects}").untested == untested


def test_an_item_that_begins_like_none_is_kept():
    assert review.parse("## Not verified\n- None of the costs\n- 无法访问数据库").not_verified == [
        "None of the costs",
        "无法访问数据库",
    ]


@pytest.mark.parametrize(
    ("rechecked", "gaps"),
    [
        ("I could not access the files.", ["rechecked"]),
        ("None (the sandbox denied it)", ["rechecked"]),
        ("未进行独立复核。", ["rechecked"]),
        ("未发现问题，重算的总数一致。", []),
        ("- I could not open the export\n- Summed the rows", []),
    ],
)
def test_a_reviewer_that_could_check_nothing_cannot_accept(rechecked, gaps):
    assert review.parse(f"## Verdict\naccept\n## Rechecked\n{rechecked}\n## Not verified\nNone").gaps == gaps


@pytest.mark.parametrize(
    "none",
    ["None (the last one is mended).", "None remaining.\n\nThe total is mended.", "无，已修正。", "未发现明显问题"],
)
def test_a_remark_beside_none_is_no_defect(none):
    assert review.parse(f"## Defects\n{none}").defects == []


@pytest.mark.parametrize(
    "defect",
    [
        "- No figures are given for June. Tried to disprove: no other file has them.",
        "- No issues with the sums, but June is missing. Tried to disprove: looked.",
        "No defects in the sums.\n\nJune is missing. Tried to disprove: looked.",
        "**Defect 1: June**\n- What: missing\n- Expected: a row\n- Tried to disprove: looked",
    ],
)
def test_a_defect_is_neither_lost_nor_split(defect):
    parsed = review.parse(f"## Defects\n{defect}")
    assert (["June" in one for one in parsed.defects], parsed.untested) == ([True], [])


def test_a_subheading_named_like_another_part_stays_where_it_is():
    parsed = review.parse("## Defects\nNone\n## Not verified\n### Issues\n- The tracker")
    assert (parsed.defects, parsed.not_verified) == ([], ["Issues The tracker"])


def test_the_delivery_line_outranks_a_hash_in_the_title():
    text = "# Review of the delivery (sha256 0123456789abcdef)\n**Delivery:** `fedcba9876543210`"
    assert review.parse(text).delivery == "fedcba9876543210"
