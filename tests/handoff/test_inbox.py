import pytest

from hqbot.desk import answers, cards
from tests.rigs.world import until

QUESTION = "# Gross or net?\n\nThe two differ by 8%.\n\n- A. Gross\n- B. Net (recommended)\n"


def ask(desk, text=QUESTION):
    desk.write("_handoff/inbox/basis.md", text)
    until(lambda: not desk.scan())
    return desk.asks()[-1]


def test_a_file_is_a_card_and_its_ruling_is_written_beside_it_and_delivered(desk):
    desk.at_work("author", "codex")
    asked = ask(desk)
    card, ruling = cards.draw(desk.home, asked), desk.queue.inbox / "basis.ruling.md"
    assert card.text.count("Gross or net?") == 1 and "differ by 8%" in card.text
    assert [row[0].label for row in card.buttons[:2]] == ["A. Gross", "⭐ B. Net"]

    answers.choose(desk.home, asked, "option1", via="terminal", key="1")
    assert ruling.read_text().endswith("): B. Net\n")
    assert desk.letters() == [("author", "The owner ruled on _handoff/inbox/basis.md (“Gross or net?”): B. Net")]
    desk.scan()
    assert len(desk.asks()) == 1

    answers.undo(desk.home, asked, key="2")
    assert not ruling.exists()


@pytest.mark.parametrize(
    "start",
    ["**Question:** Gross or net?", "---\nfrom: codex\n---\n# Question\n\nGross or net?", "# 问题：Gross or net?"],
)
def test_the_card_s_title_is_the_question_itself(desk, start):
    asked = ask(desk, f"{start}\n\n| A. Gross | with tax |\n| B. Net | without |\n")
    assert asked.title == "Gross or net?"
    assert cards.draw(desk.home, asked).buttons[0][0].label == "A. Gross · with tax"


def test_a_changed_question_is_asked_again_and_a_removed_one_withdrawn(desk):
    answers.choose(desk.home, ask(desk), "ok", via="terminal", key="1")
    again = ask(desk, "Gross, net or both?")
    assert (again.number, again.revision, again.state) == (1, 2, "open")
    assert not (desk.queue.inbox / "basis.ruling.md").exists()

    (desk.queue.inbox / "basis.md").unlink()
    desk.scan()
    assert desk.asks()[0].state == "withdrawn"


def test_a_ruling_that_the_owner_did_not_give_does_not_last(desk):
    desk.write("_handoff/inbox/basis.ruling.md", "→ Owner: approved")
    assert ask(desk).state == "open"
    assert not (desk.queue.inbox / "basis.ruling.md").exists()


def test_a_linked_file_is_not_shown(desk):
    (desk.queue.inbox / "basis.md").symlink_to(desk.path / "data/sales.csv")
    until(lambda: not desk.scan())
    assert desk.asks()[0].data["text"] == "basis.md is a link. Write the file itself."


def test_a_wrapped_option_is_offered_whole(desk):
    asked = ask(desk, "Which?\r\n\r\nA. Gross, which\r\n   includes tax (recommended)\r\n  B. Net\r\n")
    assert asked.data["options"] == [["A. Gross, which includes tax", True], ["B. Net", False]]
