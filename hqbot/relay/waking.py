"""Starts a turn in an idle session that has mail: Claude through its waiting hook, Codex through `codex queue`."""

import math
import os
import secrets
import subprocess
import threading
import time
from collections.abc import Iterator
from typing import Any

from hqbot import limits
from hqbot.asks import mail
from hqbot.asks.mail import Letter
from hqbot.gate.event import Moment, Verdict
from hqbot.gate.rule import Finding, Scene
from hqbot.locales import t
from hqbot.projects import sessions
from hqbot.projects.home import Home
from hqbot.store import events

GRACE_SECONDS = 5  # since the latest letter: time for Undo, and for the next answer of a burst
LONGEST_WAIT_SECONDS = 12 * 3600 - 60  # ahead of the hook's own timeout
_QUEUE_SECONDS = 60
# Enough to find the same Codex again. The rest of a hook's environment may hold keys.
_CODEX_VARIABLES = ("PATH", "HOME", "CODEX_HOME")
_CODEX_INTERRUPTED = ("codex", Moment.INTERRUPTED)


def follow(scene: Scene) -> Iterator[Finding]:
    event, home = scene.event, scene.folder.home
    if event.is_subagent:
        return
    # After an interrupt Codex holds its queue back, and would start a needless turn after the user's next one.
    if event.moment in (Moment.PROMPT, Moment.SESSION_END) or (event.client, event.moment) == _CODEX_INTERRUPTED:
        mail.set_sleeper(home.db, event.session, None)
        mail.refresh_outlooks(home.db)
    elif event.is_headless or not home.settings.wake:
        return
    elif event.moment is Moment.WAKE:
        yield Finding("say", wait=_WaitingHook(home, event.session))
    elif event.client == "codex":
        env = {name: event.env[name] for name in _CODEX_VARIABLES if name in event.env}
        mail.set_sleeper(home.db, event.session, {"env": env})


class _WaitingHook:
    """Each stop starts one, and only the latest may wake the session."""

    def __init__(self, home: Home, session_id: str) -> None:
        self._home, self._session_id = home, session_id
        self._means = {"hook": secrets.token_hex(8)}
        self._deadline = time.time() + LONGEST_WAIT_SECONDS
        mail.set_sleeper(home.db, session_id, self._means)

    def poll(self) -> Verdict | None:
        is_latest = mail.sleepers(self._home.db).get(self._session_id) == self._means
        if not is_latest or time.time() > self._deadline:
            self.abandon()
            return Verdict()
        text, letters = mail.compose(_due(self._home, self._session_id), limits.AGENT_CONTEXT_BYTES)
        if not letters:
            return None
        self.abandon()
        return Verdict(refusal=text, letters=letters)

    def abandon(self) -> None:
        _replace(self._home, self._session_id, self._means, None)


def _due(home: Home, session_id: str) -> list[Letter]:
    """The session's mail, if it is time to wake it for that."""
    if not home.db.value("SELECT 1 FROM mail WHERE told_at IS NULL AND session IN ('', ?)", session_id):
        return []
    visits = sessions.by_id(home.db, session_id)
    # Claude's two Stop hooks start together, and the gate's may yet send it back to work.
    if {visit.phase for visit in visits} - {"ended"} != {"idle"}:
        return []
    due: dict[int, Letter] = {}
    for folder in filter(None, (home.folder_by_id(visit.folder_id) for visit in visits)):
        reader, _ = mail.reader(folder, "")
        addresses = (session_id, "") if reader and reader.id == session_id else (session_id,)
        due |= {letter.id: letter for letter in mail.unread(folder, session_id) if letter.session in addresses}
    is_settled = all(time.time() - letter.at >= GRACE_SECONDS for letter in due.values())
    return [due[number] for number in sorted(due)] if is_settled else []


def forget_hooks(home: Home) -> None:
    """They were cut off when the bot stopped."""
    for session_id, means in mail.sleepers(home.db).items():
        if "hook" in means or not home.settings.wake:
            mail.set_sleeper(home.db, session_id, None)


def tend(home: Home) -> None:
    for session_id, means in mail.sleepers(home.db).items():
        visits = sessions.by_id(home.db, session_id)
        is_alive = any(visit.is_alive and home.folder_by_id(visit.folder_id) for visit in visits)
        if not is_alive:
            _replace(home, session_id, means, None)
        elif time.time() > means.get("starts_by", math.inf):
            _count_as_ended(home, session_id, means)
        elif set(means) == {"env"} and (due := _due(home, session_id)):
            queued = means | {"starts_by": time.time() + _QUEUE_SECONDS}
            if _replace(home, session_id, means, queued):
                mail.readdress(home.db, due, session_id)  # a turn that missed them would be woken again and again
                threading.Thread(target=_queue, args=(home, session_id, queued), daemon=True).start()


def _count_as_ended(home: Home, session_id: str, means: dict[str, Any]) -> None:
    """Nobody took the queued message. A closed terminal reports no end, and any hook revives the session."""
    with home.db.transaction():
        if _replace(home, session_id, means, None):
            for visit in sessions.by_id(home.db, session_id):
                if visit.phase == "idle":
                    sessions.change(home.db, visit, phase="ended")


def _replace(home: Home, session_id: str, old: dict[str, Any], new: dict[str, Any] | None) -> bool:
    """Unless a hook has moved the session on meanwhile."""
    with home.db.transaction():
        if is_unchanged := mail.sleepers(home.db).get(session_id) == old:
            mail.set_sleeper(home.db, session_id, new)
        return is_unchanged


def _queue(home: Home, session_id: str, means: dict[str, Any]) -> None:
    """Codex takes the message for the user's own, so it holds nobody's words. The turn's first hook brings those."""
    env = means["env"]
    path = os.pathsep.join(filter(None, [env.get("PATH"), os.environ.get("PATH")]))

    def run(*options: str) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            ["codex", "queue", *options, "--thread", session_id, "--message", t("relay.nudge")],
            cwd=home.path,
            env=env | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_QUEUE_SECONDS,
        )

    try:
        done = run()
        # On a loaded machine Codex can miss its own background server at first, and then wants it named.
        if done.returncode and b"use --remote" in done.stderr:
            done = run("--remote", "unix://")
        done.check_returncode()
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        cause = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()[-300:] or error
        folder_id = sessions.by_id(home.db, session_id)[0].folder_id
        events.record(home.db, folder_id, "wake", "error", t("relay.wake_failed", cause=cause), session_id)
        _replace(home, session_id, means, None)
