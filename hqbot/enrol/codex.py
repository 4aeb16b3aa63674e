"""What Codex makes of a project's hooks. It says nothing when it skips them, so we have to look."""

import asyncio
import json
import os
import signal
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from hqbot import __version__, limits
from hqbot.enrol import hook_file
from hqbot.errors import HqError
from hqbot.locales import t

_ANSWER_SECONDS = 20


def objections(path: Path) -> Iterator[str]:
    """Why Codex would reject this whole hooks.json."""
    for key in sorted(hook_file.whole(path).keys() - {"hooks", "description"}):
        yield t("enrol.codex_unknown_key", key=key)
    for event, groups in hook_file.read(path).items():
        if any(handler.get("type") == "http" for group in groups for handler in group.get("hooks", [])):
            yield t("enrol.codex_http_hook", event=event)


def listings(program: str, folders: list[Path]) -> dict[Path, dict[str, Any]]:
    """By folder: the `hooks` that Codex sees there, each with its `trustStatus`, and its `warnings` and `errors`."""
    try:
        found = asyncio.run(asyncio.wait_for(_list_hooks(program, folders), _ANSWER_SECONDS))
        return dict(zip(folders, found["data"], strict=True))
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise HqError(t("enrol.codex_silent")) from error


async def _list_hooks(program: str, folders: list[Path]) -> Any:
    pipe, nothing = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
    # npm's `codex` is a wrapper around the real program, so it gets a process group that can be ended whole.
    server = await asyncio.create_subprocess_exec(
        program, "app-server", stdin=pipe, stdout=pipe, stderr=nothing, start_new_session=True, limit=16 * limits.MIB
    )

    def send(**message: object) -> None:
        assert server.stdin
        server.stdin.write(json.dumps(message).encode() + b"\n")

    async def call(number: int, method: str, **params: object) -> Any:
        assert server.stdout
        send(id=number, method=method, params=params)
        while "id" not in (reply := json.loads(await server.stdout.readline())) or reply["id"] != number:
            pass
        return reply["result"]

    try:
        await call(1, "initialize", clientInfo={"name": "hqbot", "version": __version__})
        send(method="initialized")
        return await call(2, "hooks/list", cwds=[str(folder) for folder in folders])
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(server.pid, signal.SIGKILL)
        await server.communicate()
