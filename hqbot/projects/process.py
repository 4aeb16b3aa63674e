"""Running a shell command so that nothing of it outlives the call, or hqbot."""

import os
import selectors
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects import output, reaper

_CHUNK = 65536
_LARGEST_PIPE_CHUNKS = 16
# A threading.Event cannot be selected on. Output, exit and stop_all() all wake the loop at once.
_CANCEL_NOTICED_SECONDS = 0.05
# The second read returns only when our end of the pipe closes, that is, when we have died.
_WATCHDOG = 'read leader || exit; read _; exec "$0" -I -S "$1" "$leader" "$2"'


class Interrupted(HqError):
    """hqbot is shutting down or the caller has left, so the command's end says nothing about the code."""


@dataclass(frozen=True)
class Outcome:
    exit_code: int | None
    timed_out: bool
    seconds: float
    output: str

    def tail(self, lines: int = 20, characters: int = 1500) -> str:
        return "\n".join(self.output.rstrip()[-characters:].split("\n")[-lines:])


@dataclass(eq=False)
class _Run:
    id: str = field(default_factory=lambda: os.urandom(12).hex())
    leader: int | None = None
    interrupted: bool = False


_running: set[_Run] = set()


def run(
    command: str,
    *,
    cwd: Path,
    env: Mapping[str, str],
    timeout: float,
    log: Path | None,
    stdin: str = "",
    cancel: threading.Event | None = None,
) -> Outcome:
    """`exit_code` is None if the command timed out or was cancelled, and 128 + N if signal N ended it."""
    this, capture, started = _Run(), output.Capture(), time.monotonic()
    _running.add(this)
    try:
        with _supervised(this, command, cwd, env, capture) as child:
            code = _follow(child, stdin.encode(errors="replace"), capture, started + timeout, cancel)
            seconds = time.monotonic() - started
    finally:
        _running.discard(this)
    if this.interrupted:
        raise Interrupted(t("snapshots.interrupted"))
    text = capture.text()
    if log:
        output.save(log, text)
    if code is None:
        return Outcome(None, not (cancel and cancel.is_set()), seconds, text)
    return Outcome(128 - code if code < 0 else code, False, seconds, text)


def stop_all() -> None:
    """End every running command; their run() calls raise Interrupted."""
    runs = _running.copy()
    for each in runs:
        each.interrupted = True
    for each in runs:
        if each.leader:
            reaper.end(each.leader, each.id)


@contextmanager
def _supervised(
    this: _Run, command: str, cwd: Path, env: Mapping[str, str], capture: output.Capture
) -> Iterator[subprocess.Popen[bytes]]:
    shell = shutil.which("bash", path=env.get("PATH")) or shutil.which("bash", path=os.defpath) or "/bin/sh"
    with ExitStack() as stack:
        watchdog = stack.enter_context(_start(["/bin/sh", "-c", _WATCHDOG, sys.executable, reaper.__file__, this.id]))
        stack.callback(watchdog.kill)
        child = stack.enter_context(_start([shell, "-c", command], cwd, {**env, reaper.MARKER_PREFIX + this.id: "1"}))
        assert watchdog.stdin and child.stdout
        stack.callback(_drain, child.stdout.fileno(), capture)
        stack.callback(reaper.end, child.pid, this.id)
        this.leader = child.pid
        watchdog.stdin.write(b"%d\n" % child.pid)
        if this.interrupted:
            child.kill()
        yield child


def _start(
    arguments: list[str], cwd: Path = Path("/"), env: Mapping[str, str] | None = None
) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            arguments,
            cwd=cwd,
            env=env or {},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        if not os.path.isdir(cwd):
            raise HqError(t("snapshots.folder_missing", folder=cwd.name)) from error
        raise HqError(t("snapshots.cannot_start", cause=error)) from error


def _follow(
    child: subprocess.Popen[bytes],
    text: bytes,
    capture: output.Capture,
    deadline: float,
    cancel: threading.Event | None,
) -> int | None:
    assert child.stdin and child.stdout
    unsent = memoryview(text)
    os.set_blocking(child.stdin.fileno(), False)
    with _exit_signal(child) as exited, selectors.DefaultSelector() as selector:
        selector.register(exited, selectors.EVENT_READ)
        selector.register(child.stdout, selectors.EVENT_READ)
        selector.register(child.stdin, selectors.EVENT_WRITE)
        while (left := deadline - time.monotonic()) > 0 and not (cancel and cancel.is_set()):
            for key, _ in selector.select(min(left, _CANCEL_NOTICED_SECONDS if cancel else 3600)):
                if key.fileobj is exited:
                    return child.returncode
                if key.fileobj is child.stdin:
                    unsent = _feed(key.fd, unsent)
                    if not unsent:
                        selector.unregister(child.stdin)
                        child.stdin.close()
                elif data := os.read(key.fd, _CHUNK):
                    capture.add(data)
                else:
                    selector.unregister(child.stdout)
    return None


def _exit_signal(child: subprocess.Popen[bytes]) -> socket.socket:
    """Becomes readable when the child has exited, whoever still holds its pipes."""
    ours, theirs = socket.socketpair()

    def wait() -> None:
        with theirs:
            child.wait()

    threading.Thread(target=wait, daemon=True).start()
    return ours


def _feed(descriptor: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(descriptor, unsent[:_CHUNK]) :]
    except BlockingIOError:
        return unsent
    except BrokenPipeError:
        return unsent[:0]


def _drain(descriptor: int, capture: output.Capture) -> None:
    os.set_blocking(descriptor, False)
    with suppress(BlockingIOError):
        for _ in range(_LARGEST_PIPE_CHUNKS):
            capture.add(os.read(descriptor, _CHUNK))
