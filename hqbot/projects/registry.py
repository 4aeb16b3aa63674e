"""The registered projects: hq.toml says which they are, the database gives each a lasting id and a unique name."""

import itertools
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from hqbot import files, project_files
from hqbot.documents import config, status
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.store.database import Database


@dataclass(frozen=True)
class Project:
    id: int
    name: str
    path: Path
    policy: config.Policy = field(compare=False)


@dataclass(frozen=True)
class Listing:
    projects: dict[Path, Project]
    wip_limit: int
    problem: str  # hq.toml is broken, so this is its last good content


class Registry:
    def __init__(self, path: Path, db: Database) -> None:
        self.path = path
        self._db = db
        self._cached: tuple[str, Listing] | None = None

    def listing(self) -> Listing:
        stamp = files.stamp(self.path)
        cached = self._cached
        if cached is None or cached[0] != stamp:
            with self._db.transaction():
                cached = stamp, self._load()
            if not self._db.in_transaction:
                self._cached = cached
        return cached[1]

    def projects(self) -> list[Project]:
        return list(self.listing().projects.values())

    def named(self, name: str) -> Project:
        for project in self.projects():
            if project.name.casefold() == name.casefold():
                return project
        raise HqError(t("config.no_such_project", name=name))

    def resolve(self, path: str) -> Path:
        return files.real(self.path.parent / os.path.expanduser(path))

    def _load(self) -> Listing:
        problem = ""
        try:
            text = files.read(self.path) or ""
            parsed = config.parse(text)
            if text != self._db.recall("config"):
                self._db.remember("config", text)
        except HqError as error:
            problem, parsed = str(error), config.parse(self._db.recall("config", ""))
        policies = {self.resolve(policy.path): policy for policy in parsed.projects}
        known = {Path(row["path"]): (row["id"], row["name"]) for row in self._db.rows("SELECT * FROM projects")}
        projects: dict[Path, Project] = {}
        taken: set[str] = set()
        # Known projects choose first, so that a newcomer never takes over a name in use.
        for path in sorted(policies, key=lambda path: path not in known):
            project_id, old_name = known.get(path, (0, ""))
            name = _unique(policies[path].name or old_name or own_name(path), taken)
            if not project_id:
                project_id = self._db.insert("projects", path=str(path), name=name)
            elif name != old_name:
                self._db.run("UPDATE projects SET name = ? WHERE id = ?", name, project_id)
            taken.add(name.casefold())
            projects[path] = Project(project_id, name, path, policies[path])
        return Listing({path: projects[path] for path in policies}, parsed.wip_limit, problem)


def own_name(path: Path) -> str:
    with suppress(HqError):
        return status.parse(files.read(path / project_files.STATUS) or "", ()).front.get("project") or path.name
    return path.name


def _unique(wanted: str, taken: set[str]) -> str:
    """A name is one word without #, as it is typed in commands and ask ids."""
    base = re.sub(r"[\s#]+", "-", wanted).strip("-") or "project"
    candidates = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
    return next(name for name in candidates if name.casefold() not in taken)
