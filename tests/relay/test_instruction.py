import pytest

from hqbot import limits
from hqbot.asks import mail
from hqbot.errors import HqError
from hqbot.relay import instruction

LONGEST = "".join(chr(0x4E00 + number) for number in range(limits.COMMENT_CHARACTERS))


def say(relay, text):
    return instruction.say(relay.home, "demo", text, via="terminal", key=text[:9])


def test_the_longest_instruction_arrives_whole_in_parts_and_only_then_counts_as_told(relay):
    agent = relay.project().in_turn("codex")
    for text in (" ", LONGEST + "!"):
        with pytest.raises(HqError):
            say(relay, text)
    say(relay, LONGEST)

    parts = [agent.stop()]
    assert "Agent told" not in relay.card().text
    parts += iter(agent.stop, "")

    assert max(map(mail.size, parts)) <= limits.AGENT_CONTEXT_BYTES
    assert "".join(sign for sign in "".join(parts) if sign in LONGEST) == LONGEST
    assert "Agent told" in relay.card().text


def test_an_undo_after_the_first_part_is_told(relay):
    agent = relay.project().in_turn()
    say(relay, "word " * 2500)
    agent.stop()
    relay.press("undo")
    assert "taken this back" in "".join(iter(agent.stop, ""))


@pytest.mark.parametrize("text", ["Use staging.", "Use staging. " + "word " * 2500], ids=["short", "long"])
def test_a_session_that_is_closed_before_its_first_turn_gives_its_letters_back(relay, text):
    project = relay.project()
    say(relay, text)
    glance, worker = project.agent(), project.agent()
    assert "Use staging." in glance.begin()
    glance.hook("session_end")
    assert "the next one will get it" in relay.card().text

    assert "Use staging." in worker.begin()
    assert "Use staging." not in worker.prompt()
    worker.hook("session_end")
    assert "Agent told" in relay.card().text
