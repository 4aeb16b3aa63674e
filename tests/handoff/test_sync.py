import shutil
import time

import pytest

from hqbot.asks import mail
from hqbot.handoff import by_files, queue, records, standing
from hqbot.handoff.acceptances import accepted_since
from hqbot.projects import sessions
from tests.handoff import samples


def test_nothing_is_read_before_the_signal_and_silence_is_reported_once_as_stalled(desk):
    desk.write("_handoff/out/q3.md", "# Half a rep")
    desk.age("_handoff/out/q3.md", 170)
    desk.scan()
    assert (desk.states(), desk.messages(), by_files.wait(desk.queue, 0)) == ({"q3": "writing"}, [], "")

    desk.age("_handoff/out/q3.md", 181)
    desk.scan()
    desk.scan()
    [message] = desk.messages()
    assert "q3 has stalled" in message.text and not message.sound
    assert list(standing.attention(desk.folder)) == ["hand-off q3: stalled, written but never signalled"]
    assert records.latest(desk.folder) == {}


def test_a_half_written_delivery_goes_back_at_once(desk):
    desk.at_work("author", "codex")
    desk.write("_handoff/out/q3.md", samples.result())
    desk.signal("_handoff/out/q3.DONE")

    [(session, letter)] = desk.letters()
    assert session == "author" and "q3.manifest.md is missing or empty" in letter
    assert letter in desk.read("_handoff/out/q3.reply.md")
    assert queue.listing(desk.queue.out) == ["q3.DONE.acked", "q3.md", "q3.reply.md"]
    assert by_files.wait(desk.queue, 0) == ""


def test_a_wrong_hash_goes_back_and_costs_no_round(desk):
    desk.deliver(file=f"data/sales.csv sha256: {'1' * 64}")
    assert "does not match" in desk.read("_handoff/out/q3.reply.md")
    desk.deliver()
    assert (desk.delivery.state, desk.delivery.round) == ("open", 1)


@pytest.mark.parametrize("by_submit", [True, False])
def test_a_change_between_the_signal_and_its_pickup_is_noticed(desk, by_submit):
    desk.deliver(scan=False)
    if by_submit:
        by_files.submit(desk.queue, "q3")
    else:
        desk.age("_handoff/out/q3.DONE", 1)
    desk.write("_handoff/out/q3.md", samples.result("9,999"))
    desk.scan()
    assert "changed after the signal" in desk.delivery.reply


def test_unlisted_figures_reach_the_reviewer_as_leads(desk):
    desk.deliver(scan=False)
    desk.write("_handoff/out/q3.md", "Revenue was 1250, up 12.5% on 2026-06-30.")
    desk.signal("_handoff/out/q3.DONE")
    assert [lead.split()[0] for lead in desk.delivery.leads] == ["12.5%"]
    assert "- 12.5% (L1" in by_files.wait(desk.queue, 0)


def test_a_crash_before_the_rename_finishes_nothing_twice(desk):
    desk.deliver(scan=False)
    for tray, act in (desk.queue.out, desk.scan), (desk.queue.reviews, lambda: desk.review(samples.review("reject"))):
        act()
        (tray / "q3.DONE.acked").rename(tray / "q3.DONE")
        desk.scan()
        assert queue.signals(tray) == []
    assert len(records.history(desk.folder, "q3")) == len(desk.letters()) == 1


def test_a_file_that_cannot_be_written_is_shown_and_written_later(desk):
    desk.queue.brief("q3").mkdir()
    desk.deliver()
    desk.deliver(name="q4")
    assert "“q4”" in by_files.wait(desk.queue, 0)
    assert "q3.brief.md" in next(standing.attention(desk.folder))
    desk.queue.brief("q3").rmdir()
    desk.scan()
    assert "“q3”" in desk.read("_handoff/review/q3.brief.md")


def test_an_incomplete_review_goes_back_to_its_reviewer(desk):
    desk.deliver()
    desk.at_work("reviewer", "claude")
    desk.review("Verdict: accept")

    assert (desk.states(), desk.messages(), accepted_since(desk.folder, 0)) == ({"q3": "open"}, [], None)
    assert [session for session, _ in desk.letters()] == ["reviewer"]
    assert "“Not verified” list is missing" in by_files.wait(desk.queue, 0)


def test_a_rejection_outlives_the_author_s_session_and_passes_the_reviewer_by(desk):
    desk.at_work("author", "codex")
    desk.deliver()
    sessions.change(desk.home.db, sessions.by_id(desk.home.db, "author")[0], phase="ended", seen_at=0)
    desk.at_work("reviewer", "claude")
    desk.review(samples.review("reject"))
    desk.at_work("successor", "codex")
    assert [len(mail.unread(desk.folder, session)) for session in ("reviewer", "successor")] == [0, 1]


def test_a_review_without_its_signal_is_not_read_and_stalls(desk):
    desk.deliver(scan=False)
    for name in ("q3.md", "q3.manifest.md", "q3.DONE"):
        desk.age(f"_handoff/out/{name}", 300)
    desk.write("_handoff/review/q3.md", samples.review())
    desk.age("_handoff/review/q3.md", 200)
    desk.scan()
    assert desk.states() == {"q3": "review_stalled"}


def test_an_acceptance_stands_only_while_the_content_does(desk):
    desk.deliver()
    desk.review(samples.review())
    assert accepted_since(desk.folder, 0).not_verified == ["The currency."]
    assert accepted_since(desk.folder, time.time()) is None
    desk.deliver()
    assert desk.states() == {"q3": "accepted"}

    desk.write("_handoff/out/q3.md", samples.result("9,999"))
    assert accepted_since(desk.folder, 0) is None
    desk.scan()
    [message] = desk.messages()
    assert "no longer stands" in message.text
    assert "void" in desk.read("_handoff/out/q3.reply.md")
    assert desk.states() == {"q3": "void"}


def test_the_last_outcome_is_not_left_standing_beside_a_new_signal(desk):
    desk.deliver()
    desk.review(samples.review())
    desk.deliver("9,999", scan=False)
    by_files.submit(desk.queue, "q3")
    assert not desk.queue.reply("q3").exists()


def test_a_name_may_hold_dots_spaces_and_chinese(desk):
    names = ["v1.2 final", "销售\u3000报告"]
    for name in names:
        desk.deliver(name=name)
    assert desk.states() == dict.fromkeys(names, "open")


def test_clearing_away_accepted_work_is_no_news(desk):
    desk.deliver()
    desk.review(samples.review())
    shutil.rmtree(desk.queue.out)
    desk.scan()
    assert (desk.states(), desk.letters(), accepted_since(desk.folder, 0)) == ({}, [], None)
    assert "accepted" in desk.messages()[0].text


@pytest.mark.parametrize("names_it", [True, False])
def test_a_late_review_of_an_earlier_version_does_not_accept_the_next(desk, names_it):
    desk.deliver("1,000")
    first = desk.delivery.digest
    desk.deliver("9,999")
    desk.review(samples.review(delivery=first * names_it))
    assert desk.states() == {"q3": "open"}
    desk.review(samples.review(delivery=desk.delivery.digest))
    assert desk.states() == {"q3": "accepted"}


@pytest.mark.parametrize(
    ("reviewer", "warning"),
    [
        (("author", "codex"), "own session wrote this review"),
        (("twin", "codex"), "same agent (Codex)"),
        (None, "the reviewer may be the author"),
        (("other", "claude"), ""),
    ],
)
def test_a_review_that_may_be_the_author_s_own_is_flagged(desk, reviewer, warning):
    desk.at_work("author", "codex")
    desk.deliver()
    if reviewer:
        desk.at_work(*reviewer)
    else:
        desk.home.is_watching = False
    desk.review(samples.review())
    for text in desk.messages()[0].text, accepted_since(desk.folder, 0).summary:
        assert warning in text and ("⚠️" in text) == bool(warning)


@pytest.mark.parametrize(
    ("doing", "warning"),
    [({"edited": ["_handoff/review/q3.md"]}, "own session"), ({"in_tool": True}, "may be the author")],
)
def test_another_agent_being_busy_is_no_cover_for_the_author(desk, doing, warning):
    desk.at_work("author", "codex", **doing)
    desk.deliver()
    desk.at_work("bystander", "claude")
    desk.review(samples.review())
    assert warning in desk.messages()[0].text


def test_hqbot_writes_through_no_link(desk):
    outside = desk.path.parent / "outside.txt"
    outside.write_text("mine")
    desk.queue.reply("q3").symlink_to(outside)
    desk.deliver()
    assert outside.read_text() == "mine"

    desk.queue.reviews.rename(desk.path.parent / "elsewhere")
    desk.queue.reviews.symlink_to(desk.path.parent / "elsewhere")
    desk.deliver(name="q4")
    assert queue.listing(desk.path.parent / "elsewhere") == ["q3.brief.md"]
