import pytest
from hypothesis import given

from hqbot.documents.status import fingerprint, set_verify_block, table_cell, verify_block
from tests.documents.samples import AS_SAVED, END, OWNERS, START, STATUS, markdown, seeded

BLOCK = f"{START}\nnew\n{END}"


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_only_the_text_between_the_markers_is_replaced(saved):
    text = set_verify_block(saved(STATUS), "a\nb")
    assert (verify_block(text), set_verify_block(text, "not run yet").split()) == ("a\nb", saved(STATUS).split())
    assert text.endswith(saved(STATUS)[saved(STATUS).index(END) :])


def test_the_block_takes_the_line_ends_of_the_file():
    assert set_verify_block("# a\r\n", "new") == f"# a\n\n## ✅ Checks\n\n{BLOCK}\n".replace("\n", "\r\n")


def test_a_missing_block_goes_under_the_checks_heading():
    assert set_verify_block("## ✅ Done\nmine\n## ▶\n", "new") == f"## ✅ Done\n\n{BLOCK}\nmine\n## ▶\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{START}\nmine\n",
        f"mine\n{END}\n",
        f"{END}\nmine\n{START}\n",
        f"{START}\nmine\n{START}\nold\n{END}\n",
        f"{START}\n## ❓\n- mine\n## ✅\n{END}\n",
        f"```\n{START}\nmine\n{END}\n```\n",
        f"Keep `{START}` mine `{END}`\n",
        "```\nmine",
        "<!-- mine",
    ],
)
def test_without_a_proper_pair_of_markers_no_text_is_deleted(text):
    assert verify_block(text) in (None, "old")
    once = set_verify_block(text, "new")
    assert "mine" in once
    assert verify_block(once) == "new"
    assert set_verify_block(set_verify_block(once, "other"), "new") == once


def test_a_table_cell_is_one_line_without_structure():
    assert table_cell("a|b\\|\n<!-- c -->") == r"a\|b\\\| &lt;!-- c --&gt;"


@seeded
@given(markdown)
def test_in_any_text_the_block_reads_back_settles_and_is_no_status_update(text):
    once = set_verify_block(text, "| a |\n|---|")
    assert verify_block(once) == "| a |\n|---|"
    assert set_verify_block(once, "| a |\n|---|") == once
    assert fingerprint(once, OWNERS) == fingerprint(text, OWNERS)
