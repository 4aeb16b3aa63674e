import itertools

import pytest

from hqbot import locales
from hqbot.desk import answers, cards
from hqbot.store import events
from hqbot.tasks import asking, record, tickets
from tests.rigs.gate import Gate
from tests.tasks.samples import CODE, task_text


class Shop:
    """A project at the tasks level and an agent in its first turn, judged in this process."""

    def __init__(self, root, *policy, **project):
        self.gate, self._serial = Gate(root), itertools.count()
        self.home, self.project = self.gate.home, self.gate.project(**project)
        self.configure(*policy)
        self.agent = self.project.agent()
        self.briefing = self.agent.prompt()

    def configure(self, *lines, level="tasks"):
        table = ["[[projects]]", f'path = "{self.project.path}"', f'level = "{level}"', *lines]
        (self.home.path / "hq.toml").write_text("\n".join(table))

    @property
    def task(self):
        return record.latest(self.project.folder)

    @property
    def stage(self):
        return self.task.stage

    def path(self):
        return [stage for stage, _, _ in self.task.history]

    def tickets(self):
        return {(one.guard, one.outcome) for one in tickets.of_task(self.home.db, self.task)}

    def caught(self):
        return [one.rule for one in events.since(self.home.db, 0, "block")]

    def plan(self, **sections):
        return self.agent.write("TASK.md", task_text(**sections))

    def stop(self, *questions, **fields):
        self.agent.report(f"Step {next(self._serial)}.", *questions)
        return self.agent.stop(**fields)

    def finish(self, code=CODE, **sections):
        """Do the whole task in one turn, and return why the stop was rejected."""
        self.plan(**sections)
        self.agent.write("app.py", code)
        self.plan(finished=True, **sections)
        return self.stop()

    def asks(self):
        return asking.waiting(self.project.folder)

    def card(self):
        (ask,) = self.asks()
        return cards.draw(self.home, ask)

    def answer(self, choice, text="", ask=None):
        key = f"answer {next(self._serial)}"
        return answers.choose(self.home, ask or self.asks()[-1], choice, via="terminal", key=key, text=text)


@pytest.fixture
def open_shop(tmp_path, monkeypatch):
    """Fails the test if a rule broke, since the hooks would only have let the agent through."""
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    locales.use("en")
    shops = []

    def opener(*policy, **project):
        root = tmp_path.resolve() / str(len(shops))
        shops.append(Shop(root, *policy, **project))
        return shops[-1]

    yield opener
    locales.use("en")
    for shop in shops:
        assert events.since(shop.home.db, 0, "error") == []
        shop.home.db.close()


@pytest.fixture
def shop(open_shop):
    return open_shop()
