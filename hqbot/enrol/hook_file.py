"""Reading and saving a client's JSON settings, which belong to the user."""

import copy
import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from hqbot import files
from hqbot.errors import HqError
from hqbot.locales import t

Group = dict[str, Any]
Hooks = dict[str, list[Group]]


def whole(path: Path) -> dict[str, Any]:
    return _parse(files.read(path) or "")


def read(path: Path) -> Hooks:
    hooks: Hooks = whole(path).get("hooks", {})
    return hooks


def has_bom(path: Path) -> bool:
    """Codex rejects such a file whole. Saving drops the mark."""
    return (files.read(path) or "").startswith("\ufeff")


def edit(path: Path, change: Callable[[Hooks], None], *, drop_bom: bool = False) -> bool:
    """Let `change` alter the hooks in place. Save only if it did, and delete a file that holds nothing else."""
    text = files.read(path)
    settings = _parse(text or "")
    hooks = settings.setdefault("hooks", {})
    before = copy.deepcopy(hooks)
    change(hooks)
    if hooks == before and not (drop_bom and has_bom(path)):
        return False
    if not hooks:
        del settings["hooks"]
    try:
        if settings or path.is_symlink():
            path.parent.mkdir(exist_ok=True)
            files.write(path, _render(settings, like=text or ""), replacing=text)
        else:
            path.unlink()
            with suppress(OSError):  # other files live there
                path.parent.rmdir()
    except OSError as error:
        raise HqError(t("files.unwritable", name=path.name, cause=error.strerror)) from error
    return True


def _parse(text: str) -> dict[str, Any]:
    try:
        settings = json.loads(text.removeprefix("\ufeff").rstrip() or "{}")
    except json.JSONDecodeError as error:
        raise HqError(t("enrol.not_json", line=error.lineno, cause=error.msg)) from error
    if not isinstance(settings, dict):
        raise HqError(t("enrol.not_an_object"))
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict):
        raise HqError(t("enrol.bad_shape", key="hooks"))
    for event, groups in hooks.items():
        if not (_are_objects(groups) and all(_are_objects(group.get("hooks", [])) for group in groups)):
            raise HqError(t("enrol.bad_shape", key=f"hooks.{event}"))
    return settings


def _are_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _render(settings: dict[str, Any], *, like: str) -> str:
    indent = re.search(r'^[ \t]+(?=")', like, re.MULTILINE)
    text = json.dumps(settings, ensure_ascii=False, indent=indent[0] if indent else 2) + "\n"
    return text.replace("\n", "\r\n") if "\r\n" in like else text
