"""What the owner waits for in the chat, with Telegram on loopback."""

import time

from tests.bench.measure import milliseconds
from tests.rigs.world import OWNER, question, until

ROUNDS = 11


def _cards(world, name, backlog, card_target=None, tap_target=None):
    asked = [question(f"Older question {n}?") for n in range(backlog)]
    project = world.project(questions=asked)
    world.start()
    to_card, to_file = [], []
    for n in range(ROUNDS):
        time.sleep(1)  # Telegram takes about one message a second
        asked.append(question(f"New question {n}?"))
        saved_at = time.time()
        project.ask(*asked)
        card = world.message(f"New question {n}?")
        to_card.append(card.sent_at - saved_at)
        time.sleep(0.2)
        tap = world.telegram.tap(OWNER, card, "Approve")
        asked[-1] = asked[-1].replace("[ ]", "[x]")
        while asked[-1] not in project.read():
            time.sleep(0.001)
        to_file.append(time.time() - tap.at)
    milliseconds(f"STATUS.md saved → card sent, {name}", to_card, card_target)
    milliseconds(f"Tap → file written, {name}", to_file, tap_target)


def replies(world, name, *texts):
    for text in texts:
        waits = []
        for _ in range(5):
            time.sleep(4)  # a long reply is several messages
            said = world.say(text)
            reply = until(lambda said=said: [message for message in world.messages() if message.id > said.id])[0]
            waits.append(reply.sent_at - said.sent_at)
        milliseconds(f"`{text}` → reply, {name}", waits)


def short_file(world):
    _cards(world, "a few questions", 0, 300, 100)
    replies(world, "1 project", "/status", "/brief", "/verify", "/stats")


def long_file(world):
    _cards(world, "500 questions", 500)
