"""A real home and git project, with the guards run by the engine in this process."""

import os
import shutil
import time
from datetime import timedelta

import pytest
import time_machine

from hqbot import settings
from hqbot.asks import ledger
from hqbot.desk import answers
from hqbot.enrol import hooks
from hqbot.gate import engine
from hqbot.gate.event import Event, Moment, Tool
from hqbot.gate.guards.feature import FEATURE
from hqbot.projects.home import Home
from hqbot.store import events
from tests.rigs.world import Project


class Bench(Project):
    def __init__(self, root):
        super().__init__(self, root / "demo")
        self.root, self.user = root, root / "user"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.user)}
        self.path.mkdir()
        self.home = Home(self.user / ".hqbot", settings.load(self.user / ".hqbot"))
        self.policy()
        self.write("src/app.py", "x = 1\n")
        self.git("init", "-q", "-b", "main")
        hooks.install(self.path, self.home.path)
        self.write(".gitignore", ".claude/settings.local.json\n.codex/hooks.json\n")
        self.commit("2020-01-01T00:00:00Z")

    @property
    def folder(self):
        return self.home.folder_at(self.path)

    def policy(self, *lines):
        draft = self.home.path / "draft"
        draft.write_text("\n".join(["[[projects]]", f'path = "{self.path}"', *lines]))
        shutil.move(draft, self.home.path / "hq.toml")

    def commit(self, date="now"):
        self.git("add", "-A")
        self.git("commit", "-q", "-m", "Work", f"--date={date}")

    def event(self, moment, tool=None, cwd=None):
        event = Event(moment, "claude", "session", cwd or self.path, tool=tool, env={"HOME": str(self.user)})
        return engine.judge(self.home, event, FEATURE.rules)

    def shell(self, command, cwd=None):
        """The verdict alone: nothing is run."""
        return self.event(Moment.BEFORE_TOOL, Tool("Bash", {}, command=command), cwd)

    def edit(self, name, cwd=None):
        return self.event(Moment.BEFORE_TOOL, Tool("Write", {}, paths=((cwd or self.path) / name,)), cwd).refusal

    def begin_work(self):
        self.event(Moment.PROMPT)
        self.shell("make")

    def stop(self):
        return self.event(Moment.STOP).refusal

    def cards(self):
        return ledger.select(self.home.db, "a.kind = 'command'")

    def answer(self, choice, text=""):
        return answers.choose(self.home, self.cards()[-1], choice, via="terminal", key=str(time.time_ns()), text=text)

    def tickets(self, outcome):
        return events.since(self.home.db, 0, outcome)

    def hours_later(self, hours):
        return time_machine.travel(time.time() + timedelta(hours=hours).total_seconds())


@pytest.fixture
def bench(tmp_path, monkeypatch):
    root = tmp_path.resolve()
    monkeypatch.setenv("HOME", str(root / "user"))
    monkeypatch.setenv("HQBOT_TIMEZONE", "UTC")
    bench = Bench(root)
    yield bench
    assert bench.tickets("error") == []
