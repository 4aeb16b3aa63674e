"""Which of a folder's files an agent may change: the project's scope, the task's, and what is protected."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from pathspec import GitIgnoreSpec

from hqbot import project_files
from hqbot.gate import declared
from hqbot.gate.guards import hook_config
from hqbot.locales import t
from hqbot.projects.home import Folder

# The gate demands that these be written, so not even `protect` covers them.
_DEMANDED = (project_files.STATUS, project_files.TASK)
_PROTOCOL = (*project_files.DOCUMENTS, project_files.HANDOFF)
_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_MOST_SPELLINGS = 256


def outside(folder: Folder, paths: Iterable[str]) -> list[str]:
    """Those of the project-relative paths that break the scope or are protected."""
    limits = scopes(folder)
    return [path for path in paths if protection(folder, path) or excess(limits, path)]


def scopes(folder: Folder) -> list[Sequence[str]]:
    """A path must lie within each of these."""
    of_task = [glob.replace(f"{folder.path}/", "/", 1) for glob in declared.of(folder).scope]  # agents write full paths
    return [globs for globs in (folder.project.policy.scope, of_task) if globs]


def is_beyond_task_only(folder: Folder, path: str) -> bool:
    """Whether a wider Scope in TASK.md would admit a path that was refused."""
    of_project = [folder.project.policy.scope] if folder.project.policy.scope else []
    return not protection(folder, path) and not excess(of_project, path) and bool(excess(scopes(folder), path))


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
    return GitIgnoreSpec.from_lines(line for glob in globs for line in _spellings(glob) if _is_valid(line))


def _is_valid(line: str) -> bool:
    """As in git, a malformed pattern matches nothing and leaves the others in force."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _spellings(glob: str) -> list[str]:
    """People also write `./src`, `.`, `*.{ts,tsx}` and a route folder's `[id]`, which a .gitignore would not match."""
    lines = ["**" if glob in (".", "./", "/") else re.sub(r"^(!?)\./", r"\1/", glob)]
    while len(lines) < _MOST_SPELLINGS and (braces := _BRACES.search(lines[0])):
        lines = [line.replace(braces[0], option.strip(), 1) for line in lines for option in braces[1].split(",")]
    return lines + [re.sub(r"(?<!\\)\[", r"\\[", line) for line in lines if "[" in line]
