"""What a feature adds to the shared machinery. desk/features.py lists them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hqbot.asks.kind import Kind
from hqbot.gate.rule import Rule
from hqbot.projects.home import Folder, Home


@dataclass(frozen=True)
class Feature:
    rules: Sequence[Rule] = ()
    kinds: Sequence[Kind] = ()
    # Lines for the board and the briefs: what is amiss, and how ordinary work stands.
    attention: Callable[[Folder], Iterable[str]] | None = None
    progress: Callable[[Folder], Iterable[str]] | None = None
    # The bot calls it when a watched directory changes and at each sweep. True asks for another call in a second.
    scan: Callable[[Folder], bool] | None = None
    # Directories to watch, besides the folder itself.
    watched: Callable[[Folder], Iterable[Path]] | None = None
    # Snapshots that pruning must keep.
    snapshots_in_use: Callable[[Folder], Iterable[str]] | None = None
    # The bot calls these as it starts, and whenever the database has news or a second has passed.
    on_start: Callable[[Home], None] | None = None
    on_tick: Callable[[Home], None] | None = None
