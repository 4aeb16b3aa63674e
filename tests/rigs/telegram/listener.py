"""A loopback HTTP server whose connections can be cut."""

from __future__ import annotations

import contextlib
import json
import select
import socket
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from typing import Any

from tests.rigs.telegram.wire import to_int


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args: Any) -> None:  # the path holds the token
        pass

    def _body(self) -> bytes:
        if "chunked" not in self.headers.get("Transfer-Encoding", "").lower():
            return self.rfile.read(to_int(self.headers.get("Content-Length")))
        chunks = []
        while size := int(self.rfile.readline().split(b";")[0], 16):
            chunks.append(self.rfile.read(size))
            self.rfile.readline()
        self.rfile.readline()
        return b"".join(chunks)

    def do_POST(self) -> None:
        content_type = self.headers.get("Content-Type", "")
        request = self._body()
        is_whole = len(request) >= to_int(self.headers.get("Content-Length"))  # a sender can die halfway
        status, payload = self.server.serve(self.path, content_type, request, self.connection) if is_whole else (0, {})
        if not status:
            self.close_connection = True
            return
        body = json.dumps(payload).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if "parameters" in payload:
            self.send_header("Retry-After", str(payload["parameters"]["retry_after"]))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST


def gone(connection: socket.socket) -> bool:
    try:
        return bool(select.select([connection], [], [], 0)[0]) and not connection.recv(1, socket.MSG_PEEK)
    except (OSError, ValueError):
        return True


class Listener:
    """Hands each request to serve(path, content type, body, connection), which returns (status, payload)."""

    def __init__(self, port: int, serve: Callable[..., tuple[int, dict]]):
        self.port, self.serve = port, serve
        self._socket: socket.socket | None = None
        self._acceptor: threading.Thread | None = None
        self._connections: set[socket.socket] = set()

    @property
    def listening(self) -> bool:
        return self._acceptor is not None

    def bind(self) -> None:
        self._socket = socket.socket()
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._socket.bind(("127.0.0.1", self.port))
        self.port = self._socket.getsockname()[1]

    def listen(self) -> None:
        listener = self._socket
        listener.listen(128)
        listener.settimeout(0.05)

        def converse(connection: socket.socket, address: Any) -> None:
            try:
                _Handler(connection, address, self)
            except OSError:
                pass
            finally:
                self._connections.discard(connection)
                connection.close()

        def accept() -> None:
            while self._socket is listener:
                try:
                    connection, address = listener.accept()
                except OSError:
                    continue
                connection.settimeout(None)
                self._connections.add(connection)
                threading.Thread(target=converse, args=(connection, address), daemon=True).start()

        self._acceptor = threading.Thread(target=accept, daemon=True)
        self._acceptor.start()

    def close(self) -> None:
        listener, self._socket = self._socket, None
        if self._acceptor:
            self._acceptor.join()
            self._acceptor = None
        if listener:
            listener.close()
        for connection in list(self._connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
