"""The demo's throw-away home and project, with a real bot behind the real hooks. Only the agent is scripted."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from hqbot import files, locales
from hqbot.care import presence
from hqbot.enrol import entries, hook_file
from hqbot.errors import HqError
from hqbot.locales import t

PROJECT = "shop"
CODE = "def total(price, percent_off):\n    return {}\n"
_CHECK = """\
from prices import total

if (found := total(80, 25)) != 60:
    raise SystemExit(f"total(80, 25) is {found}, expected 60")
"""


class Stage:
    def __init__(self, root: Path, env: Mapping[str, str]) -> None:
        self.home, self.project = root / "home", root / PROJECT
        # Built from nothing, so that neither the user's token nor their settings can reach this bot.
        self.env = {
            "PATH": f"{Path(sys.executable).parent}:{env.get('PATH', '')}",
            "HOME": str(root),
            "PYTHONUTF8": "1",
            "HQBOT_HOME": str(self.home),
            "HQBOT_LANGUAGE": locales.language(),
            "HQBOT_OWNER_NAME": t("demo.owner"),
            "HQBOT_TIMEZONE": "UTC",
            **dict.fromkeys(("HQBOT_MORNING_BRIEF", "HQBOT_EVENING_BRIEF", "HQBOT_WAKE"), "off"),
        }

    def hqbot(self, *arguments: str) -> str:
        return self._run([*presence.HQBOT, *arguments])

    def hook(self, event: str, **fields: object) -> str:
        """Call the hook as Claude Code would, and return what the agent is told."""
        command = hook_file.read(self.project / entries.FILES["claude"])[event][0]["hooks"][0]["command"]
        payload = {"session_id": "demo", "cwd": str(self.project), "hook_event_name": event, **fields}
        answer = json.loads(self._run(["sh", "-c", command], json.dumps(payload)) or "{}")
        told = answer.get("reason") or answer.get("hookSpecificOutput", {}).get("additionalContext", "")
        return str(told).replace(f"{self.project}/", "")

    def edit(self, name: str, text: str) -> None:
        """Write a file as the agent."""
        tool = {"tool_name": "Write", "tool_input": {"file_path": str(self.project / name), "content": text}}
        self.hook("PreToolUse", **tool)
        files.write(self.project / name, text)
        self.hook("PostToolUse", **tool)

    def _run(self, command: list[str], given: str = "") -> str:
        done = subprocess.run(
            command, cwd=self.project, env=self.env, input=given, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            raise HqError(t("demo.failed", cause=done.stderr.strip()))
        return done.stdout.strip()


def status_text(summary: str, question: str = "") -> str:
    return f"---\nhq: 1\nstate: active\n---\n# {PROJECT}\n\n> {summary}\n\n## ❓ {t('demo.waiting')}\n\n{question}\n"


@contextmanager
def staged(env: Mapping[str, str]) -> Iterator[Stage]:
    with tempfile.TemporaryDirectory(prefix="hqbot-demo-") as root:
        stage = Stage(Path(root).resolve(), env)
        stage.project.mkdir()
        for name, text in {
            "prices.py": CODE.format("price"),
            "check.py": _CHECK,
            "STATUS.md": status_text(t("demo.summary_before")),
            "ACCEPTANCE.md": "```hq-checks\nquick prices python3 -B check.py\n```\n",
        }.items():
            files.write(stage.project / name, text)
        stage.hqbot("init")
        with _running(stage):
            yield stage


@contextmanager
def _running(stage: Stage) -> Iterator[None]:
    quiet, command = subprocess.DEVNULL, [*presence.HQBOT, "run"]
    with subprocess.Popen(command, env=stage.env, stdin=quiet, stdout=quiet, stderr=subprocess.PIPE) as bot:
        try:
            presence.comes_true(lambda: bot.poll() is not None or presence.answers(stage.home), presence.START_SECONDS)
            if not presence.answers(stage.home):
                bot.kill()
                raise HqError(t("demo.failed", cause=bot.communicate()[1].decode(errors="replace").strip()))
            yield
        finally:
            bot.terminate()
