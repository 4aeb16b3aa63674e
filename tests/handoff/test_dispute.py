from dataclasses import replace

import pytest

from hqbot.asks import mail
from hqbot.desk import answers, cards
from hqbot.handoff import by_files
from hqbot.handoff.acceptances import accepted_since
from hqbot.projects import sessions
from tests.handoff import samples
from tests.rigs.world import until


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


def test_later_reviewers_are_told_the_owner_s_instruction_until_the_work_is_accepted(desk):
    rule(desk, reject_thrice(desk), "comment", "Leave July out.")
    for total, verdict in (("800", "reject"), ("850", "accept")):
        desk.deliver(total)
        assert "Leave July out." in by_files.wait(desk.queue, 0)
        desk.review(samples.review(verdict))
    desk.deliver("900")
    assert "Leave July out." not in by_files.wait(desk.queue, 0)


def test_the_reviewer_s_next_turn_does_not_take_the_author_s_rulings(desk):
    desk.at_work("author", "codex")
    reject_thrice(desk)
    desk.write("_handoff/inbox/basis.md", "Gross or net?")
    until(lambda: not desk.scan())
    [author] = sessions.by_id(desk.home.db, "author")
    sessions.save(desk.home.db, replace(author, phase="idle"))
    for ask in desk.asks():
        answers.choose(desk.home, ask, "comment", via="terminal", key=ask.kind, text="Use net.")
    desk.at_work("reviewer", "claude")

    assert mail.unread(desk.folder, "reviewer", at_turn_start=True) == []
    assert sum("Use net." in letter.text for letter in mail.unread(desk.folder, "author")) == 2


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
