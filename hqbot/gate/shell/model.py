"""What the judge is given, what it works on, and what it answers."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

# Private-use characters stand in for text that only running the command would reveal.
UNKNOWN = "\ue000"
DOWNLOAD = "\ue001"
UNSET = "\ue002"  # Precedes `$NAME` when nothing in the line sets NAME.
STREAM = "\ue003"  # Precedes the content of `<(…)`, which is passed where a file name would be.
FRESH_TEMP = f"/tmp/tmp.{UNKNOWN}"

MAX_DEPTH = 64

_SHOWN = str.maketrans({UNKNOWN: "…", DOWNLOAD: "$(download)", UNSET: "", STREAM: "<"})


class TooComplex(Exception):
    """The line is past a limit that keeps judging quick."""


@dataclass(frozen=True)
class Place:
    cwd: Path
    project: Path
    user_home: Path
    hqbot_home: Path
    allow: Sequence[str] = ()
    deny: Sequence[str] = ()


@dataclass(frozen=True)
class Denial:
    rule: str
    command: str
    why: str
    instead: str
    catastrophic: bool


@dataclass(slots=True)
class Command:
    """One simple command, with its words expanded."""

    argv: list[str]
    cwd: str
    stdin: str = ""
    writes: Sequence[str] = ()
    truncates: Sequence[str] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    is_fork_bomb: bool = False

    @property
    def program(self) -> str:
        return self.argv[0].rpartition("/")[2] if self.argv else ""

    @property
    def args(self) -> list[str]:
        return self.argv[1:]

    def words(self) -> list[str]:
        return [word.translate(_SHOWN) for word in self.argv]

    def shown(self) -> str:
        words = [shlex.quote(word) if len(word.split()) != 1 else word for word in self.words()]
        return " ".join(words + [f"> {target.translate(_SHOWN)}" for target in self.writes])


def is_unknown(text: str) -> bool:
    return UNKNOWN in text or UNSET in text or DOWNLOAD in text
