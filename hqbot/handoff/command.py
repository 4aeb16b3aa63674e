"""Running the owner's reviewer command once."""

import json
import os
import re
import shlex
import threading
from dataclasses import dataclass

from hqbot import limits
from hqbot.errors import HqError
from hqbot.gate import environment
from hqbot.locales import t
from hqbot.projects import process
from hqbot.projects.home import Folder
from hqbot.projects.sessions import CLIENT_NAMES
from hqbot.redact import redact

# The author can write the project's client settings, so hooks, rules and MCP servers from there must not count.
READY = {
    "claude": "claude -p --safe-mode --setting-sources user --strict-mcp-config --tools Read,Grep,Glob"
    " --permission-mode dontAsk --no-session-persistence",
    "codex": "codex exec --sandbox read-only -c approval_policy=never --ignore-rules --disable hooks --disable apps"
    " --disable plugins -c 'notify=[]' --ephemeral --skip-git-repo-check",
}
_ERROR_TAIL_BYTES = 600


@dataclass(frozen=True)
class Attempt:
    review: str = ""
    failure: str = ""
    errors: str = ""  # the end of what it wrote to stderr


def reviewer_name(setting: str) -> str:
    """The agent that the command starts, if it names one."""
    named = re.search(rf"(?<![\w.])({'|'.join(CLIENT_NAMES)})(?![a-z/])", setting.lower())
    return CLIENT_NAMES[named[1]] if named else t("handoff.custom_reviewer")


def run(folder: Folder, brief: str, cancel: threading.Event) -> Attempt:
    """The brief is its stdin and the review its stdout. Raises process.Interrupted if hqbot is shutting down."""
    policy, log = folder.project.policy, folder.home.path / f"reviewer-{folder.id}.log"
    env = environment.for_commands(environment.without_caller(folder))
    # The rest of the PATH is the last agent's, which must not get to choose what `codex` means.
    env["PATH"] = os.pathsep.join([*os.get_exec_path(), *os.get_exec_path(env)])

    def shell(command: str, stdin: str = "") -> str:
        line = f"exec 2>{shlex.quote(str(log))}\n{command}"
        seconds = policy.reviewer_timeout
        outcome = process.run(line, cwd=folder.path, env=env, timeout=seconds, log=None, stdin=stdin, cancel=cancel)
        if outcome.exit_code is None:
            raise HqError(t("handoff.timed_out", seconds=seconds))
        if outcome.exit_code:
            raise HqError(t("handoff.crashed", code=outcome.exit_code))
        return outcome.output

    log.write_bytes(b"")
    try:
        ready = policy.reviewer.strip().lower()
        command = READY.get(ready, policy.reviewer)
        if ready == "codex":
            command += _without_mcp_servers(shell("codex mcp list --json"))
        review = shell(command, brief)
        if not review.strip():
            raise HqError(t("handoff.printed_nothing"))
        if len(review) > limits.HANDOFF_NOTE_CHARACTERS:
            raise HqError(t("handoff.printed_too_much", limit=limits.HANDOFF_NOTE_CHARACTERS))
    except process.Interrupted:
        raise
    except HqError as error:
        with log.open("rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - _ERROR_TAIL_BYTES, 0))
            return Attempt(failure=str(error), errors=redact(file.read().decode(errors="replace")).strip())
    return Attempt(review)


def _without_mcp_servers(listing: str) -> str:
    """They run outside Codex's sandbox, and can be turned off only by name."""
    try:
        off = ",".join(f"{json.dumps(server['name'])}={{enabled=false}}" for server in json.loads(listing))
    except (ValueError, TypeError, KeyError):
        raise HqError(t("handoff.mcp_unknown")) from None
    return f" -c {shlex.quote(f'mcp_servers={{{off}}}')}"
