"""Adding a project to hqbot, and taking it away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hqbot import files, project_files
from hqbot.asks import items, ledger
from hqbot.documents import config_edit
from hqbot.documents.config import Level
from hqbot.enrol import hooks, ignoring, templates
from hqbot.errors import HqError
from hqbot.gate import changes, environment
from hqbot.gate.scan import scan
from hqbot.locales import t
from hqbot.projects import worktrees
from hqbot.projects.home import Folder, Home
from hqbot.store import facts

_INSTALLED = "hooks_installed"  # by init, as opposed to heard


@dataclass(frozen=True)
class Enrolled:
    folder: Folder
    written: list[str]
    notes: list[str]


def usable_folder(home: Home, path: Path) -> Path:
    path = path.expanduser().resolve()
    if not path.is_dir():
        raise HqError(t("init.not_a_folder", path=path))
    if path in (Path.home().resolve(), Path(path.anchor), home.path.resolve()):
        raise HqError(t("init.too_wide", path=path))
    return path


def add(
    home: Home,
    path: Path,
    env: Mapping[str, str],
    *,
    name: str = "",
    level: Level | None = None,
    with_hooks: bool = True,
    check_lines: Sequence[str] = (),
) -> Enrolled:
    others = [project for project in home.registry.projects() if project.path != path]
    if name and any(project.name.casefold() == name.casefold() for project in others):
        raise HqError(t("init.name_taken", name=name))
    written = templates.write_missing(path, name=name or path.name, owner=home.settings.owner_name, checks=check_lines)
    if templates.ignore_private_files(path):
        written.append(".gitignore")
    notes = hooks.install(path, home.path) if with_hooks else []
    _edit_config(home, path, {key: value for key, value in (("name", name), ("level", level)) if value})
    folder = home.folder(home.registry.listing().projects[path])
    if with_hooks:
        folder.remember(facts.HOOKED, any(hooks.installed(path, home.path).values()))
        folder.remember(_INSTALLED, True)
    environment.remember(folder, env)
    scan(folder, "read")
    adopt(folder)
    return Enrolled(folder, written, notes)


def adopt(folder: Folder) -> None:
    """Take a newly registered project's code as accepted, and see that agents find the hooks."""
    if not folder.path.is_dir():
        return
    _restore_hooks(folder)
    if folder.is_main and not folder.recall(facts.ACCEPTED):
        for one in reversed(folder.home.folders(folder.project)):
            scan(one)
            changes.accept(one, changes.baseline_now(one))
    elif not folder.is_main and (folder.project.path / ".codex" / "hooks.json").is_file():
        (folder.path / ".codex").mkdir(exist_ok=True)


def _restore_hooks(folder: Folder) -> None:
    """`git clean -x` takes every untracked hook file, and a client without its hooks never reports a stop.

    Whoever deletes only one of them has no use for that client.
    """
    present = [name for name in project_files.HOOKS.values() if (folder.path / name).exists()]
    if len(present) == len(project_files.HOOKS) or not worktrees.checkout_of(folder.path):
        return
    with folder.home.lock("hooks"):
        if folder.recall(_INSTALLED) and all(ignoring.is_tracked(folder.path, name) for name in present):
            hooks.install(folder.path, folder.home.path)
            templates.ignore_hook_files(folder.path)


def remove(home: Home, folder: Folder) -> list[str]:
    """The three files stay, and so does the project's history."""
    with home.lock("hooks"):
        folder.remember(_INSTALLED, None)
        notes = hooks.uninstall(folder.path) if folder.path.is_dir() else []
    _edit_config(home, folder.path, None)
    with home.db.transaction():
        for name in (facts.HOOKED, facts.ACCEPTED, facts.CHECKS, facts.READING, facts.STATUS_TEXT):
            folder.remember(name, None)
        release_departed(home)
    return notes


def release_departed(home: Home) -> None:
    """Withdraw the asks of projects that were unregistered and of worktrees that were deleted."""
    busy = "SELECT folder_id FROM asks WHERE state = 'open' UNION SELECT folder_id FROM items"
    for (folder_id,) in home.db.rows(busy):
        folder = home.folder_by_id(folder_id)
        if folder and (folder.is_main or folder.path.is_dir()):
            continue
        why = t("cards.worktree_gone" if folder else "cards.project_removed")
        with home.db.transaction():
            home.db.run("DELETE FROM items WHERE folder_id = ?", folder_id)
            home.db.remember(facts.READING, None, folder_id=folder_id)
            for ask in ledger.select(home.db, "a.folder_id = ? AND a.state = 'open'", folder_id):
                if holders := items.of_ask(home.db, ask):
                    home.db.run("UPDATE asks SET folder_id = ? WHERE id = ?", holders[0].folder_id, ask.id)
                else:
                    ledger.close(home.db, ask.id, "withdrawn", why)


def _edit_config(home: Home, path: Path, values: Mapping[str, str] | None) -> None:
    def is_it(written: str) -> bool:
        return home.registry.resolve(written) == path

    with home.lock("config"):
        files.edit(home.registry.path, lambda text: config_edit.set_project(text, str(path), is_it, values))
