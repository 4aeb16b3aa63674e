"""The files through which an agent could switch hqbot off."""

import json
import tomllib
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hqbot import files, project_files
from hqbot.enrol import entries, hook_file
from hqbot.errors import HqError
from hqbot.projects.home import Folder

IN_PROJECT = (*project_files.HOOKS.values(), ".claude/settings.json", ".codex/config.toml")


def user_home(env: Mapping[str, str]) -> Path:
    return Path(env.get("HOME") or Path.home())


def claude_home(env: Mapping[str, str]) -> Path:
    return Path(env.get("CLAUDE_CONFIG_DIR") or user_home(env) / ".claude")


def paths(folder: Folder, env: Mapping[str, str]) -> list[Path]:
    """A worktree's agents also read the main checkout's files."""
    codex = Path(env.get("CODEX_HOME") or user_home(env) / ".codex")
    roots = dict.fromkeys([folder.path, folder.project.path])
    in_project = [root / name for root in roots for name in IN_PROJECT]
    return [*in_project, claude_home(env) / "settings.json", codex / "hooks.json", codex / "config.toml"]


def supports(folder: Folder, env: Mapping[str, str]) -> dict[str, list[str]]:
    """By file, each thing in it that hqbot's hooks rest on. Permissions and other settings are not among them."""
    return {str(path): _supports(path) for path in paths(folder, env)}


def _supports(path: Path) -> list[str]:
    try:
        text = (files.read(path) or "").removeprefix("\ufeff").strip()
        if path.suffix == ".toml":
            features: Any = tomllib.loads(text).get("features")
            return [] if isinstance(features, dict) and features.get("hooks") is False else ["enabled"]
        ours = [
            _digest(event, group.get("matcher") or "*", handler)
            for event, groups in hook_file.read(path).items()
            for group in groups
            for handler in group.get("hooks", [])
            if entries.is_ours(handler)
        ]
        return ours if json.loads(text or "{}").get("disableAllHooks") else [*ours, "enabled"]
    except (HqError, ValueError):  # a client takes nothing from a broken file, neither a hook nor a switch
        return ["enabled"]


def _digest(*parts: object) -> str:
    """Short, because the session carries these through every tool call."""
    return f"{zlib.crc32(json.dumps(parts, sort_keys=True).encode()):x}"
