"""The command guard's opinion of a shell command, under a project's own rules."""

from pathlib import Path

from hqbot.gate.shell import Denial, Place, judge
from hqbot.projects import worktrees
from hqbot.projects.home import Folder


def to_command(folder: Folder, command: str, cwd: Path | None = None) -> Denial | None:
    policy = folder.project.policy
    place = Place(
        cwd or folder.path, folder.path, Path.home(), folder.home.path, policy.allow_commands, policy.deny_commands
    )
    return judge(command, place)


def outside_projects(command: str, cwd: Path, hqbot_home: Path) -> Denial | None:
    """By the built-in rules, as if the checkout or folder at `cwd` were the project."""
    return judge(command, Place(cwd, worktrees.checkout_root(cwd) or cwd, Path.home(), hqbot_home))
