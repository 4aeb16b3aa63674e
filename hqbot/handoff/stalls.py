"""Telling the owner and the author of a delivery that was written and never signalled."""

from hqbot.documents.message import Message
from hqbot.handoff import records, standing, steps
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.store import outbox


def report(folder: Folder) -> None:
    """Once for each version that fails to come, however often its files are touched."""
    known = records.latest(folder)
    for one in standing.of(folder):
        if one.state == "stalled":
            last = known.get(one.name)
            with folder.db.transaction():
                if folder.db.first_time(f"handoff-stalled:{folder.id}:{one.name}:{last and last.id}"):
                    outbox.post(folder.db, Message.of(t("handoff.stalled", project=folder.label, name=one.name)))
                    if last and last.session:
                        steps.tell(folder, last.session, t("handoff.tell_stalled", name=one.name))
