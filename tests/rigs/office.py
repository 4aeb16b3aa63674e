"""The bot's decisions in this process, on a real home and real files, with a clock that a test can move."""

import time
from datetime import UTC, datetime
from uuid import uuid4

import pytest
import time_machine

from hqbot import files
from hqbot.asks import ledger, mail
from hqbot.desk import answers, board, cards, dispatch
from hqbot.gate.scan import scan
from hqbot.projects.home import Home
from hqbot.settings import Settings
from hqbot.store import facts, outbox
from tests.rigs.world import Project, status_text

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def office(tmp_path, monkeypatch):
    with time_machine.travel(NOON) as clock:
        office = Office(tmp_path.resolve(), clock)
        monkeypatch.setattr(files, "age", office.age)
        yield office
        office.home.db.close()


class Office:
    def __init__(self, root, clock):
        self.root, self.clock, self._saves, self._copies = root, clock, {}, {}
        self.home = Home(root / "home", Settings(owner_name="Mei", timezone="UTC", language="en"))
        self.home.is_watching = True

    def age(self, path):
        """The kernel stamps files by the real clock, so a file's age counts from when its stamp was first seen."""
        return abs(time.time() - self._saves.setdefault((path, files.stamp(path)), time.time()))

    def configure(self, **settings):
        self.home.settings = Settings(**{"owner_name": "Mei", "timezone": "UTC", "language": "en"} | settings)

    def project(self, *questions, name="demo", **parts):
        project = Project(self, self.root / name)
        project.write("STATUS.md", status_text(*questions, **parts))
        with self.home.registry.path.open("a") as config:
            config.write(f'[[projects]]\npath = "{project.path}"\n')
        self.folder(project).remember(facts.HOOKED, True)
        self.scan()
        return project

    def folder(self, project):
        return self.home.folder_at(project.path)

    def scan(self):
        for folder in self.home.folders():
            scan(folder)

    def wait(self, seconds):
        """Let time pass under a bot that is watching."""
        self.scan()
        self.clock.shift(seconds)
        self.scan()
        ledger.end_snoozes(self.home.db)

    def ask(self, label="demo#1"):
        return answers.find(self.home, label)

    def answer(self, ask, comment=""):
        ask = self.ask(ask) if isinstance(ask, str) else ask
        return answers.choose(
            self.home, ask, "comment" if comment else "ok", via="telegram", key=str(uuid4()), text=comment
        )

    def press(self, label, name):
        return answers.press(self.home, self.ask(label), name, key=str(uuid4()))

    def card(self, label="demo#1"):
        return cards.draw(self.home, self.ask(label)).text

    def open(self):
        self.scan()
        return [f"{ask.label} {ask.title}" for ask in board.open_asks(self.home)]

    def tell_agent(self, project):
        letters = mail.unread(self.folder(project), "session")
        mail.mark_told(self.home.db, letters)
        return [letter.text for letter in letters]

    def shown(self, text):
        """The latest state of each message that holds this text."""
        return [message for message in self._copies.values() if text in message.text]

    def sent(self):
        """Empty the outbox, and return what was new in it rather than an edit."""
        messages = []
        while entry := dispatch.next_entry(self.home):
            delivery = dispatch.draw(self.home, entry, in_chat=True)
            if delivery.new_copy and (entry.topic, delivery.new_copy) not in self._copies:
                messages.append(delivery.message)
            self._copies[entry.topic, delivery.new_copy] = delivery.message
            outbox.finish(self.home.db, entry)
        return messages
