"""What hqbot last read in a folder's STATUS.md."""

from dataclasses import dataclass, field

from hqbot.documents import status
from hqbot.projects.home import Folder
from hqbot.store import facts


@dataclass
class Reading:
    stamp: str = ""
    is_due: bool = True  # read again even if the file has not changed
    problem: str = ""
    fingerprint: str = ""  # empty while there is no readable file
    moved_at: float = 0  # when the fingerprint last changed
    summary: str = ""
    state: str = "active"
    next: list[str] = field(default_factory=list)
    has_old_table: bool = False  # the ✅ block is to be rewritten at the next stop

    @property
    def is_blank(self) -> bool:
        return self.fingerprint in ("", status.BLANK_FINGERPRINT)

    def has_moved_from(self, fingerprint: str) -> bool:
        return not self.is_blank and self.fingerprint != fingerprint


def last(folder: Folder) -> Reading:
    return Reading(**folder.recall(facts.READING, {}))


def save(folder: Folder, reading: Reading) -> None:
    folder.remember(facts.READING, vars(reading))


def make_due(folder: Folder) -> None:
    """Call it in the transaction that leaves the file out of date, so that a crash cannot lose the write."""
    with folder.db.transaction():
        reading = last(folder)
        reading.is_due = True
        save(folder, reading)
