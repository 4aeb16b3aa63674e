"""Which registered folders an agent's event concerns. The first is where the agent is."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hqbot.gate.event import Event, Moment
from hqbot.gate.turns import ENDS_TURN
from hqbot.projects import worktrees
from hqbot.projects.home import Folder, Home
from hqbot.projects.sessions import Session


def of(home: Home, event: Event, known: Sequence[Session]) -> list[Folder]:
    """`known` are the session's records, the latest first."""
    found = (folder for folder in _candidates(home, event, known) if folder and folder.path.is_dir())
    return list({folder.id: folder for folder in found}.values())


def _candidates(home: Home, event: Event, known: Sequence[Session]) -> Iterator[Folder | None]:
    here = _current(home, event, known)
    yield here
    if here and event.tool:
        yield from (home.folder_at(path.parent) for path in event.tool.paths if path.parent != event.cwd)
    if event.moment in ENDS_TURN:
        for one in known:
            if one.worked or one.phase == "working" or event.moment is Moment.SESSION_END:
                yield home.folder_by_id(one.folder_id)
    if here and event.moment is Moment.STOP:
        yield from _worktrees_made_this_turn(here, known)
        if any(one.folder_id == here.id and one.worked and one.shell_at > one.began_at > 0 for one in known):
            yield from home.folders_inside(here)  # a command names no file


def _current(home: Home, event: Event, known: Sequence[Session]) -> Folder | None:
    """An agent that has left its project for an unregistered folder still answers for the project."""
    if (folder := home.folder_at(event.cwd)) and folder.path.is_dir():
        return folder
    for one in known:
        if (folder := home.folder_by_id(one.folder_id)) and folder.path.is_dir():
            return folder
    start = event.env.get("CLAUDE_PROJECT_DIR") if event.client == "claude" else None
    return home.folder_at(Path(start)) if start else None


def _worktrees_made_this_turn(here: Folder, known: Sequence[Session]) -> Iterator[Folder]:
    """Codex never says where a command runs."""
    in_turn = [one for one in known if one.phase == "working" and one.began_at]
    for folder in here.home.folders(here.project)[1:]:
        born_at = worktrees.born_at(folder.path)
        if any(born_at > one.began_at and one.could_write_at(born_at) for one in in_turn):
            yield folder
