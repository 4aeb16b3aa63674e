"""A rule is a small function from an agent's event and the folder's state to findings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

from hqbot.documents.config import Level, Mode, Policy
from hqbot.documents.message import Block
from hqbot.gate import changes
from hqbot.gate.event import Event, Moment, Wait
from hqbot.projects.home import Folder
from hqbot.projects.sessions import Session
from hqbot.projects.snapshots import Change


@dataclass(frozen=True)
class Finding:
    """block and warn are told to the agent and recorded. pass is only recorded; say is only told."""

    outcome: Literal["block", "warn", "pass", "say"]
    text: str = ""
    for_owner: list[Block] = field(default_factory=list)  # on a gave-up alert; `text` by default
    wait: Wait | None = None


@dataclass
class Scene:
    """The session is saved after the rules have run, so they may keep things in `session.notes`."""

    event: Event
    folder: Folder
    session: Session

    @property
    def policy(self) -> Policy:
        return self.folder.project.policy

    @cached_property
    def snapshot(self) -> str:
        """The folder's code now. A rule that runs checks sets it to what they left behind."""
        return self.folder.snapshots.take()

    @cached_property
    def changes(self) -> list[Change]:
        """The code changes that this session answers for."""
        return changes.of_session(self.folder, self.session, self.snapshot) if self.session.worked else []


@dataclass(frozen=True)
class Rule:
    name: str
    moments: tuple[Moment, ...]
    check: Callable[[Scene], Iterable[Finding]]
    level: Level = "gate"  # the lowest level at which it is on by default
    ignores_pause: bool = False

    def mode(self, policy: Policy) -> Mode:
        return mode(policy, self.name, self.level)


def mode(policy: Policy, name: str, level: Level) -> Mode:
    levels = get_args(Level)
    return policy.guards.get(name, "enforce" if levels.index(policy.level) >= levels.index(level) else "off")
