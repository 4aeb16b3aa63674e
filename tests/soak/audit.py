"""Holds the files, the agents' mail and the chat against the plan. Each function returns the faults it finds."""

import re
from collections import Counter
from contextlib import suppress

from tests.rigs.world import OWNER, status_text, until
from tests.soak.actors import CARD

# What Telegram says to the repeat of a call whose reply was lost, and to a tap that waited out a crash.
_HARMLESS_REFUSALS = ("message is not modified", "query is too old")


def once_settled(find_faults, timeout=120):
    with suppress(TimeoutError):
        until(lambda: not find_faults(), timeout)
    return find_faults()


def files(asked):
    faults = []
    for project, questions in asked.items():
        if project.read() != status_text(*(one.answered_line for one in questions)):
            faults.append(f"{project.path.name}: STATUS.md is not as it should be:\n{project.read()}")
        faults += [f"{path} was left behind" for path in project.path.glob(".hqbot-*")]
    return faults


def mail(asked):
    faults = []
    for project, questions in asked.items():
        told = "\n".join(iter(project.agent().prompt, ""))
        letters = Counter(re.findall(r'(?m)^- \S+ "(Question .*)', told))
        expected = Counter(
            f'{one.title}": ' + (f"the owner says: {one.comment}" if one.comment else "approved.") for one in questions
        )
        faults += [f"never told: {letter}" for letter in expected - letters]
        faults += [f"told wrongly or twice: {letter}" for letter in letters - expected]
    return faults


def untrue_cards(world, questions):
    def is_true(message, card):
        heading = "💬 Commented" if questions[int(card[2])].comment else "✅ Approved"
        return message.text.startswith(heading) and "Agent told" in message.text

    return [one for one in world.messages() if (card := CARD.search(one.text)) and not is_true(one, card)]


def without_true_card(world, questions):
    untrue = {message.id for message in untrue_cards(world, questions)}
    shown = {int(card[2]) for one in world.messages() if one.id not in untrue and (card := CARD.search(one.text))}
    return [f"no card shows the answer to {one.title}" for one in questions if one.number not in shown]


def duplicates(world, questions):
    """A send whose reply never arrived is repeated, and the bot cannot know of the first copy until it is used."""
    world.say("/help")
    world.message("These commands", timeout=120)  # the outbox keeps order, so every edit has been made
    strays = untrue_cards(world, questions)
    faults = [f"a card that the bot knew of is out of date: {one.text}" for one in strays if one.edits]
    for stray in strays:
        world.telegram.tap(OWNER, stray, "Later" if stray.text.startswith("❓") else "Comment")
    untrue = once_settled(lambda: untrue_cards(world, questions))
    return len(strays), faults + [f"a card stays out of date: {one.text}" for one in untrue]


def refusals(world):
    refused = (call for call in world.telegram.rejected if not any(text in call.error for text in _HARMLESS_REFUSALS))
    return [f"Telegram refused {call.method}: {call.error}" for call in refused] + world.telegram.warnings
