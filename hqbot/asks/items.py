"""Which asks each folder's STATUS.md holds, and the marks that it shows on them."""

import json
from dataclasses import asdict, dataclass, field

from hqbot.asks import ledger
from hqbot.asks.ledger import Ask
from hqbot.documents.status import Item, Marks, Status
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.store.database import Database

QUESTION, BLOCKER = "question", "blocker"
UNMARKED = Marks(False, ())
# For ledger.select: no file holds the ask now, but it may yet come back.
LEAVING = "a.id IN (SELECT ask_id FROM items GROUP BY ask_id HAVING count(missing_since) = count(*))"
# An item must stay away this long to count as removed: its file may be half-written.
GRACE_SECONDS = 6


@dataclass(frozen=True)
class Claim:
    """Marks in the file that are not known to be the owner's."""

    marks: Marks = UNMARKED
    session: str = ""  # the agent that made them, if one was seen
    at: float = 0


@dataclass
class Held:
    """An ask as one folder's file holds it."""

    folder_id: int
    ask: Ask
    marks: Marks = UNMARKED  # the owner's marks that the file is known to have shown
    claim: Claim = Claim()
    missing_since: float | None = None
    _saved: tuple[object, ...] = field(default=(), repr=False)

    def save(self, db: Database) -> None:
        if self._saved != (state := (self.marks, self.claim, self.missing_since)):
            marks, claim = (json.dumps(part, default=asdict) for part in (self.marks, self.claim))
            db.run(
                "INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?)",
                self.folder_id,
                self.ask.id,
                marks,
                claim,
                state[2],
            )
            self._saved = state


def in_folder(folder: Folder) -> list[Held]:
    return _select(folder.db, "folder_id", folder.id)


def of_ask(db: Database, ask: Ask) -> list[Held]:
    return _select(db, "ask_id", ask.id)


def _select(db: Database, column: str, value: int) -> list[Held]:
    def marks(data: dict[str, list[str]]) -> Marks:
        return Marks(bool(data["ticked"]), tuple(data["comments"]))

    with db.transaction():
        asks = {
            ask.id: ask for ask in ledger.select(db, f"a.id IN (SELECT ask_id FROM items WHERE {column} = ?)", value)
        }
        rows = db.rows(f"SELECT * FROM items WHERE {column} = ? ORDER BY ask_id", value)
    found = []
    for row in rows:
        claim = json.loads(row["claim"])
        state = (
            marks(json.loads(row["marks"])),
            Claim(marks(claim["marks"]), claim["session"], claim["at"]),
            row["missing_since"],
        )
        found.append(Held(row["folder_id"], asks[row["ask_id"]], *state, _saved=state))
    return found


def listed(status: Status) -> list[tuple[str, Item]]:
    """Each item that asks something, with its kind, in file order. A ticked blocker is over."""
    questions = [(QUESTION, item) for item in status.questions]
    blockers = [(BLOCKER, item) for item in status.blockers if not item.ticked]
    return sorted(questions + blockers, key=lambda pair: pair[1].line)


def release(db: Database, held: Held) -> None:
    """The folder holds the ask no more. An open ask that no folder holds is withdrawn."""
    db.run("DELETE FROM items WHERE folder_id = ? AND ask_id = ?", held.folder_id, held.ask.id)
    if not db.value("SELECT 1 FROM items WHERE ask_id = ?", held.ask.id):
        ledger.close(db, held.ask.id, "withdrawn", t(f"asks.withdrawn_{held.ask.kind}"))
