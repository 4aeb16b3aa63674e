"""The running fake: routing, the record of calls and injected faults."""

from __future__ import annotations

import re
import socket
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.rigs.telegram.api import BotApi
from tests.rigs.telegram.listener import Listener, gone
from tests.rigs.telegram.records import Call
from tests.rigs.telegram.wire import ApiError, Hangup, bad, read_body, to_int


class FakeTelegram(BotApi):
    """`answer_window`: seconds a tap can be answered (Telegram publishes no figure).

    `poll_throttle`: like the real server, hold a getUpdates that repeats the previous offset
    within 3 s for up to 3 s. It slows a bot's shutdown; pass False for quick tests.
    """

    def __init__(
        self,
        token: str = "123456:TEST-TOKEN",
        *,
        port: int = 0,
        username: str = "fake_hq_bot",
        answer_window: float = 15.0,
        poll_throttle: bool = True,
    ):
        me = {"id": to_int(token, 1), "is_bot": True, "first_name": "Fake", "username": username}
        super().__init__(me, answer_window, poll_throttle)
        self.token = token
        self.calls: list[Call] = []  # every request, in order of arrival
        self._faults: list[dict] = []
        self.reply_seconds: dict[str, float] = {}  # by method: how long after taking effect it is answered
        self._listener = Listener(port, self._serve)

    @property
    def port(self) -> int:
        return self._listener.port

    @property
    def base_url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def start(self) -> FakeTelegram:
        self._listener.bind()
        self._listener.listen()
        return self

    def stop(self) -> None:
        self._listener.close()

    def __enter__(self) -> FakeTelegram:
        return self.start()

    def __exit__(self, *exc: Any) -> None:
        self.stop()

    def down(self, is_down: bool = True, *, hang: bool = False) -> None:
        """Cut open connections and refuse new ones; with hang=True, take requests but stay mute.

        The user can still say() and tap() meanwhile; those updates queue up and age.
        """
        self._hang = is_down and hang
        if is_down and not hang:
            self._listener.close()
            self._listener.bind()  # keep the port, without listening
        elif not self._listener.listening:
            self._listener.listen()

    def fail_next(
        self,
        method: str,
        status: int,
        n: int = 1,
        retry_after: int | None = None,
        *,
        description: str | None = None,
        after: bool = False,
    ) -> None:
        """Fail the next n calls of `method` ("*": any). Status 0 drops the connection.

        With after=True the call takes effect first, so only the answer is lost. A long poll
        already waiting is not affected.
        """
        if status == 429:
            retry_after = retry_after or 1
        default = {
            400: "Bad Request: injected failure",
            401: "Unauthorized",
            403: "Forbidden: bot was blocked by the user",
            404: "Not Found",
            409: "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running",
            429: f"Too Many Requests: retry after {retry_after}",
            502: "Bad Gateway",
            504: "Gateway Timeout",
        }.get(status, "Internal Server Error")
        error = (status, description or default, retry_after)
        with self._lock:
            self._faults += [{"method": method.lower(), "error": error, "after": after}] * n

    def has_recovered(self, method: str) -> bool:
        """Whether no fault waits for `method`, and its last finished call, if any, got through."""
        with self._lock:
            waiting = any(fault["method"] == method.lower() for fault in self._faults)
        last = next((c for c in reversed(self.calls) if c.method == method and c.status is not None), None)
        return not waiting and (last is None or not (last.injected or last.status == 0))

    @property
    def rejected(self) -> list[Call]:
        """Calls the server refused on their merits; injected faults are left out."""
        return [c for c in list(self.calls) if c.status and c.status != 200 and not c.injected]

    @property
    def polling(self) -> bool:
        """Whether a long poll is waiting: a good sign that the bot has started."""
        return self._poller is not None

    def wait(self, predicate: Callable[[], Any], timeout: float = 10.0) -> Any:
        """Return predicate()'s first true value, or raise TimeoutError. It blocks the thread."""
        deadline = time.monotonic() + timeout
        while not (value := predicate()):
            if time.monotonic() > deadline:
                recent = [(c.method, c.status, c.error) for c in self.calls[-8:]]
                raise TimeoutError(f"not true after {timeout} s; last calls: {recent}")
            time.sleep(0.01)
        return value

    def _serve(self, target: str, content_type: str, body: bytes, connection: socket.socket) -> tuple[int, dict]:
        url = urlsplit(target)
        route = re.fullmatch(r"/bot([^/]+)/([^/]*)", unquote(url.path))
        call = Call(route[2] if route else "?", dict(parse_qsl(url.query)), self.now())
        self.calls.append(call)
        fault: dict = {}
        try:
            self._while_hung(connection)
            if not route:
                raise ApiError(404, "Not Found")
            if route[1] != self.token:
                raise ApiError(401, "Unauthorized")
            try:
                params, call.files = read_body(content_type, body)
            except (ValueError, AttributeError):
                raise bad("can't parse the request body, or it is not UTF-8") from None
            call.params.update(params)
            if sum(len(data) for _, data in call.files.values()) > 50 * 2**20:
                raise ApiError(413, "Request Entity Too Large")
            name = call.method.lower()
            with self._lock:
                fault = next((f for f in self._faults if f["method"] in (name, "*")), {})
                if fault:
                    self._faults.remove(fault)
                if not fault or fault["after"]:
                    action = getattr(self, "_api_" + name, None)
                    if action is None:
                        raise ApiError(404, "Not Found: method not found")
                    call.result = action(call, connection) if name == "getupdates" else action(call)
            self._while_hung(connection)
            time.sleep(self.reply_seconds.get(call.method, 0))
            if fault:
                call.injected = True
                raise ApiError(*fault["error"])
            call.status = 200
            return 200, {"ok": True, "result": call.result}
        except Hangup:
            error = ApiError(0, "")
        except ApiError as refusal:
            error = refusal
        except Exception as surprise:  # an odd request, or a gap in this fake: make it visible
            error = ApiError(500, f"Internal Server Error: the fake: {surprise!r}")
        call.error, call.status = error.description if error.status else None, error.status
        payload = {"ok": False, "error_code": error.status, "description": error.description}
        if error.retry_after:
            payload["parameters"] = {"retry_after": error.retry_after}
        return error.status, payload

    def _while_hung(self, connection: socket.socket) -> None:
        if self._hang:
            while self._hang and not gone(connection):
                time.sleep(0.02)
            raise Hangup
