"""Commands are strings here. None is ever run."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from hqbot.desk import answers, cards
from hqbot.gate import declared, in_force
from hqbot.gate.declared import Declared
from hqbot.gate.event import Moment, Tool
from hqbot.gate.guards.feature import FEATURE

RESET = "git fetch && git reset --hard origin/main"


def queued(bench):
    return bench.home.db.value("SELECT count(*) FROM outbox")


def test_ordinary_commands_leave_no_trace(bench):
    patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a.sh\n+rm -rf ~\n git push -f\n*** End Patch\nEOF"
    for command in ("rm -rf build", "git commit -m 'never git reset --hard'", "hqbot explain 'rm -rf /'", patch):
        verdict = bench.shell(command)
        assert (verdict.refusal, verdict.context) == ("", "")
    assert (bench.tickets("block"), queued(bench)) == ([], 0)


def test_every_retry_is_denied_with_why_and_what_instead_under_one_card(bench):
    (refusal,) = {bench.shell(RESET).refusal for _ in range(4)}
    assert all(words in refusal for words in ("git_discard", "uncommitted work", "git stash -u", "demo#1"))
    (card,) = bench.cards()
    assert RESET in cards.draw(bench.home, card).text


def test_allow_once_admits_exactly_that_command_from_that_folder_once_among_parallel_hooks(bench):
    bench.shell(RESET)
    bench.answer("ok")
    assert bench.shell(f"{RESET}~1").refusal
    assert bench.shell(RESET, bench.path / "src").refusal

    with ThreadPoolExecutor(6) as pool:
        verdicts = list(pool.map(bench.shell, [RESET] * 6))

    (admitted,) = [verdict for verdict in verdicts if not verdict.refusal]
    assert admitted.context.startswith("The owner allowed this command for this one run")
    assert [card.state for card in bench.cards()] == ["delivered", "open", "open", "open"]
    assert len(bench.tickets("override")) == 1


def test_the_agent_is_told_of_the_permission_after_its_next_tool(bench):
    bench.shell(RESET)
    bench.answer("ok")
    assert bench.shell("ls").context == ""  # Claude would drop it if the user interrupted the tool
    after = bench.event(Moment.AFTER_TOOL, Tool("Bash", {}, command="ls"))
    assert f"from the same folder:\n{RESET}" in after.context


def test_a_refusal_stands_for_retries_and_carries_the_owners_words(bench):
    bench.shell(RESET)
    bench.answer("comment", "rebase instead")
    assert "did not allow it (demo#1). rebase instead" in bench.shell(RESET).refusal
    assert (len(bench.cards()), bench.tickets("override")) == (1, [])


def test_a_stale_card_and_an_unused_permission_lapse(bench):
    bench.shell("git push -f")
    bench.answer("ok")
    bench.shell(RESET)
    with bench.hours_later(13):
        FEATURE.on_tick(bench.home)
        assert bench.cards()[-1].state == "expired"
        with pytest.raises(answers.Outdated):
            bench.answer("ok")
        assert "has been asked (demo#3)" in bench.shell("git push -f").refusal
        assert "has been asked (demo#4)" in bench.shell(RESET).refusal


@pytest.mark.parametrize("command", ["rm -rf ~", "hqbot init . --level gate"])
def test_a_catastrophic_command_is_one_notice_and_nothing_admits_it(bench, command):
    bench.policy('allow_commands = ["*"]')
    declared.save(bench.folder, Declared(risky_commands=[command], is_approved=True))
    assert all("cannot be allowed" in bench.shell(command).refusal for _ in range(3))
    assert (bench.cards(), queued(bench)) == ([], 1)


def test_warn_mode_tells_the_agent_and_sends_nothing(bench):
    bench.policy('guards.command_guard = "warn"')
    for command in (RESET, "rm -rf ~"):
        verdict = bench.shell(command)
        assert not verdict.refusal
        assert "breaks the rule" in verdict.context
    assert queued(bench) == 0


def test_a_declared_command_needs_a_card_unless_the_owner_approved_the_plan_and_then_passes_once(bench):
    declared.save(bench.folder, Declared(risky_commands=[RESET]))
    assert bench.shell(RESET).refusal
    assert "plan declares this command" in cards.draw(bench.home, bench.cards()[0]).text

    approved = Declared(risky_commands=["git push -f"], is_approved=True)
    declared.save(bench.folder, approved)
    assert bench.shell("git push -f; git clean -fdx").refusal
    assert not bench.shell("git push -f").refusal
    declared.save(bench.folder, approved)
    assert bench.shell("git push -f").refusal
    assert len(bench.tickets("override")) == 1


def test_a_long_command_is_attached_whole_and_its_culprit_shown(bench):
    command = f"echo {'padding ' * 1000}; git push -f"
    bench.shell(command)
    card = cards.draw(bench.home, bench.cards()[0])
    assert "git push -f  # within a command of" in card.text
    assert [attachment.text for attachment in card.attachments] == [command]


def test_a_dangerous_check_that_the_agent_adds_is_held_back_and_it_is_told_why_once(bench):
    bench.begin_work()
    bench.write("ACCEPTANCE.md", "```hq-checks\nquick unit true\nquick tidy git clean -fdx\n```\n")

    told = bench.event(Moment.AFTER_TOOL, Tool("Write", {})).refusal

    assert "`git clean -fdx` breaks the rule git_discard" in told
    assert "the check tidy in ACCEPTANCE.md is held back" in told
    assert [check.id for check in in_force.last(bench.folder).checks] == ["unit"]
    assert bench.stop() == ""
