import time
from datetime import UTC, datetime

import pytest

from hqbot.desk import briefs
from hqbot.redact import redact
from tests.rigs.world import question, status_text

DAY = 86400


def briefs_at(office, *moments):
    """The headings of the briefs that are sent when the bot sees the clock at these moments."""
    office.sent()
    headings = []
    for moment in moments:
        office.clock.move_to(datetime.fromisoformat(moment).replace(tzinfo=UTC))
        briefs.send_if_due(office.home)
        headings += [f"{moment[5:]} {message.text.split()[0]}" for message in office.sent()]
    return headings


def test_the_brief_names_what_waits_what_is_blocked_and_what_is_fine(office):
    office.project(question("Old?"), question("Dropped?")).ask(question("Old?"))
    office.project(name="blog")
    office.wait(2 * DAY)
    office.project(question("New?"), name="weather", blocked=["- Needs the certificate"])
    message = briefs.compose(office.home, since=0).message()
    assert message.text.split("\n") == [
        "☀️ Wed 3 Mar · 2 wait for you · 1 blocked",
        *("", "Waiting for you", "• demo#1 Old? · 2 d", "• weather#1 New? · 1 min"),
        *("", "Blocked", "• weather#2 Needs the certificate · 1 min"),
        *("", "Needs attention", "• demo: 1 unanswered question was withdrawn: Dropped?"),
        *("", "Fine: blog (no checks)"),
    ]
    assert message.sound
    assert message.buttons[0][0].label == "Show 3 cards"


@pytest.mark.parametrize("secret", ["ghp_" + "aB3" * 12, "postgres://admin:aB3aB3aB3aB3aB3aB3@db.example.com"])
def test_a_secret_is_not_laid_bare_by_cutting_its_line(office, secret):
    office.project(question("so " * 30 + secret), summary="so " * 44 + secret)
    for text in (briefs.on_request(office.home).message().text, office.card()):
        assert "aB3" not in redact(text)


def test_a_brief_that_needs_nobody_is_silent(office):
    office.project()
    message = briefs.on_request(office.home).message()
    assert "all is fine" in message.text
    assert not (message.sound or message.buttons)


def test_a_brief_does_not_ring_for_what_the_owner_put_off(office):
    office.project(question("Soon?"))
    office.press("demo#1", "later")
    message = briefs.on_request(office.home).message()
    assert (message.sound, message.buttons[0][0].label) == (False, "Answer 1 question")


@pytest.mark.parametrize(("state", "is_warned"), [("active", True), ("paused", False), ("done", False)])
def test_only_active_projects_count_as_idle_or_towards_the_limit(office, state, is_warned):
    office.home.registry.path.write_text("wip_limit = 1\n")
    office.project(name="blog")
    project = office.project()
    project.write("STATUS.md", status_text().replace("active", state))
    office.wait(4 * DAY)
    office.folder(project).remember("worked_at", time.time() - DAY)
    text = briefs.on_request(office.home).message().text
    assert ("demo: agents ran 1 d ago, but STATUS is 4 d old" in text) is is_warned
    assert ("2 projects are active, over your limit of 1" in text) is is_warned
    assert "Fine: blog" in text


def test_each_time_of_day_gives_one_brief_and_the_first_start_gives_none(office):
    times = ("01T12:00", "01T21:04", "01T21:05", "01T21:06", "02T06:06", "02T06:07")
    assert briefs_at(office, *(f"2027-03-{at}" for at in times)) == ["03-01T21:05 🌙", "03-02T06:06 ☀️"]


@pytest.mark.parametrize("waking", ["03-02T09:30", "03-20T09:30"])
def test_sleeping_through_any_number_of_briefs_gives_one_on_waking(office, waking):
    assert briefs_at(office, "2027-03-01T12:00", f"2027-{waking}", f"2027-{waking}:20") == [f"{waking} ☀️"]


def test_a_clock_set_back_repeats_no_brief(office):
    times = ("01T12:00", "01T21:10", "01T20:00", "01T21:10", "01T05:00", "01T21:10")
    assert briefs_at(office, *(f"2027-03-{at}" for at in times)) == ["03-01T21:10 🌙"]


def test_a_clock_that_was_years_ahead_at_the_first_start_holds_no_brief_back(office):
    assert briefs_at(office, "2031-01-01T12:00", "2027-03-01T12:00", "2027-03-01T21:05") == ["03-01T21:05 🌙"]


@pytest.mark.parametrize("day", ["2027-03-28", "2027-10-31"])
def test_an_hour_that_daylight_saving_skips_or_repeats_gives_one_brief(office, day):
    office.configure(timezone="Europe/Berlin", morning_brief="02:30", evening_brief="off")
    assert len(briefs_at(office, *(f"{day}T0{hour}:{tens}5" for hour in range(4) for tens in range(6)))) == 1


def test_briefs_that_could_not_be_sent_give_way_to_one_that_covers_their_time(office):
    project = office.project(question("Dropped?"))
    briefs_at(office, "2027-03-01T12:00", "2027-03-01T21:05")
    project.ask()
    for _ in range(4):
        office.wait(DAY / 2)
        briefs.send_if_due(office.home)
    (brief,) = office.sent()
    assert "Wed 3 Mar" in brief.text
    assert "withdrawn: Dropped?" in brief.text
