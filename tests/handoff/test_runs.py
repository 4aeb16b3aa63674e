import pytest

from hqbot.handoff import by_files, runs
from tests.handoff import samples
from tests.rigs.world import until


@pytest.fixture(autouse=True)
def no_run_is_left(desk):
    yield
    until(lambda: desk.path not in runs._running)


def test_the_command_reads_the_brief_and_its_stdout_alone_is_the_review(desk, monkeypatch):
    monkeypatch.setenv("HQBOT_TELEGRAM_TOKEN", "1:secret")
    desk.write("review.txt", samples.review())
    desk.configure(reviewer="cat > brief.txt; env > env.txt; echo 'Verdict: reject' >&2; cat review.txt")
    desk.deliver()
    desk.wait_for("accepted")

    assert "_handoff/out/q3.manifest.md" in desk.read("brief.txt")
    assert "HQBOT_NESTED=1" in desk.read("env.txt") and "secret" not in desk.read("env.txt")
    assert desk.read("_handoff/review/q3.md") == samples.review()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("cat review.txt; sleep 600", "stopped after 1 s"),
        ("cat review.txt; echo 'Please log in' >&2; exit 7", "exit code 7"),
        ("true", "printed nothing"),
        ("yes | head -c 300000", "printed more than"),
    ],
)
def test_a_hung_crashed_or_silent_reviewer_leaves_the_delivery_open_for_the_file_route(desk, command, cause):
    desk.write("review.txt", samples.review())
    desk.configure(reviewer=command, reviewer_timeout=1 if "sleep" in command else 60)
    desk.deliver()
    desk.wait_for("not_reviewed")
    [message] = desk.messages()
    assert cause in message.text and ("Please log in" in message.text) == ("log in" in command)

    desk.scan()
    assert desk.delivery.runs == 1
    assert "“q3”" in by_files.wait(desk.queue, 0)
    desk.review(samples.review())
    assert desk.states() == {"q3": "accepted"}


def test_an_incomplete_review_goes_back_once_and_a_new_signal_tries_again(desk):
    desk.write("review.txt", "Verdict: accept")
    desk.configure(reviewer="cat >> briefs.txt; cat review.txt")
    desk.deliver()
    desk.wait_for("not_reviewed")
    assert [desk.read("briefs.txt").count(words) for words in ("Review the delivery", "was sent back")] == [2, 1]

    desk.write("review.txt", samples.review())
    desk.signal("_handoff/out/q3.DONE")
    desk.wait_for("accepted")


def test_a_change_in_mid_review_stops_the_reviewer_and_voids_its_work(desk):
    desk.write("review.txt", samples.review())
    desk.configure(reviewer="cat review.txt; touch started; sleep 600")
    desk.deliver()
    until((desk.path / "started").exists)
    desk.write("_handoff/out/q3.md", samples.result("9,999"))
    desk.scan()
    until(lambda: desk.path not in runs._running)
    assert (desk.delivery.state, desk.messages()) == ("void", [])


def test_a_reviewer_that_edits_the_delivery_accepts_nothing(desk):
    desk.write("review.txt", samples.review())
    desk.configure(reviewer="echo mended >> _handoff/out/q3.md; cat review.txt")
    desk.deliver()
    until(lambda: desk.delivery.state == "void")


def test_a_command_that_starts_the_author_s_own_agent_is_flagged(desk):
    desk.write("review.txt", samples.review())
    desk.configure(reviewer="codex() { cat review.txt; }; codex exec")
    desk.at_work("author", "codex")
    desk.deliver()
    desk.wait_for("accepted")
    assert "same agent (Codex)" in desk.messages()[0].text
