"""A scratch machine for one test: its HOME, real git projects, the real bot and the fake Telegram."""

import json
import os
import signal
import subprocess
import sys
import time
import uuid
from pathlib import Path

from tests.rigs.payloads import payload
from tests.rigs.telegram import FakeTelegram

OWNER = 42
HQBOT = str(Path(sys.executable).with_name("hqbot"))
HOOK_FILES = {"claude": ".claude/settings.local.json", "codex": ".codex/hooks.json"}


def question(title):
    return f"- [ ] **{title}** — Check: look at it — Expect: it is fine — Suggest: yes"


def status_text(*questions, summary="Work goes on.", blocked=(), upcoming=()):
    sections = [("❓ Waiting for Mei", questions), ("⛔ Blocked", blocked), ("▶ Next", upcoming)]
    body = "".join(f"## {name}\n\n" + "".join(f"{item}\n" for item in items) + "\n" for name, items in sections)
    markers = "## ✅ Checks\n\n<!-- hq:verify:start -->\n<!-- hq:verify:end -->\n"
    return f"---\nhq: 1\nstate: active\nupdated: 2027-01-02 10:00\n---\n# Project\n\n> {summary}\n\n{body}{markers}"


def acceptance_text(*checks):
    return "# Done means\n\n```hq-checks\n" + "".join(f"{check}\n" for check in checks) + "```\n"


def until(condition, timeout=20):
    """The condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"not true after {timeout} s")
        time.sleep(0.02)
    return value


class World:
    def __init__(self, root):
        self.root, self.home = root, root / "user" / ".hqbot"
        (root / "user").mkdir()
        self.telegram = FakeTelegram(poll_throttle=False).start()
        self.telegram.add_user(OWNER, "Mei")
        self.bot = None
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(root / "user"),
            "LANG": "C.UTF-8",
            "HQBOT_HOME": str(self.home),
            "HQBOT_TELEGRAM_TOKEN": self.telegram.token,
            "HQBOT_TELEGRAM_API_URL": self.telegram.base_url,
            "HQBOT_OWNER_ID": str(OWNER),
            "HQBOT_OWNER_NAME": "Mei",
            "HQBOT_TIMEZONE": "UTC",
            "HQBOT_MORNING_BRIEF": "off",
            "HQBOT_EVENING_BRIEF": "off",
            "HQBOT_QUIET_HOURS": "off",
        }

    def close(self):
        self.stop()
        self.telegram.stop()

    def hqbot(self, *arguments, cwd=None, env=None, check=True):
        """Run a terminal command. With `check`, it must succeed."""
        done = subprocess.run(
            [HQBOT, *map(str, arguments)],
            cwd=cwd or self.root,
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def todo(self):
        return json.loads(self.hqbot("todo", "--all", "--json").stdout)

    def project(self, name="demo", *, checks=("quick unit grep -q good app.py",), questions=(), init=(), files=None):
        """A committed git project, added with `hqbot init` and these extra arguments."""
        project = Project(self, self.root / name)
        project.path.mkdir(parents=True)
        contents = {
            "app.py": "good = 1\n",
            "STATUS.md": status_text(*questions),
            "ACCEPTANCE.md": acceptance_text(*checks),
        }
        for file, text in (contents | (files or {})).items():
            project.write(file, text)
        project.git("init", "-q", "-b", "main")
        self.hqbot("init", project.path, *init)
        project.commit()
        return project

    def policy(self, lines):
        """Add TOML lines to the last project's table in hq.toml."""
        with (self.home / "hq.toml").open("a") as file:
            file.write(f"\n{lines}\n")

    def start(self, **env):
        """Start the real bot and wait until it serves. A value of None unsets that variable."""
        self.env = {name: value for name, value in (self.env | env).items() if value is not None}
        with (self.root / "bot.out").open("w") as output:
            self.bot = subprocess.Popen(
                [HQBOT, "run"], cwd=self.root, env=self.env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        until(lambda: "Ctrl-C" in self.output or self.bot.poll() is not None, 60)
        assert self.bot.poll() is None, self.output
        return self

    def stop(self, how=signal.SIGTERM):
        if self.bot and self.bot.poll() is None:
            self.bot.send_signal(how)
            self.bot.send_signal(signal.SIGCONT)
            self.bot.wait(20)

    @property
    def output(self):
        """What the bot has printed since it was last started."""
        return (self.root / "bot.out").read_text()

    def messages(self, *texts):
        return [message for message in self.telegram.messages(OWNER) if all(text in message.text for text in texts)]

    def message(self, *texts, timeout=20):
        """Wait for a message that shows all these texts, and return the latest."""
        try:
            return until(lambda: self.messages(*texts), timeout)[-1]
        except TimeoutError:
            chat = "\n---\n".join(message.text for message in self.messages())
            raise TimeoutError(f"no message shows {texts}. The chat:\n{chat}\nThe bot:\n{self.output}") from None

    def say(self, text, reply_to=None):
        return self.telegram.say(OWNER, text, reply_to)

    def tap(self, message, label):
        """Press a button as the given snapshot of the message shows it, and wait until the bot has acted."""
        tap = self.telegram.tap(OWNER, message, label)
        until(lambda: tap.answered)
        return tap


class Project:
    def __init__(self, world, path):
        self.world, self.path = world, path
        self.main = self

    def read(self, name="STATUS.md"):
        return (self.path / name).read_bytes().decode()

    def write(self, name, text=""):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(text.encode())

    def ask(self, *questions, **parts):
        self.write("STATUS.md", status_text(*questions, **parts))

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        done = subprocess.run(
            ["git", *identity, *arguments], cwd=self.path, env=self.world.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Work")

    def worktree(self, name):
        twin = Project(self.world, self.path.with_name(name))
        twin.main = self
        self.git("worktree", "add", "-q", str(twin.path))
        return twin

    def agent(self, client="claude", **env):
        return Agent(self, client, env)


class Agent:
    """Calls the hooks that `init` installed, with the payloads that the real client sends."""

    def __init__(self, project, client, env):
        self.project, self.client = project, client
        self.cwd = project.path
        self.session, self.turn = str(uuid.uuid4()), str(uuid.uuid4())
        self.env = {name: project.world.env[name] for name in ("PATH", "HOME", "LANG")} | env
        self.hooks = json.loads(project.main.read(HOOK_FILES[client]))["hooks"]

    def payload(self, sample, **fields):
        turn_field = "prompt_id" if self.client == "claude" else "turn_id"
        data = payload(self.client, sample, session_id=self.session, cwd=str(self.cwd))
        return data | ({turn_field: self.turn} if turn_field in data else {}) | fields

    def spawn(self, sample, *, group=0, **fields):
        """Start the hook for this payload sample, and return its process."""
        data = self.payload(sample, **fields)
        command = self.hooks[data["hook_event_name"]][group]["hooks"][0]["command"]
        source = self.project.world.root / f"payload-{uuid.uuid4()}.json"
        source.write_text(json.dumps(data))
        with source.open() as stdin:
            source.unlink()
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            started_at = time.perf_counter()
            hook = subprocess.Popen(["sh", "-c", command], cwd=self.cwd, env=self.env, stdin=stdin, text=True, **pipes)
        hook.started_at = started_at
        return hook

    def hook(self, sample, **fields):
        """The hook's JSON answer; {} if it printed nothing."""
        return answer_of(self.spawn(sample, **fields))

    def begin(self):
        """Start the session, and return the context it is given."""
        return _told(self.hook("session_start"))

    def prompt(self):
        self.turn = str(uuid.uuid4())
        return _told(self.hook("user_prompt_submit"))

    def write(self, name, text):
        """Write a file with the client's edit tool, unless denied. Returns what the hooks told the agent."""
        if self.client == "claude":
            samples = "pre_tool_use_write", "post_tool_use_write"
            given = {"file_path": str(self.cwd / name), "content": text}
        else:
            samples = "pre_tool_use_apply_patch_add", "post_tool_use_apply_patch"
            added = "".join(f"+{line}\n" for line in text.splitlines())
            given = {"command": f"*** Begin Patch\n*** Add File: {name}\n{added}*** End Patch\n"}
        return self._tool(samples, given, lambda: Project(self.project.world, self.cwd).write(name, text))

    def shell(self, command):
        """Really run a command with the client's shell tool, unless denied."""

        def run():
            subprocess.run(["sh", "-c", command], cwd=self.cwd, env=self.env, check=True)

        return self._tool(("pre_tool_use_bash", "post_tool_use_bash"), {"command": command}, run)

    def report(self, summary, *questions):
        return self.write("STATUS.md", status_text(*questions, summary=summary))

    def stop(self, **fields):
        """The reason why the stop was blocked; empty if it passed."""
        return self.hook("stop", **fields).get("reason", "")

    def _tool(self, samples, given, effect):
        before = self.hook(samples[0], tool_input=given)
        if before.get("hookSpecificOutput", {}).get("permissionDecision") == "deny":
            return _told(before)
        effect()
        return _told(before) + _told(self.hook(samples[1], tool_input=given))


def answer_of(process):
    out, err = process.communicate(timeout=120)
    assert (process.returncode, err) == (0, "")
    return json.loads(out) if out else {}


def _told(answer):
    specific = answer.get("hookSpecificOutput", {})
    return specific.get("permissionDecisionReason") or specific.get("additionalContext", "")
