"""What the folder's present task has locked. The task line sets it, and the guards read it."""

from dataclasses import dataclass, field

from hqbot.projects.home import Folder


@dataclass(frozen=True)
class Declared:
    scope: list[str] = field(default_factory=list)  # globs; none means no limit
    risky_commands: list[str] = field(default_factory=list)
    is_approved: bool = False  # the owner has seen these commands, on the plan's card


def of(folder: Folder) -> Declared:
    return Declared(**folder.recall("declared", {}))


def save(folder: Folder, declared: Declared | None) -> None:
    folder.remember("declared", declared and vars(declared))
    if not (declared and declared.is_approved):
        folder.remember("declared_spent", [])


def spend(folder: Folder, command: str) -> bool:
    """True the first time that a command from the approved plan is run, and never otherwise."""
    with folder.db.transaction():
        declared, spent = of(folder), folder.recall("declared_spent", [])
        if not declared.is_approved or command not in declared.risky_commands or command in spent:
            return False
        folder.remember("declared_spent", [*spent, command])
        return True
