"""Whether an edit tool may write a path, wherever `..` and links lead it."""

import os
from collections.abc import Mapping
from pathlib import Path

from hqbot.files import real
from hqbot.gate.guards import hook_config, scope
from hqbot.gate.shell.paths import is_temporary
from hqbot.locales import t
from hqbot.projects import worktrees
from hqbot.projects.home import Folder

# Where Claude Code keeps its plans and its memory, which it writes with the same tools.
_CLAUDES_NOTES = ("plans", "projects")


def objection(folder: Folder, path: Path, env: Mapping[str, str]) -> str:
    """Why not; empty if it may."""
    target = real(path)
    if _lies_in(target, real(folder.home.path)):
        return t("guards.why_home")
    if _is_hook_config(folder, path, target, env):
        return t("guards.why_hooks")
    spelled = Path(os.path.normpath(path))
    if spelled != target and spelled.is_relative_to(folder.path) and (why := _protection(folder, spelled)):
        return why
    holder = folder.home.folder_at(target.parent)
    if holder and (why := _protection(holder, target)):
        return why
    limits = scope.scopes(folder)
    if target.is_relative_to(folder.path) and (not holder or holder.project.id != folder.project.id):
        holder = folder  # another project nested in this one
    if holder and holder.project.id == folder.project.id:
        return scope.excess(scope.scopes(holder), target.relative_to(holder.path).as_posix())
    if _is_in_git(folder, target):
        return t("guards.why_git")
    if limits and (holder or path.is_relative_to(folder.path) or not _is_scratch(target, env)):
        return t("guards.why_elsewhere")
    return ""


def _protection(folder: Folder, path: Path) -> str:
    return scope.protection(folder, path.relative_to(folder.path).as_posix())


def _is_hook_config(folder: Folder, path: Path, target: Path, env: Mapping[str, str]) -> bool:
    """Such a file is often a link into a dotfiles folder, under any name."""
    return any(
        _lies_in(target, real(file))
        for file in hook_config.paths(folder, env)
        if file.name.casefold() in (path.name.casefold(), target.name.casefold()) or os.path.islink(file)
    )


def _is_in_git(folder: Folder, target: Path) -> bool:
    """A worktree's or a submodule's records lie outside it, and not always in a folder called .git."""
    checkout = worktrees.checkout_of(folder.path)
    return ".git" in target.parts or bool(checkout and _lies_in(target, checkout.common_dir))


def _is_scratch(target: Path, env: Mapping[str, str]) -> bool:
    if any(target.is_relative_to(real(hook_config.claude_home(env) / name)) for name in _CLAUDES_NOTES):
        return True
    if (own := env.get("TMPDIR")) and not is_temporary(f"{own}/") and target.is_relative_to(real(Path(own))):
        return True
    return is_temporary(str(target)) and not target.is_relative_to(real(hook_config.user_home(env)))


def _lies_in(path: Path, place: Path) -> bool:
    """Whatever the case, as on a Mac's disk."""
    return f"{path}/".casefold().startswith(f"{place}/".casefold())
