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
