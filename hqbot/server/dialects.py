"""Claude Code's and Codex's hook payloads in, their answers out."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hqbot.enrol.entries import WAKE_EXIT_CODE
from hqbot.gate.event import Event, Moment, Tool, Verdict
from hqbot.server import attendance, interruptions

_MOMENTS = {
    "SessionStart": Moment.SESSION_START,
    "UserPromptSubmit": Moment.PROMPT,
    "PreToolUse": Moment.BEFORE_TOOL,
    "PermissionRequest": Moment.PERMISSION,
    "PostToolUse": Moment.AFTER_TOOL,
    "PostToolUseFailure": Moment.AFTER_TOOL,
    "Stop": Moment.STOP,
    "Wake": Moment.WAKE,
    "StopFailure": Moment.INTERRUPTED,
    "Interrupt": Moment.INTERRUPTED,
    "Notification": Moment.NOTIFICATION,
    "SessionEnd": Moment.SESSION_END,
}
_EDIT_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_READING_TOOLS = frozenset(
    [
        "Read",
        "Glob",
        "Grep",
        "LS",
        "LSP",
        "WebFetch",
        "WebSearch",
        "ToolSearch",
        "TodoWrite",
        "TaskCreate",
        "TaskUpdate",
        "TaskGet",
        "TaskList",
        "Skill",
        "AskUserQuestion",
        "EnterPlanMode",
        "ExitPlanMode",
        "Agent",
        "Task",
        "update_plan",
        "view_image",
        "web_search",
    ]
)
_PATCH_HEADER = re.compile(r"(?m)^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$")


@dataclass(frozen=True)
class Reply:
    code: int = 0
    out: str = ""
    err: str = ""


def parse(client: str, name: str, payload: bytes, env: Mapping[str, str]) -> Event:
    """Raises ValueError, KeyError or TypeError for what no client sends."""
    # JSON can spell half a surrogate pair, which nothing downstream could store.
    data = json.loads(json.dumps(json.loads(payload), ensure_ascii=False).encode(errors="replace"))
    moment, cwd = _MOMENTS[name], Path(data["cwd"])
    if not cwd.is_absolute():
        raise ValueError(cwd)
    if data.get("notification_type") == "idle_prompt":
        moment = Moment.INTERRUPTED
    tasks, transcript = data.get("background_tasks") or (), str(data.get("transcript_path") or "")
    return Event(
        moment=moment,
        client=client,
        session=str(data["session_id"]),
        cwd=cwd,
        turn=str(data.get("prompt_id") or data.get("turn_id") or ""),
        tool=_tool(name, data, cwd) if "tool_name" in data else None,
        is_subagent=bool(data.get("agent_id")),
        is_headless=attendance.is_headless(client, env, transcript),
        is_continued=bool(data.get("stop_hook_active")),
        has_running_subagent=any(task.get("type") == "subagent" and task.get("status") == "running" for task in tasks),
        last_words=str(data.get("last_assistant_message") or ""),
        env=env,
        interrupted_at=lambda: interruptions.latest(transcript),
    )


def _tool(event_name: str, data: dict[str, Any], cwd: Path) -> Tool:
    name, given = str(data["tool_name"]), data.get("tool_input")
    arguments: dict[str, Any] = given if isinstance(given, dict) else {}
    command = str(arguments.get("command") or "")
    paths = _PATCH_HEADER.findall(command) if name == "apply_patch" else []
    if name in _EDIT_TOOLS:
        paths = [str(arguments[key]) for key in ("file_path", "notebook_path") if arguments.get(key)]
    response = data.get("error") or data.get("tool_response")
    if isinstance(response, dict):
        response = "\n".join(str(response.get(stream) or "") for stream in ("stdout", "stderr"))
    return Tool(
        name=name,
        input=arguments,
        command=command if name in ("Bash", "Monitor") else "",
        paths=tuple(cwd / path for path in paths),
        only_reads=name in _READING_TOOLS,
        output=response if isinstance(response, str) else "",
        failed=event_name == "PostToolUseFailure",
    )


def render(name: str, verdict: Verdict) -> Reply:
    """Only keys that both clients know: Codex discards a whole answer over one that it does not."""
    specific: dict[str, Any] = {}
    if name == "Wake":
        return Reply(WAKE_EXIT_CODE, err=verdict.refusal) if verdict.refusal else Reply()
    if name == "PermissionRequest":
        if verdict.refusal:
            specific["decision"] = {"behavior": "deny", "message": verdict.refusal}
        elif verdict.allows:
            updated = {} if verdict.tool_input is None else {"updatedInput": verdict.tool_input}
            specific["decision"] = {"behavior": "allow", **updated}
    elif verdict.refusal and name == "PreToolUse":
        specific = {"permissionDecision": "deny", "permissionDecisionReason": verdict.refusal}
    elif verdict.refusal and name == "Stop":
        return Reply(out=json.dumps({"decision": "block", "reason": verdict.refusal}))
    elif context := verdict.refusal or verdict.context:
        specific = {"additionalContext": context}
    return Reply(out=json.dumps({"hookSpecificOutput": {"hookEventName": name, **specific}})) if specific else Reply()
