"""The hooks that wait, against a socket that the test answers."""

import os
import socket
import subprocess
import sys

import pytest

from hqbot import hook


@pytest.fixture
def listen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def listen():
        (tmp_path / hook.SOCKET).unlink(missing_ok=True)
        server = socket.create_server(hook.SOCKET, family=socket.AF_UNIX)
        server.settimeout(30)
        return server

    return listen


def start(event, **env):
    command = [sys.executable, "-I", "-S", hook.__file__, os.getcwd(), "claude", event]
    return subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)


def request_to(server):
    connection, _ = server.accept()
    assert connection.recv(65536).startswith(b"POST /hook/claude/")
    return connection


def test_an_idle_agent_can_still_be_woken_after_the_bot_restarts(listen):
    with listen() as server:
        waiting = start("Wake")
        first = request_to(server)
    first.close()
    with listen() as server, request_to(server) as connection:
        connection.sendall(b"HTTP/1.0 200 OK\r\n\r\n\1\0Approved.\00075\0")
    assert (waiting.communicate(timeout=30)[1], waiting.returncode) == (b"Approved.", 75)


def test_a_permission_request_is_never_sent_twice(listen):
    with listen() as server:
        waiting = start("PermissionRequest")
        request_to(server).close()
        assert (waiting.communicate(timeout=30)[1], waiting.returncode) == (b"", 0)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_hook_whose_agent_has_died_hangs_up_and_takes_no_answer(listen):
    agent = subprocess.Popen(["true"])
    agent.wait()
    with listen() as server:
        waiting = start("Wake", CLAUDE_PID=str(agent.pid))
        with request_to(server) as connection:
            connection.sendall(b"HTTP/1.0 200 OK\r\n\r\n\1\0Approved.\00075\0")
    assert (waiting.communicate(timeout=30)[1], waiting.returncode) == (b"", 0)
