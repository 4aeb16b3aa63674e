"""What the machine saw: every finding of every rule, and every fault. These are the tickets."""

import time
from dataclasses import dataclass
from typing import Literal

from hqbot.store.database import Database

Outcome = Literal["pass", "warn", "block", "override", "gave-up", "missed", "error"]
_DETAIL_CHARACTERS = 4000


@dataclass(frozen=True)
class Ticket:
    at: float
    folder_id: int
    rule: str
    outcome: Outcome
    detail: str


def record(
    db: Database, folder_id: int, rule: str, outcome: Outcome, detail: str = "", session: str = "", snapshot: str = ""
) -> None:
    """folder_id 0 stands for the bot itself."""
    db.insert(
        "events",
        at=time.time(),
        folder_id=folder_id,
        session=session,
        rule=rule,
        outcome=outcome,
        detail=detail[:_DETAIL_CHARACTERS].encode(errors="replace").decode(),
        snapshot=snapshot,
    )


def since(db: Database, moment: float, *outcomes: Outcome) -> list[Ticket]:
    marks = ", ".join("?" * len(outcomes))
    sql = f"SELECT at, folder_id, rule, outcome, detail FROM events WHERE outcome IN ({marks}) AND at > ? ORDER BY id"
    return [Ticket(**row) for row in db.rows(sql, *outcomes, moment)]
