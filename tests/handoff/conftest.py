import json
import os
import time

import pytest

from hqbot import settings
from hqbot.asks import ledger
from hqbot.documents.message import Message
from hqbot.handoff import by_files, feature, records, standing
from hqbot.handoff.queue import Queue
from hqbot.projects import sessions
from hqbot.projects.home import Home
from tests.handoff import samples
from tests.rigs.world import Project, until


class Desk(Project):
    """A real home and one project with hand-off on, scanned on demand."""

    def __init__(self, root):
        super().__init__(self, root / "demo")
        self.queue = Queue(self.path)
        self.write("data/sales.csv", samples.SALES)
        by_files.turn_on(self.queue)
        (root / "home").mkdir()
        self.home = Home(root / "home", settings.load(root / "home"))
        self.home.is_watching = True
        self.configure()

    def configure(self, **policy):
        lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in {"path": str(self.path), **policy}.items())
        (self.home.path / "hq.toml").write_text(f"[[projects]]\n{lines}")

    @property
    def folder(self):
        return self.home.folder_at(self.path)

    def age(self, name, seconds):
        os.utime(self.path / name, (time.time() - seconds,) * 2)

    def scan(self):
        return feature.scan(self.folder)

    def at_work(self, session, client, **state):
        one = sessions.Session(session, self.folder.id, client, time.time(), "working", worked=True, **state)
        sessions.save(self.home.db, one)

    def deliver(self, total="1,250", *, name="q3", scan=True, **manifest):
        self.write(f"_handoff/out/{name}.md", samples.result(total))
        self.write(f"_handoff/out/{name}.manifest.md", samples.manifest(total, **manifest))
        self.signal(f"_handoff/out/{name}.DONE", scan)

    def review(self, text, *, scan=True):
        self.write("_handoff/review/q3.md", text)
        self.signal("_handoff/review/q3.DONE", scan)

    def signal(self, name, scan=True):
        self.write(name)
        if scan:
            self.scan()

    @property
    def delivery(self):
        return records.latest(self.folder)["q3"]

    def states(self):
        return {one.name: one.state for one in standing.of(self.folder)}

    def wait_for(self, state):
        until(lambda: self.states() == {"q3": state} and self.delivery.is_published)

    def letters(self):
        return [tuple(row) for row in self.home.db.rows("SELECT session, text FROM mail ORDER BY id")]

    def messages(self):
        rows = self.home.db.rows("SELECT message FROM outbox WHERE message IS NOT NULL ORDER BY id")
        return [Message.from_json(json.loads(row[0])) for row in rows]

    def asks(self):
        return ledger.select(self.home.db, "1")


@pytest.fixture
def desk(tmp_path, monkeypatch):
    for name in set(os.environ) - {"PATH"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    return Desk(tmp_path.resolve())
