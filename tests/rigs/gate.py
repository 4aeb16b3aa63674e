"""The gate without its socket: a real home, git and checks, and agents whose hooks are judged in this process."""

import json
import os
import subprocess
import time

from hqbot.asks import ledger, mail
from hqbot.desk import board, enrolment
from hqbot.desk.features import RULES
from hqbot.gate import engine, in_force, turns
from hqbot.projects.home import Home
from hqbot.server import dialects
from hqbot.settings import Settings
from tests.rigs.world import Agent, Project, acceptance_text, status_text

# Outside the project, so that counting is no change to it.
COUNTED = "echo >> ../runs"


class Gate:
    def __init__(self, root):
        self.root, self.rules = root, RULES
        self.env = {"PATH": os.environ["PATH"], "HOME": str(root / "user"), "LANG": "C.UTF-8"}
        self.home = Home(root / "user" / ".hqbot", Settings(owner_name="Mei", timezone="UTC", language="en"))
        self.home.is_watching = True

    def project(self, name="demo", *, checks=("quick unit grep -q good app.py",), files=None, git=True):
        project = GatedProject(self, self.root / name)
        contents = {"app.py": "good = 1\n", "STATUS.md": status_text(), "ACCEPTANCE.md": acceptance_text(*checks)}
        for file, text in (contents | (files or {})).items():
            project.write(file, text)
        if git:
            project.git("init", "-q", "-b", "main")
        enrolment.add(self.home, project.path, self.env, level="gate")
        if git:
            project.commit()
        return project

    def restart(self):
        turns.distrust_open_turns(self.home)

    def open_asks(self, kind):
        return ledger.select(self.home.db, "a.state = 'open' AND a.kind = ?", kind)

    def attention(self):
        return "\n".join(line for row in board.rows(self.home) for line in row.attention)

    def notices(self):
        return "\n".join(row[0] for row in self.home.db.rows("SELECT message FROM outbox WHERE message IS NOT NULL"))

    def runs(self):
        """How often a check with COUNTED in it has run."""
        return len((self.root / "runs").read_text()) if (self.root / "runs").exists() else 0


class GatedProject(Project):
    @property
    def folder(self):
        return self.world.home.folder_at(self.path)

    def agent(self, client="claude", **env):
        return GatedAgent(self, client, env)

    def in_turn(self, client="claude", **env):
        agent = self.agent(client, **env)
        agent.prompt()
        return agent

    def standings(self):
        return board.standings(self.folder, in_force.sync(self.folder).checks)

    def journal(self):
        return [line.split("\t")[1] for line in self.read(".hq/gate.log").splitlines()]


class GatedAgent(Agent):
    def hook(self, sample, **fields):
        time.sleep(0.015)  # as long as a real hook takes to start, which keeps file times apart
        home, data = self.project.world.home, self.payload(sample, **fields)
        name = data["hook_event_name"]
        event = dialects.parse(self.client, name, json.dumps(data).encode(), self.env)
        verdict = engine.judge(home, event, self.project.world.rules)
        mail.mark_told(home.db, verdict.letters)
        return json.loads(dialects.render(name, verdict).out or "{}")

    def cd(self, place, then="true"):
        """Claude's hooks follow its shell: the call starts in one folder and ends in the other."""
        given = {"command": f"cd {place} && {then}"}
        self.hook("pre_tool_use_bash", tool_input=given)
        subprocess.run(["sh", "-c", given["command"]], cwd=self.cwd, env=self.env, check=True)
        self.cwd = (self.cwd / place).resolve()
        self.hook("post_tool_use_bash", tool_input=given)
