"""Putting hqbot's hooks into a project and taking them out, around whatever else is there."""

import copy
import os
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from hqbot import files
from hqbot.enrol import entries, hook_file, ignoring
from hqbot.enrol.entries import Handler
from hqbot.enrol.hook_file import Group, Hooks
from hqbot.errors import HqError
from hqbot.locales import t

_SHARED_CLAUDE_FILE = ".claude/settings.json"


def write_launcher(home: Path) -> None:
    """The clients name only this script, so an upgrade can move Python and hqbot without changing their entries."""
    script = Path(__file__).absolute().parents[1] / "hook.py"
    command = shlex.join([sys.executable, "-I", "-S", str(script), str(home.absolute())])
    text = f'#!/bin/sh\nexec {command} "$@"\n'
    launcher = home / entries.LAUNCHER
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if files.read(launcher) != text or not os.access(launcher, os.X_OK):
        files.write(launcher, text, mode=0o700)


def install(folder: Path, home: Path) -> list[str]:
    """Register the hooks with both clients, and return what the user should be told."""
    write_launcher(home)
    notes: list[str] = []
    for client, name in entries.FILES.items():
        if _edit(folder, name, notes, partial(_register, client=client, home=home), drop_bom=True):
            if ignoring.is_tracked(folder, name):
                notes.append(t("enrol.tracked", name=name))
            if client == "codex":
                notes.append(t("enrol.codex_review"))
    if installed(folder, home)["claude"]:  # hq's gate goes only once ours stands
        _edit(folder, _SHARED_CLAUDE_FILE, notes, partial(_arrange, wanted={}, replaces=entries.is_hq_gate))
    return notes


def uninstall(folder: Path) -> list[str]:
    """Remove our hooks, and return a sentence for each file that had to be left alone."""
    notes: list[str] = []
    for client, name in entries.FILES.items():
        remove = partial(_arrange, wanted={}, replaces=entries.is_ours, keep_positions=client == "codex")
        _edit(folder, name, notes, remove)
    return notes


def installed(folder: Path, home: Path) -> dict[str, bool]:
    """By client: whether its file is just as `install` would leave it."""
    current = dict.fromkeys(entries.FILES, False)
    for client, name in entries.FILES.items():
        with suppress(HqError):
            hooks = hook_file.read(folder / name)
            before = copy.deepcopy(hooks)
            _register(hooks, client, home)
            current[client] = hooks == before and not hook_file.has_bom(folder / name)
    return current


def _edit(
    folder: Path, name: str, notes: list[str], change: Callable[[Hooks], None], *, drop_bom: bool = False
) -> bool:
    try:
        had_hq_gate = _has_hq_gate(folder / name)
        changed = hook_file.edit(folder / name, change, drop_bom=drop_bom)
        if had_hq_gate and not _has_hq_gate(folder / name):
            notes.append(t("enrol.replaced_hq", name=name))
    except HqError as error:
        notes.append(t("enrol.left_alone", name=name, cause=error))
        return False
    return changed


def _has_hq_gate(path: Path) -> bool:
    groups = hook_file.read(path).get("Stop", [])
    return any(entries.is_hq_gate(handler) for group in groups for handler in group.get("hooks", []))


def _register(hooks: Hooks, client: str, home: Path) -> None:
    def replaces(handler: Handler) -> bool:
        return entries.is_ours(handler) or entries.is_hq_gate(handler)

    _arrange(hooks, entries.wanted(client, home), replaces, keep_positions=client == "codex")


def _arrange(
    hooks: Hooks, wanted: dict[str, list[Handler]], replaces: Callable[[Handler], bool], *, keep_positions: bool = False
) -> None:
    """Put the wanted handlers where the replaced ones stood, and any that remain at the end.

    Codex trusts a hook by its position. With `keep_positions`, an emptied group stays while others follow it.
    """
    for event in list(hooks | wanted):
        waiting = list(wanted.get(event, []))
        groups = hooks.get(event, [])
        if not waiting and not any(replaces(handler) for group in groups for handler in group.get("hooks", [])):
            continue
        kept: list[Group] = []
        for group in groups:
            emptied = _refill(group, waiting, replaces)
            if keep_positions or not emptied:
                kept.append(group)
        while keep_positions and kept and not kept[-1].get("hooks"):
            kept.pop()
        hooks[event] = kept + [{"hooks": [handler]} for handler in waiting]
        if not hooks[event]:
            del hooks[event]


def _refill(group: Group, waiting: list[Handler], replaces: Callable[[Handler], bool]) -> bool:
    """Swap the group's replaced handlers for waiting ones, and return whether that emptied it."""
    if not group.get("hooks"):
        return False
    handlers = []
    for handler in group["hooks"]:
        if not replaces(handler):
            handlers.append(handler)
        elif waiting and group.get("matcher") in (None, "", "*"):  # a matcher would hide events from us
            handlers.append(waiting.pop(0))
    group["hooks"] = handlers
    return not handlers
