import json
import time
from dataclasses import replace
from uuid import uuid4

import pytest
import time_machine

from hqbot import locales
from hqbot.asks import mail
from hqbot.desk import answers, cards
from hqbot.gate import engine
from hqbot.relay import holding
from hqbot.relay.feature import FEATURE
from hqbot.server import dialects
from tests.relay.inhibitors import stand_in
from tests.rigs.gate import Gate
from tests.rigs.payloads import payload


@pytest.fixture
def relay(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("PATH", stand_in(tmp_path))
    monkeypatch.setattr(holding, "_holds", set())
    locales.use("en")
    with time_machine.travel(time.time()) as clock:
        relay = Relay(tmp_path.resolve(), clock)
        yield relay
    relay.away(False)
    relay.home.db.close()


class Relay(Gate):
    """The gate in this process, with an owner on Telegram and a clock that a test can move."""

    def __init__(self, root, clock):
        super().__init__(root)
        self.clock = clock
        self.configure(telegram_token="1:token", owner_id=42)

    def configure(self, **settings):
        self.home.settings = self.home.settings.model_copy(update=settings)

    def away(self, is_on=True):
        self.home.db.remember("away", is_on)
        self.wait(0)

    def wait(self, seconds):
        self.clock.shift(seconds)
        FEATURE.on_tick(self.home)

    def restart(self):
        super().restart()
        FEATURE.on_start(self.home)

    def ask(self, number=1):
        return answers.find(self.home, str(number))

    def card(self, number=1):
        return cards.draw(self.home, self.ask(number))

    def press(self, name, number=1):
        return answers.press(self.home, self.ask(number), name, key=str(uuid4()))

    def reply(self, text, number=1):
        return answers.choose(self.home, self.ask(number), "comment", via="telegram", key=str(uuid4()), text=text)

    def request(self, agent, sample="permission_request_bash", **fields):
        return Hook(self, agent, "PermissionRequest", sample, fields)

    def wake_hook(self, agent):
        return Hook(self, agent, "Wake", "stop", {})


class Hook:
    """A hook that may be held. `poll` gives its reply, or None while it is."""

    def __init__(self, relay, agent, name, sample, fields):
        self._relay, self._name, self._reply, self.is_there = relay, name, None, True
        turn = {"prompt_id" if agent.client == "claude" else "turn_id": agent.turn}
        data = payload(agent.client, sample, session_id=agent.session, cwd=str(agent.cwd), **turn, **fields)
        event = dialects.parse(agent.client, name, json.dumps(data).encode(), agent.env)
        self._first = engine.judge(relay.home, replace(event, is_awaited=lambda: self.is_there), relay.rules)
        self.poll()

    def poll(self):
        if self._reply is None and (verdict := self._first.wait.poll() if self._first.wait else self._first):
            mail.mark_told(self._relay.home.db, verdict.letters)
            self._reply = dialects.render(self._name, verdict)
        return self._reply

    @property
    def is_held(self):
        return self.poll() is None

    @property
    def has_passed(self):
        return self.poll() == dialects.Reply()

    @property
    def decision(self):
        return json.loads(self.poll().out)["hookSpecificOutput"]["decision"]
