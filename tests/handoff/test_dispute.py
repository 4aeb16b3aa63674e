import pytest

from hqbot.desk import answers, cards
from hqbot.handoff import by_files
from hqbot.handoff.acceptances import accepted_since
from tests.handoff import samples


def reject_thrice(desk):
    for total in ("1,000", "1,100", "1,200"):
        assert desk.asks() == []
        desk.deliver(total)
        desk.review(samples.review("reject"))
    return desk.asks()[0]


def rule(desk, ask, choice, text=""):
    answers.choose(desk.home, ask, choice, via="terminal", key=choice, text=text)


def test_after_three_rejections_the_owner_decides(desk):
    ask = reject_thrice(desk)
    card = cards.draw(desk.home, ask)
    assert card.sound and "q3 was rejected three times" in card.text and samples.DEFECT in card.text
    assert [file.name for file in card.attachments] == ["q3.md", "review.md"]
    assert len(desk.letters()) == 2

    rule(desk, ask, "ok")
    assert "owner's ruling" in accepted_since(desk.folder, 0).summary
    assert "owner accepted" in desk.letters()[-1][1]
    assert "owner accepted" in desk.read("_handoff/out/q3.reply.md")


def test_the_owner_s_instruction_starts_the_rounds_afresh(desk):
    rule(desk, reject_thrice(desk), "comment", "Leave July out.")
    assert "Leave July out." in desk.read("_handoff/out/q3.reply.md")
    desk.deliver("850")
    assert (desk.delivery.state, desk.delivery.round) == ("open", 1)


def test_changing_a_disputed_delivery_outdates_the_card_and_buys_no_fourth_review(desk):
    ask = reject_thrice(desk)
    desk.write("_handoff/out/q3.md", samples.result("9,999"))
    with pytest.raises(answers.Outdated):
        rule(desk, ask, "ok")
    desk.deliver("9,999")
    assert [one.state for one in desk.asks()] == ["withdrawn", "open"]
    assert "Nobody has reviewed this version" in cards.draw(desk.home, desk.asks()[1]).text
    assert by_files.wait(desk.queue, 0) == ""


def test_a_review_that_goes_against_an_acceptance_reaches_the_owner_whose_ruling_is_final(desk):
    desk.deliver()
    for verdict in ("accept", "accept", "reject"):
        assert desk.asks() == []
        desk.review(samples.review(verdict))
    [ask] = desk.asks()
    assert samples.DEFECT in cards.draw(desk.home, ask).text
    assert accepted_since(desk.folder, 0) is None and "no longer stands" in desk.messages()[0].text

    rule(desk, ask, "ok")
    desk.review(samples.review("reject"))
    assert desk.states() == {"q3": "accepted"}


def test_a_reviewer_can_call_the_owner_at_once(desk):
    desk.deliver()
    desk.review(samples.review("Needs the owner. Gross or net is a matter of policy."))
    [ask] = desk.asks()
    assert "Gross or net" in cards.draw(desk.home, ask).text
    rule(desk, ask, "drop")
    assert desk.states() == {"q3": "dropped"}
