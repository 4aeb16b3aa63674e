"""A client's request to use a tool, shown whole."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hqbot.asks.kind import Choice, Kind
from hqbot.asks.ledger import COMMENT, Answer, Ask
from hqbot.documents.message import Attachment, Block, shortened
from hqbot.gate.event import Event, Tool, Verdict
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.redact import MASK, redact

_ALLOW = "ok"
# Within one Telegram message, so that the buttons stand right under all that they decide.
_CARD_CHARACTERS, _CARD_LINES = 1500, 40
_TITLE_CHARACTERS, _DESCRIPTION_CHARACTERS = 60, 200
_SIGNS = {"old_string": "-", "new_string": "+", "content": "+"}


class Permission(Kind):
    name, icon = "permission", "🔐"
    can_wait = False
    is_phone_only = True
    holds_agent = True

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        text = ask.data["text"]
        blocks = [Block(text, "code") if _fits(text) else Block(t("relay.attached", n=len(text)))]
        blocks += [Block(note) for note in ask.data["notes"]]
        if ask.state == "open":
            blocks.append(Block(t("relay.open_until", time=f"{folder.home.settings.local(ask.data['until']):%H:%M}")))
        return blocks

    def attachments(self, folder: Folder, ask: Ask) -> list[Attachment]:
        text = ask.data["text"]
        return [] if _fits(text) else [Attachment(f"request-{ask.number}.txt", text)]

    def choices(self, folder: Folder, ask: Ask) -> list[Choice]:
        return [
            Choice(_ALLOW, t("relay.allow"), t("relay.allowed")),
            Choice("deny", t("relay.deny"), t("relay.denied")),
        ]

    def comment(self, ask: Ask) -> Choice:
        return Choice(COMMENT, t("relay.deny_why"), t("relay.denied"))

    def reply_hint(self, ask: Ask) -> str:
        return t("relay.reply_denies")


def verdict(tool: Tool, answers: Sequence[Answer]) -> Verdict:
    [answer] = answers
    if answer.choice == _ALLOW:
        # Claude ignores the approval of a plan unless the plan comes back with it.
        return Verdict(allows=True, tool_input=tool.input if tool.name == "ExitPlanMode" else None)
    return Verdict(refusal=t("relay.tell_denied_why", text=answer.text) if answer.text else t("relay.tell_denied"))


def describe(folder: Folder, client: str, tool: Tool, event: Event) -> tuple[str, dict[str, Any]]:
    """The ask's title and data. Secrets are masked first: a cut or a diff's signs would hide them from the redactor."""
    arguments, notes, cwd = dict(tool.input), [], event.cwd
    description = str(arguments.pop("description", "")) if tool.command or tool.paths else ""
    if tool.command:
        title = t("relay.wants_run", client=client, what=shortened(redact(tool.command), _TITLE_CHARACTERS))
    elif tool.paths:
        names = ", ".join(_named(folder, path) for path in tool.paths)
        title = t("relay.wants_edit", client=client, what=shortened(names, _TITLE_CHARACTERS))
        if "file_path" in arguments:
            arguments["file_path"] = _named(folder, tool.paths[0])
        outside = (path for path in map(Path.resolve, tool.paths) if not path.is_relative_to(folder.path))
        notes += [t("relay.outside", path=path) for path in dict.fromkeys(outside)]
        if "content" in arguments and tool.paths[0].exists():
            notes.append(t("relay.replaces_file"))
    else:
        title = t("relay.wants_use", client=client, what=tool.name)
    if tool.command and event.client == "codex":  # it keeps a command's workdir from its hooks
        notes.append(t("relay.folder_unknown", client=client))
    elif cwd.resolve() != folder.path or not folder.is_main:
        notes.append(t("relay.runs_in", path=_named(folder, cwd) if folder.is_main else cwd))
    if description:
        notes.append(t("relay.its_reason", text=shortened(redact(description), _DESCRIPTION_CHARACTERS)))
    values = {name: _as_text(value) for name, value in arguments.items() if value is not False or not tool.paths}
    masked = {name: redact(value) for name, value in values.items()}
    text = _laid_out(masked, tool) or tool.name
    if masked != values or redact(text) != text:
        notes.append(t("relay.masked", mask=MASK))
    return title, {"text": redact(text), "notes": notes}


def _laid_out(values: Mapping[str, str], tool: Tool) -> str:
    lines = []
    for name, value in values.items():
        if name == "command" and (tool.command or tool.paths):
            lines.append(value)
        elif name in _SIGNS and tool.paths:
            lines.append(re.sub(r"(?m)^", _SIGNS[name], value.removesuffix("\n")))
        else:
            lines.append(f"{name}: {value}")
    return "\n".join(lines)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=1)


def _named(folder: Folder, path: Path) -> str:
    """Where it really leads, so that a link out of the project shows as such."""
    real = path.resolve()
    return str(real.relative_to(folder.path) if real.is_relative_to(folder.path) else real)


def _fits(text: str) -> bool:
    return len(text.expandtabs(4)) <= _CARD_CHARACTERS and text.count("\n") < _CARD_LINES
