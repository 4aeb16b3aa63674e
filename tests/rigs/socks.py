"""A SOCKS5 proxy on loopback that leads to one loopback port, whatever it is asked for."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


@contextmanager
def socks_proxy(target_port):
    """Yields its own port, and a list that gains the request of each connection."""
    requests = []

    def relay(client, *_):
        client.recv(64)
        client.sendall(b"\x05\x00")
        requests.append(client.recv(512))
        client.sendall(b"\x05\x00\x00\x01" + bytes(6))
        with suppress(OSError), socket.create_connection(("127.0.0.1", target_port)) as target:
            while data := (source := select.select([client, target], [], [])[0][0]).recv(65536):
                (target if source is client else client).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_address[1], requests
        finally:
            server.shutdown()
