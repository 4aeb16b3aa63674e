"""edit_scope_guard: edits stay within the scope and off protected paths."""

import re
from collections.abc import Iterator

from hqbot.documents.message import Block
from hqbot.gate.event import Moment
from hqbot.gate.guards import authorship, edit_target, hook_config, scope
from hqbot.gate.rule import Finding, Rule, Scene
from hqbot.locales import t

NAME = "edit_scope_guard"
_PATHS_NAMED = 20
_NAMES_HOOK_FOLDER = re.compile(r"\.claude|\.codex")


def edit_is_allowed(scene: Scene) -> Iterator[Finding]:
    for path in scene.event.tool.paths if scene.event.tool else ():
        if why := edit_target.objection(scene.folder, path, scene.event.env):
            shown = path.relative_to(scene.folder.path) if path.is_relative_to(scene.folder.path) else path
            may_widen = not shown.is_absolute() and scope.is_beyond_task_only(scene.folder, shown.as_posix())
            advice = t("guards.widen_task") if may_widen else t("guards.edit_instead")
            yield Finding("block", f"{t('guards.edit_refused', path=shown, why=why)}\n{advice}")


def diff_is_allowed(scene: Scene) -> Iterator[Finding]:
    """Catches what was written through the shell."""
    folder = scene.folder
    strays = set(scope.outside(folder, (change.path for change in scene.changes)))
    paths = [change.path for change in authorship.own(scene, [one for one in scene.changes if one.path in strays])]
    limits = scope.scopes(folder)
    lines = [
        t("guards.stray_change", path=path, why=scope.protection(folder, path) or scope.excess(limits, path))
        for path in paths[:_PATHS_NAMED]
    ]
    if rest := paths[_PATHS_NAMED:]:
        lines.append(t("guards.more_files", n=len(rest)))
    if lines:
        may_widen = all(scope.is_beyond_task_only(folder, path) for path in paths)
        yield _with_advice(lines, t("guards.stray_widen_task") if may_widen else t("guards.stray_instead"))


def hooks_still_stand(scene: Scene) -> Iterator[Finding]:
    """Snapshots leave the hook files out, so they are compared with how the turn found them.

    A client whose hooks are gone may never report its stop, so a command that names their folder is looked at at once.
    """
    event, notes = scene.event, scene.session.notes
    if event.moment in (Moment.SESSION_START, Moment.PROMPT):
        if not event.is_subagent:
            notes["hooks"] = hook_config.supports(scene.folder, event.env)
    elif scene.session.worked and (not event.tool or _NAMES_HOOK_FOLDER.search(event.tool.command)):
        before, now = notes.get("hooks", {}), hook_config.supports(scene.folder, event.env)
        if weakened := [path for path in now if set(before.get(path, ())) - set(now[path])]:
            names = [path.removeprefix(f"{scene.folder.path}/") for path in weakened]
            yield _with_advice([t("guards.hooks_off", path=name) for name in names], t("guards.hooks_instead"))


def _with_advice(lines: list[str], advice: str) -> Finding:
    return Finding("block", "\n".join([*lines, advice]), [Block("\n".join(lines))])


RULES = [
    Rule(NAME, (Moment.BEFORE_TOOL,), edit_is_allowed, "guards"),
    Rule(NAME, (Moment.STOP,), diff_is_allowed, "guards"),
    Rule(NAME, (Moment.SESSION_START, Moment.PROMPT, Moment.AFTER_TOOL, Moment.STOP), hooks_still_stand, "guards"),
]
