"""Which of a folder's files an agent may change: the project's scope, the task's, and what is protected."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from pathspec import GitIgnoreSpec

from hqbot.gate import declared
from hqbot.gate.guards import hook_config
from hqbot.locales import t
from hqbot.projects.home import Folder

# The gate demands that these be written, so not even `protect` covers them.
_DEMANDED = ("STATUS.md", "TASK.md")
_PROTOCOL = (*_DEMANDED, "ACCEPTANCE.md", "DECISIONS.md", "_handoff")


def outside(folder: Folder, paths: Iterable[str]) -> list[str]:
    """Those of the project-relative paths that break the scope or are protected."""
    limits = scopes(folder)
    return [path for path in paths if protection(folder, path) or excess(limits, path)]


def scopes(folder: Folder) -> list[Sequence[str]]:
    """A path must lie within each of these."""
    return [globs for globs in (folder.project.policy.scope, declared.of(folder).scope) if globs]


def protection(folder: Folder, path: str) -> str:
    """Why the path is protected, if it is."""
    if ".git" in path.casefold().split("/"):
        return t("guards.why_git")
    if path.casefold() in hook_config.IN_PROJECT:
        return t("guards.why_hooks")
    if path not in _DEMANDED and _matcher(folder.project.policy.protect).match_file(path):
        return t("guards.why_protected")
    return ""


def excess(limits: Iterable[Sequence[str]], path: str) -> str:
    """The scope that the path breaks, if any, as a reason."""
    if path.partition("/")[0] in _PROTOCOL:
        return ""
    broken = (globs for globs in limits if not _matcher(tuple(globs)).match_file(path))
    return next((t("guards.why_scope", globs=", ".join(globs)) for globs in broken), "")


@lru_cache(maxsize=256)
def _matcher(globs: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(map(_anchored, globs))


def _anchored(glob: str) -> str:
    """People write `./src` and `.`, which match nothing in a .gitignore."""
    return "**" if glob in (".", "./", "/") else glob[1:] if glob.startswith("./") else glob
