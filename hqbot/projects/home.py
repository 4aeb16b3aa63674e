"""HQBOT_HOME and the folders it looks after: what every decision is given to work with."""

import sqlite3
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hqbot import files
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects import worktrees
from hqbot.projects.registry import Project, Registry
from hqbot.projects.snapshots import Snapshots
from hqbot.settings import Settings
from hqbot.store.database import Database
from hqbot.store.schema import open_database


class HomeUnusable(HqError):
    pass


@dataclass(frozen=True)
class Folder:
    """A project's main folder, or its counterpart in a linked worktree."""

    id: int
    path: Path
    project: Project
    home: "Home" = field(compare=False, repr=False)
    snapshots: Snapshots = field(compare=False, repr=False)

    @property
    def db(self) -> Database:
        return self.home.db

    @property
    def is_main(self) -> bool:
        return self.path == self.project.path

    @property
    def label(self) -> str:
        return self.project.name if self.is_main else f"{self.project.name} ({self.path.name})"

    def recall(self, name: str, default: Any = None) -> Any:
        return self.db.recall(name, default, folder_id=self.id)

    def remember(self, name: str, value: object) -> None:
        self.db.remember(name, value, folder_id=self.id)


class Home:
    def __init__(self, path: Path, settings: Settings, *, inspect: bool = False) -> None:
        self.path = path
        self.database_file, self.snapshot_stores = path / "hqbot.db", path / "snapshots"
        self.settings = settings
        self.is_watching = False  # true in a running bot, once it has caught up with what it missed
        self._folders: dict[tuple[int, Path], tuple[int, Snapshots]] = {}
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if path.stat().st_mode & 0o077:
                path.chmod(0o700)
            (path / "locks").mkdir(exist_ok=True)
            self.db = open_database(self.database_file, inspect=inspect)
            self.owner_names: list[str] = self.db.recall("owner_names", [])
            if settings.owner_name not in self.owner_names:
                self.owner_names.append(settings.owner_name)
                self.db.remember("owner_names", self.owner_names)
        except (OSError, sqlite3.OperationalError) as error:
            cause = getattr(error, "strerror", None) or error
            raise HomeUnusable(t("store.home_unusable", path=path, cause=cause)) from error
        self.registry = Registry(path / "hq.toml", self.db)

    def lock(self, name: str, *, wait: bool = True) -> AbstractContextManager[None]:
        """Take it before a transaction, never inside one."""
        return files.locked(self.path / "locks" / name, wait=wait)

    def bot_is_running(self) -> bool:
        try:
            with self.lock("bot", wait=False):
                return False
        except BlockingIOError:
            return True

    def folder(self, project: Project, path: Path | None = None) -> Folder:
        path = path or project.path
        folder_id, snapshots = self._folders.get((project.id, path)) or self._register(project.id, path)
        return Folder(folder_id, path, project, self, snapshots)

    def _register(self, project_id: int, path: Path) -> tuple[int, Snapshots]:
        with self.db.transaction():
            found = self.db.value("SELECT id FROM folders WHERE project_id = ? AND path = ?", project_id, str(path))
            folder_id = found or self.db.insert("folders", project_id=project_id, path=str(path))
        known = folder_id, Snapshots(path, self.snapshot_stores / str(folder_id), not_code=[self.path])
        return known if self.db.in_transaction else self._folders.setdefault((project_id, path), known)

    def folders(self, project: Project | None = None) -> list[Folder]:
        """Of one project or all: the main folder, then its worktrees."""
        registered = self.registry.listing().projects
        return [
            self.folder(one, path)
            for one in ([project] if project else registered.values())
            for path in (one.path, *(path for path in worktrees.linked(one.path) if path not in registered))
        ]

    def folders_inside(self, folder: Folder) -> list[Folder]:
        """Projects of their own below this folder, as in a monorepo."""
        top, registered = f"{folder.project.path}/", self.registry.listing().projects
        inner = (folder.path / str(path).removeprefix(top) for path in registered if str(path).startswith(top))
        return [found for path in inner if (found := self.folder_at(path)) and found.path == path]

    def folder_by_id(self, folder_id: int) -> Folder | None:
        """None once its project is no longer registered."""
        row = self.db.row(
            "SELECT f.path, p.path FROM folders f JOIN projects p ON p.id = f.project_id WHERE f.id = ?", folder_id
        )
        project = self.registry.listing().projects.get(Path(row[1])) if row else None
        return self.folder(project, Path(row[0])) if row and project else None

    def folder_at(self, place: Path) -> Folder | None:
        """The nearest registered folder, or worktree of one, that contains `place`."""
        registered = self.registry.listing().projects
        place = files.real(place)
        if project := registered.get(place):
            return self.folder(project)
        twin = worktrees.main_counterpart(place)
        twins = [twin, *twin.parents] if twin else []
        checkout = worktrees.checkout_root(place) if twin else None
        for depth, path in enumerate([place, *place.parents]):
            if project := registered.get(path):
                return self.folder(project)
            if checkout and path.is_relative_to(checkout) and (project := registered.get(twins[depth])):
                return self.folder(project, path)
        return None
