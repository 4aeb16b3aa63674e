"""The verdict on a stop: sent back at most twice a turn, and then let through."""

from collections.abc import Sequence

from hqbot.asks import ledger, mail
from hqbot.gate import changes, gave_up, journal, telling, turns
from hqbot.gate.event import Verdict
from hqbot.gate.findings import Findings
from hqbot.gate.rule import Scene
from hqbot.locales import t
from hqbot.projects import sessions
from hqbot.store import events, outbox

MOST_REJECTIONS = 2
_CARDS_REDRAWN = 10  # more than that went out as a digest


def decide(judged: Sequence[Findings]) -> Verdict:
    """`judged`: the folder that the agent is in, then the others that it worked in."""
    first = judged[0]
    if turns.has_moved_on(first.scene.folder, first.scene.session):
        return Verdict()
    is_wrong = any(found.of("block") for found in judged)
    rejections = max(found.scene.session.rejections for found in judged)
    if is_wrong and rejections < MOST_REJECTIONS:
        return _send_back(judged, rejections + 1)
    letters, carried = ("", []) if is_wrong or first.is_paused else telling.letters(first.scene)
    for found in judged:
        _let_through(found, goes_on=bool(letters) and found is first)
    telling.hold_warnings(first.scene, _placed(judged, "warn"))
    return Verdict(refusal=letters, letters=carried)


def _placed(judged: Sequence[Findings], outcome: str) -> list[str]:
    return [
        text if found is judged[0] else t("gate.in_folder", path=found.scene.folder.path) + text
        for found in judged
        for text in found.texts(outcome)
    ]


def _send_back(judged: Sequence[Findings], number: int) -> Verdict:
    for found in judged:
        found.journal_refusals()
        sessions.change(found.scene.folder.db, found.scene.session, rejections=number)
    heading = t("gate.rejected", number=number, most=MOST_REJECTIONS)
    faults = telling.fitted(
        [*_placed(judged, "block"), *_placed(judged, "warn")], telling.ROOM - mail.size(heading) - 2
    )
    refusal = telling.joined(heading, faults)
    letters, carried = telling.letters(judged[0].scene, telling.ROOM - mail.size(refusal), may_cut=False)
    return Verdict(refusal=telling.joined(refusal, letters), letters=carried)


def _let_through(found: Findings, *, goes_on: bool) -> None:
    scene, faults = found.scene, found.of("block")
    folder, session, own_changes = scene.folder, scene.session, scene.changes
    snapshot = scene.snapshot if session.worked else ""
    with folder.db.transaction():
        if faults:
            gave_up.alert(scene, [pair for pair in found.by_rule if pair[1].outcome == "block"])
        elif own_changes and found.is_whole and not found.is_paused:
            gave_up.clear(folder)
            events.record(folder.db, folder.id, "gate", "pass", "", session.id, snapshot)
        if own_changes:
            _redraw_new_cards(scene)
        changes.hand_judged_work_on(folder, session, own_changes)
        turns.close(folder, session, snapshot)
        session.phase = "working" if goes_on else "idle"
        sessions.save(folder.db, session)
    if faults:
        journal.write(folder, "gave-up", " · ".join(fault.text.partition("\n")[0] for fault in faults))
    else:
        journal.write(
            folder, "pass", t("gate.while_paused" if found.is_paused else "gate.files_changed", n=len(own_changes))
        )


def _redraw_new_cards(scene: Scene) -> None:
    """They went out in mid-turn, with the results of the checks before this work."""
    assert scene.session.baseline
    where = "a.folder_id = ? AND a.state = 'open' AND a.revised_at > ?"
    for ask in ledger.select(scene.folder.db, where, scene.folder.id, scene.session.baseline.at)[:_CARDS_REDRAWN]:
        outbox.redraw_card(scene.folder.db, ask.id)
