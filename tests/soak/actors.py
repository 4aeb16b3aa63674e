"""Those who act on the bot at once. Each `step` is called in a loop, in a thread of its own."""

import re
import time
from collections import Counter, defaultdict, deque

from tests.rigs.world import OWNER, status_text

CARD = re.compile(r"❓ (\S+#\d+) · Question (\d{4})\?")


class Writer:
    """Adds questions anywhere in the list, and saves each file from a copy that has gone stale."""

    def __init__(self, chance):
        self.chance, self.counts = chance, Counter()
        self.to_ask, self.asked = deque(), defaultdict(list)

    def step(self):
        new = self.to_ask.popleft() if self.to_ask else None
        if not new and not self.asked:
            return time.sleep(0.05)
        project = new.project if new else self.chance.choice(list(self.asked))
        copy, questions = project.read(), self.asked[project]
        time.sleep(self.chance.uniform(0, 0.2))
        if new:
            questions.insert(self.chance.randint(0, len(questions)), new)
        if self.chance.random() < 0.2:  # the oldest copy of all, in a new order
            copy = ""
            self.chance.shuffle(questions)
        lines = [next((line for line in copy.split("\n") if one.title in line), one.line) for one in questions]
        self.counts["saves from a stale copy"] += 1
        self.counts["answers that those saves erased"] += max(0, _marks(project.read()) - _marks("\n".join(lines)))
        if self.chance.random() < 0.5:
            return project.ask(*lines)
        project.write(".hq/draft", status_text(*lines))
        return (project.path / ".hq/draft").replace(project.path / "STATUS.md")


def _marks(text):
    return text.count("[x]") + text.count("→ Mei:")


class Weather:
    def __init__(self, chance, telegram):
        self.chance, self.telegram, self.counts = chance, telegram, Counter()

    def step(self):
        time.sleep(self.chance.uniform(0.3, 1.5))
        method = self.chance.choice(["sendMessage", "editMessageText", "getUpdates", "answerCallbackQuery"])
        fault = self.chance.choice(["429s", "5xxs", "5xxs", "dropped replies", "dropped replies", "outages"])
        if not self.telegram.has_recovered(method):  # faults without a pause would let nothing through
            return
        self.counts[fault] += 1
        if fault == "outages":
            self.telegram.down()
            time.sleep(self.chance.uniform(0.1, 1))
            self.telegram.down(False)
        else:
            status = {"429s": 429, "5xxs": self.chance.choice([500, 502, 504]), "dropped replies": 0}[fault]
            self.telegram.fail_next(method, status, after=not status)


def _leads_to_cards(message):
    """A digest, or the offer of its next page."""
    return any(button.data.split()[0] in ("todo", "more") for button in message.buttons)


class Owner:
    """Answers each question once, when its card shows, and never checks that it worked."""

    def __init__(self, world, questions, terminals):
        self.world, self.questions, self.terminals, self.counts = world, questions, terminals, Counter()
        self.answered, self.commands, self._opened = set(), [], set()

    def step(self):
        time.sleep(0.2)
        for message in self.world.messages():
            if card := CARD.match(message.text):
                if (one := self.questions[int(card[2])]) not in self.answered:
                    self._answer(one, card[1], message)
            elif _leads_to_cards(message) and (message.id, message.text) not in self._opened:
                self._opened.add((message.id, message.text))
                self.world.telegram.tap(OWNER, message)

    def _answer(self, one, label, card):
        if one.route in ("tap", "double tap"):
            for _ in one.route.split():
                self.world.telegram.tap(OWNER, card, "Approve")
        elif one.route == "typed approval":
            self.world.say(re.search(r"/ok_\w+", card.text)[0])
        elif one.route == "reply":
            self.world.say(one.comment, reply_to=card)
        else:
            arguments = ("note", label, one.comment) if one.comment else ("ok", label)
            self.commands.append(self.terminals.submit(self.world.hqbot, *arguments))
        self.counts[f"answered by {one.route}"] += 1
        self.answered.add(one)
