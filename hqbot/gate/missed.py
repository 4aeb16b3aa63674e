"""Hook calls that found no bot. The hook notes each in a file, as `event TAB folder`."""

import os
from collections import Counter
from pathlib import Path

from hqbot import hook
from hqbot.gate import turns
from hqbot.projects.home import Folder, Home
from hqbot.store import events


def _calls(path: Path) -> list[tuple[str, Path]]:
    try:
        lines = os.fsdecode(path.read_bytes()).split("\n")
    except FileNotFoundError:
        return []
    return [(event, Path(place)) for event, _, place in (line.partition("\t") for line in lines) if place]


def concerns(folder: Folder) -> bool:
    places = {place for _, place in _calls(folder.home.path / hook.MISSED)}
    return any(place.is_relative_to(folder.path) for place in places)


def take_in(home: Home) -> None:
    path, taken = home.path / hook.MISSED, home.path / f"{hook.MISSED}.taken"
    with home.lock("missed"):
        if not taken.exists():  # else a crash interrupted this
            if not path.exists():
                return
            path.replace(taken)
        turns.distrust_open_turns(home)
        stops = Counter(place for event, place in _calls(taken) if event == "Stop")
        with home.db.transaction():
            for place, count in stops.items():
                if folder := home.folder_at(place):
                    for _ in range(count):
                        events.record(home.db, folder.id, "gate", "missed")
        taken.unlink()
