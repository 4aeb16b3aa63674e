"""What agents run: `hook.py HOME CLIENT EVENT`. It forwards bytes to the bot and decides nothing.

It runs on every tool call, so it imports only built-in modules: `socket` and `json` alone would double its cost.
Whatever goes wrong, it prints nothing and the agent goes on.
"""

import _socket
import posix
import sys
import time

SOCKET = "hqbot.sock"
MISSED = "missed-hooks"
# A live bot sends a byte every second while it works, so this much silence means that it is frozen.
_SILENCE_SECONDS = 4
HEARTBEAT = b"\1"
_MOST_BYTES = 16 * 1024 * 1024 + 1
_MOST_MISSED_BYTES = 4 * 1024 * 1024
_RESTART_SECONDS = 10
_HEADERS_END = b"\r\n\r\n"


def exchange(home: str, route: str, payload: bytes, caller: int = 0, *, echo: bool = False) -> tuple[int, bytes, bytes]:
    """Returns the exit code, stdout and stderr that the bot asks for. Raises OSError or ValueError without them.

    With `echo`, stdout is printed as it arrives instead. It hangs up when the process `caller` has died, so that the
    bot does not take an answer for delivered.
    """
    environment = b"\0".join(name + b"=" + value for name, value in posix.environ.items())
    body = environment + b"\0\0" + payload
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.settimeout(_SILENCE_SECONDS)
        _connect(connection, home)
        connection.sendall(f"POST {route} HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
        reply = b""
        while data := connection.recv(1 << 20):
            reply += data.replace(HEARTBEAT, b"")
            if echo:
                reply = _without_echoed(reply)
            if caller:
                posix.kill(caller, 0)
    finally:
        connection.close()
    out, err, code, _ = reply.partition(_HEADERS_END)[2].split(b"\0")
    return int(code), out, err


def _without_echoed(reply: bytes) -> bytes:
    headers, gap, body = reply.partition(_HEADERS_END)
    out, separator, rest = body.partition(b"\0")
    if headers.split()[1:2] == [b"200"]:
        show(out, b"")
    return headers + gap + separator + rest


def show(out: bytes, err: bytes) -> None:
    for descriptor, data in ((1, out), (2, err)):
        while data:
            try:
                data = data[posix.write(descriptor, data) :]
            except BrokenPipeError:  # `| head` has seen enough, which is no reason to run the command again
                break


def _connect(connection: _socket.socket, home: str) -> None:
    # By a relative name, since a socket's path may not be much longer than 100 bytes.
    start = posix.open(".", posix.O_RDONLY)  # has no name if the agent has just removed its worktree
    try:
        posix.chdir(home)
        connection.connect(SOCKET)
    finally:
        posix.fchdir(start)
        posix.close(start)


def _ask(home: str, client: str, event: str, payload: bytes) -> tuple[int, bytes, bytes]:
    """An idle agent stays wakeable across a restart of the bot, but never waits for one that was not running."""
    may_wait_long = client == "claude" and event in ("Wake", "PermissionRequest")
    pid = posix.environ.get(b"CLAUDE_PID", b"") if may_wait_long else b""
    deadline = 0.0
    while True:
        try:
            return exchange(home, f"/hook/{client}/{event}", payload, int(pid) if pid.isdigit() else 0)
        except (ValueError, ConnectionResetError):  # the bot went away without a reply
            if event != "Wake" or time.monotonic() < deadline:
                raise
            deadline = time.monotonic() + _RESTART_SECONDS
        except (FileNotFoundError, ConnectionRefusedError):
            if time.monotonic() > deadline:
                raise
        time.sleep(0.5)


def _note_missed(home: str, event: str) -> None:
    with open(f"{home}/{MISSED}", "ab") as file:
        if file.tell() < _MOST_MISSED_BYTES:
            file.write(event.encode() + b"\t" + posix.getcwdb() + b"\n")


def main(home: str, client: str, event: str) -> int:
    payload = sys.stdin.buffer.read(_MOST_BYTES)
    while sys.stdin.buffer.read(1 << 20):  # a client that cannot finish writing reports an error
        pass
    if b"HQBOT_NESTED" in posix.environ:
        return 0
    try:
        code, out, err = _ask(home, client, event, payload)
    except (OSError, ValueError):
        if event in ("UserPromptSubmit", "PreToolUse", "Stop"):
            _note_missed(home, event)
        return 0
    if len(payload) == _MOST_BYTES and event == "PreToolUse":  # the bot has not learned that a tool ran
        _note_missed(home, event)
    show(out, err)
    return code


if __name__ == "__main__":
    try:
        posix._exit(main(*sys.argv[1:]))
    except Exception:
        posix._exit(0)
