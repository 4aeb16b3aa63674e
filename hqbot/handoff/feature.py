from collections.abc import Iterator
from pathlib import Path

from hqbot.gate.event import Moment
from hqbot.gate.feature import Feature
from hqbot.gate.rule import Finding, Rule, Scene
from hqbot.handoff import dispute, inbox, runs, stalls, standing, sync
from hqbot.handoff.queue import Queue
from hqbot.locales import t
from hqbot.projects.home import Folder


def scan(folder: Folder) -> bool:
    if not Queue(folder.path).is_on:
        return False
    with sync.lock(folder):
        sync.catch_up(folder)
        if folder.home.is_watching:
            runs.advance(folder, then=scan)
        stalls.report(folder)
        return inbox.catch_up(folder)


def _watched(folder: Folder) -> list[Path]:
    queue = Queue(folder.path)
    return [queue.root, *queue.trays] if queue.is_on else []


def _introduce(scene: Scene) -> Iterator[Finding]:
    if not Queue(scene.folder.path).is_on:
        return
    yield Finding("say", t("handoff.introduction"))
    for one in standing.of(scene.folder):
        if one.state in ("rejected", "returned") and one.author in ("", scene.session.client_name):
            yield Finding("say", t("handoff.still_to_mend", name=one.name))


FEATURE = Feature(
    rules=[Rule("handoff", (Moment.SESSION_START,), _introduce)],
    kinds=[dispute.Dispute(), inbox.InboxQuestion()],
    attention=standing.attention,
    scan=scan,
    watched=_watched,
)
