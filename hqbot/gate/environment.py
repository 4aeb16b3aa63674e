"""The environment that checks run in: the caller's, never with the bot's secrets."""

import os
from collections.abc import Mapping

from hqbot.projects.home import Folder

# Hooks and commands that see it are running inside something that hqbot started, and stand aside.
NESTED = "HQBOT_NESTED"
_SECRETS = ("HQBOT_TELEGRAM_TOKEN", "HQBOT_PROXY")
# What each client sets in the shell that it gives its model.
_AGENT_MARKERS = ("CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_SANDBOX")
# Enough to find a shell's tools again. Nothing else is stored, since the rest may hold keys.
_TOOL_VARIABLES = (
    *("PATH", "LANG", "VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_ROOT", "PYENV_VERSION", "PYTHONPATH", "NVM_DIR"),
    *("NODE_PATH", "VOLTA_HOME", "PNPM_HOME", "CARGO_HOME", "RUSTUP_HOME", "GOPATH", "GOROOT", "JAVA_HOME"),
)


def is_agents(env: Mapping[str, str]) -> bool:
    return any(env.get(name) for name in (*_AGENT_MARKERS, NESTED))


def remember(folder: Folder, env: Mapping[str, str]) -> None:
    if "PATH" in env:
        env = with_known_tools(folder, env)
        if (tools := {name: env[name] for name in _TOOL_VARIABLES if name in env}) != folder.recall("tools"):
            folder.remember("tools", tools)


def with_known_tools(folder: Folder, env: Mapping[str, str]) -> dict[str, str]:
    """An agent started from a desktop may have a bare PATH, so those of earlier shells stand behind it."""
    own = env.get("PATH", os.defpath).split(os.pathsep)
    earlier = _tools(folder).get("PATH", "").split(os.pathsep)
    extra = [place for place in earlier if place not in own and os.path.isabs(place) and os.path.isdir(place)]
    return {**env, "PATH": os.pathsep.join([*own, *extra])}


def for_commands(env: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in env.items() if name.upper() not in _SECRETS} | {NESTED: "1"}


def without_caller(folder: Folder) -> dict[str, str]:
    """For runs from the chat or the clock: the bot's own, with the tools of the last shell seen in the project."""
    return {**os.environ, **_tools(folder)}


def _tools(folder: Folder) -> dict[str, str]:
    return dict(folder.recall("tools") or folder.home.folder(folder.project).recall("tools", {}))
