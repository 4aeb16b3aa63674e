"""What hqbot knows of each delivery. A file in _handoff/ is never evidence by itself; these records are."""

import json
from dataclasses import asdict, dataclass, field
from typing import Literal

from hqbot.projects.home import Folder

# returned: by the machine checks. rejected: by the reviewer or the owner. void: changed after its signal.
State = Literal["returned", "open", "rejected", "disputed", "accepted", "void", "dropped"]


@dataclass
class Delivery:
    """One signalled version of a name."""

    name: str
    digest: str
    signalled_at: float
    id: int = 0
    state: State = "open"
    round: int = 1
    stamps: str = ""  # of its two files, when they last had this digest
    title: str = ""
    session: str = ""
    author: str = ""  # its client, if hooks showed one
    leads: list[str] = field(default_factory=list)
    reply: str = ""  # the latest word to the author

    runs: int = 0  # of the reviewer command, counted before each starts
    failure: str = ""  # why the command gave no review
    complaints: list[str] = field(default_factory=list)  # why the last review went back
    reviewer: str = ""
    by_command: bool = False
    review: str = ""
    defects: list[str] = field(default_factory=list)  # until it is reviewed, those of the round before
    not_verified: list[str] = field(default_factory=list)
    warning: str = ""  # that the review may be the author's own
    rulings: list[str] = field(default_factory=list)  # the owner's instructions, in this round and earlier ones
    ask_id: int = 0
    is_settled: bool = False  # by an acceptance or a ruling, after which rounds count from one again
    is_published: bool = False

    @property
    def is_live(self) -> bool:
        """Something rests on its content staying as it is."""
        return self.state in ("open", "disputed", "accepted")


def save(folder: Folder, delivery: Delivery, *, is_published: bool = False) -> None:
    delivery.is_published = is_published
    data = json.dumps(asdict(delivery))
    if delivery.id:
        folder.db.run("UPDATE deliveries SET data = ? WHERE id = ?", data, delivery.id)
    else:
        delivery.id = folder.db.insert("deliveries", folder_id=folder.id, name=delivery.name, data=data)


def _select(folder: Folder, where: str, *values: object) -> list[Delivery]:
    rows = folder.db.rows(f"SELECT id, data FROM deliveries WHERE {where} ORDER BY id", *values)
    return [Delivery(**json.loads(row["data"]) | {"id": row["id"]}) for row in rows]


def get(folder: Folder, delivery_id: int) -> Delivery:
    return _select(folder, "id = ?", delivery_id)[0]


def history(folder: Folder, name: str) -> list[Delivery]:
    return _select(folder, "folder_id = ? AND name = ?", folder.id, name)


def latest(folder: Folder) -> dict[str, Delivery]:
    """The latest version of each name, oldest first."""
    where = "id IN (SELECT max(id) FROM deliveries WHERE folder_id = ? GROUP BY name)"
    return {delivery.name: delivery for delivery in _select(folder, where, folder.id)}
