import os

import pytest

from hqbot.handoff import checks
from tests.handoff import samples


def faults(desk, **manifest):
    desk.deliver(scan=False, **manifest)
    return "\n".join(checks.inspect(desk.queue, "q3").faults)


@pytest.mark.parametrize(
    "file",
    [
        "data/sales.csv",
        "./data/sales.csv, lines 1-4",
        f"{samples.SALES_HASH.upper()}  data/sales.csv",
        f"[sales](../../data/sales.csv) (SHA-256 `{samples.SALES_HASH[:12]}…`)",
        "Read data/my notes.txt in full",
        "读取了data/sales.csv第4行",
        "`data/*.csv`",
        "data/",
        "https://example.com/rates.csv",
    ],
)
def test_a_file_in_the_project_is_found_however_it_is_cited(desk, file):
    desk.write("data/my notes.txt", "x")
    assert faults(desk, file=file) == ""


@pytest.mark.parametrize(
    ("file", "fault"),
    [
        ("data/costs.csv", "q3.manifest.md:5: data/costs.csv is not a file inside the project"),
        ("data/sales.csv:5", "has no line 5; it ends at line 4"),
        ("data/sales.csv 第 2-9 行", "has no line 9"),
        (f"data/sales.csv sha256: {'0' * 64}", "SHA-256 of data/sales.csv does not match"),
        (f"data/sales.csv {samples.SALES_HASH[1:]}", "does not match"),
        (f"data/sales.csv sha256: {samples.SALES_HASH[:3]}", "does not match"),
        ("../outside.txt", "not a file inside the project"),
        ("link.txt:1", "not a file inside the project"),
        ("pipe.txt:1", "cannot be read as a file"),
        (" ".join(["a.txt"] * 2001), "More than 2,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_false_citation_is_named(desk, file, fault):
    (desk.path.parent / "outside.txt").write_text("private\n")
    (desk.path / "link.txt").symlink_to(desk.path.parent / "outside.txt")
    os.mkfifo(desk.path / "pipe.txt")
    assert fault in faults(desk, file=file)


def test_an_unmarked_figure_is_named_with_its_line(desk):
    assert faults(desk, mark="roughly").startswith("q3.manifest.md:9: mark this figure as measured or estimated")


def test_the_result_s_own_line_citations_are_checked(desk):
    desk.deliver(scan=False)
    desk.write("_handoff/out/q3.md", "Unlike other.py,\nsales.csv:4 holds, and data/sales.csv:40 too.")
    assert checks.inspect(desk.queue, "q3").faults == ["q3.md:2: data/sales.csv has no line 40; it ends at line 4."]


def test_the_unfilled_template_is_no_manifest(desk):
    desk.deliver(scan=False)
    desk.write("_handoff/out/q3.manifest.md", desk.read("_handoff/templates/manifest.md"))
    assert len(checks.inspect(desk.queue, "q3").faults) == 4


def test_a_delivery_that_is_a_link_or_too_long_is_not_read(desk):
    assert "longer than 200,000 characters" in faults(desk, mark="x" * 200_000)
    desk.queue.result("q3").unlink()
    desk.queue.result("q3").symlink_to(desk.path / "data/sales.csv")
    assert checks.inspect(desk.queue, "q3").faults == ["q3.md is a link. Write the file itself."]


@pytest.mark.parametrize("form", ["`{}` sha256: ", "{}（哈希值：", "{} hash: "])
@pytest.mark.parametrize(
    "name",
    ["data/Q3 sales (final).csv", "数据/销售（三季度）.csv", "app/[id]/page.tsx", "data/year=2026/a.csv", "a/it's.md"],
)
def test_a_name_with_punctuation_is_found_and_its_hash_checked(desk, name, form):
    desk.write(name, samples.SALES)
    assert faults(desk, file=form.format(name) + samples.SALES_HASH[:16]) == ""
    assert "does not match" in faults(desk, file=form.format(name) + "12ab" * 4)
