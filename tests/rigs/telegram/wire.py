"""Request bodies and refusals, in the Bot API's own forms."""

from __future__ import annotations

import email.parser
import email.policy
import json
import re
from typing import Any
from urllib.parse import parse_qsl


class ApiError(Exception):
    def __init__(self, status: int, description: str, retry_after: int | None = None):
        super().__init__(description)
        self.status, self.description, self.retry_after = status, description, retry_after


class Hangup(Exception):
    """Close the connection without an answer."""


def bad(text: str) -> ApiError:
    return ApiError(400, "Bad Request: " + text)


def to_int(value: Any, default: int = 0) -> int:
    match = re.match(r"-?[0-9]+", str(value or ""))
    return int(match[0]) if match else default


def flag(value: Any) -> bool:
    return str(value).strip().lower() in ("true", "yes", "1")


def json_param(params: dict, key: str, what: str, kind: type) -> Any:
    if not params.get(key):
        return kind()
    try:
        value = json.loads(params[key])
    except ValueError:
        value = None
    if not isinstance(value, kind):
        raise bad(f"can't parse {what} JSON object")
    return value


def read_body(content_type: str, body: bytes) -> tuple[dict, dict]:
    params, files = {}, {}
    kind = content_type.lower()
    if not body:
        pass
    elif "multipart/form-data" in kind:
        head = b"Content-Type: " + content_type.encode("latin-1") + b"\r\n\r\n"
        for part in email.parser.BytesParser(policy=email.policy.HTTP).parsebytes(head + body).iter_parts():
            name = part.get_param("name", header="content-disposition")
            data = part.get_payload(decode=True) or b""
            if part.get_filename() is None:
                params[name] = data.decode()
            else:
                files[name] = (part.get_filename(), data)
    elif "application/json" in kind:
        for key, value in json.loads(body).items():
            params[key] = value if isinstance(value, str) else json.dumps(value)
            params[key].encode()  # refuse lone surrogates
    elif "application/x-www-form-urlencoded" in kind:
        params = dict(parse_qsl(body.decode(), keep_blank_values=True, errors="strict"))
    return params, files
