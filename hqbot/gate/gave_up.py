"""The alert that the gate let an agent go with its work still wrong."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict

from hqbot.asks import ledger, reading
from hqbot.asks.kind import Choice, Kind
from hqbot.asks.ledger import COMMENT, Answer, Ask
from hqbot.documents.message import Block, Button
from hqbot.gate import in_force, results
from hqbot.gate.rule import Finding, Scene
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.store import events

STATUS, CHECKS = "status", "verify"  # the rules whose faults can be seen to be mended without another stop
_REPORTED = "failure_reported"


class GaveUp(Kind):
    name, icon = "gave-up", "🚨"
    can_wait = False

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        blocks = [Block(**block) for block in ask.data["blocks"]]
        if "times" in ask.data:
            last = f"{folder.home.settings.local(ask.data['again_at']):%m-%d %H:%M}"
            blocks.append(Block(t("gate.gave_up_times", n=ask.data["times"], time=last)))
        blocks.append(Block())
        for rule, shown in ask.data["causes"].items():
            is_mended = rule in ask.data["mended"]
            blocks += [Block(t(f"gate.mended_{rule}"))] if is_mended else [Block(**block) for block in shown]
        return blocks

    def choices(self, folder: Folder, ask: Ask) -> list[Choice]:
        return [Choice("ok", t("gate.dismiss"), t("gate.dismissed"))]

    def comment(self, ask: Ask) -> Choice:
        return Choice(COMMENT, t("gate.instruct"), t("gate.instructed"))

    def reply_hint(self, ask: Ask) -> str:
        return t("asks.reply_instructs")

    def buttons(self, folder: Folder, ask: Ask) -> list[Button]:
        return check_buttons(folder, "quick", has_failed=ask.data["has_failed"]) if ask.state == "open" else []

    def tell(self, ask: Ask, answer: Answer) -> str:
        return t("gate.tell_instruction", text=answer.text) if answer.text else ""


def check_buttons(folder: Folder, tier: str, *, has_failed: bool) -> list[Button]:
    again = Button(t("gate.run_again"), f"run {folder.id} {tier}")
    return [again, Button(t("gate.full_log"), f"output {folder.id}")] if has_failed else [again]


def alert(scene: Scene, faults: Sequence[tuple[str, Finding]]) -> None:
    """One card stands for the folder's present state. It rings again only for another session or another cause."""
    folder, session = scene.folder, scene.session
    events.record(folder.db, folder.id, "gate", "gave-up", "\n".join(fault.text for _, fault in faults), session.id)
    if session.notes.get(_REPORTED) == [session.turn, session.began_at]:
        return
    causes: dict[str, list[dict[str, str]]] = defaultdict(list)
    rules = {tuple(fault.for_owner or [Block(fault.text)]): rule for rule, fault in faults}  # findings may share them
    for blocks, rule in rules.items():
        causes[rule] += map(asdict, blocks)
    failed = [one.id for one in _latest_results(folder) if one.state == "failed"]
    data = {
        "blocks": [asdict(Block(t("gate.gave_up_lead", client=session.client_name, n=session.rejections)))],
        "causes": causes,
        "mended": [],
        "has_failed": bool(failed),
        "failed": failed,
        "status": reading.last(folder).fingerprint,
    }
    key = " ".join([*causes, *failed])
    for ask in ledger.open_in(folder, GaveUp.name):
        if (ask.session, ask.key) == (session.id, key) and not ask.data["mended"]:
            ledger.annotate(folder.db, ask.id, **data, times=ask.data.get("times", 1) + 1, again_at=time.time())
            return
    clear(folder, t("gate.gave_up_again"))
    ledger.create(folder, GaveUp.name, t("gate.gave_up_title"), data, key=key, session=session.id)


def give_way(scene: Scene) -> None:
    """A rule has sent a card of its own about this turn's failure."""
    scene.session.notes[_REPORTED] = [scene.session.turn, scene.session.began_at]
    clear(scene.folder, t("gate.gave_up_again"))


def clear(folder: Folder, why: str = "") -> None:
    for ask in ledger.open_in(folder, GaveUp.name):
        ledger.close(folder.db, ask.id, "withdrawn", why or t("gate.mended"))


def follow_checks(folder: Folder, ran: Sequence[results.Result]) -> None:
    """`ran`: at least the quick tier, on the present code. A check that failed and now does not run is not mended."""
    unproved = [one for one in ran if one.tier == "quick" and one.state != "passed"]
    _mend(
        folder, CHECKS, lambda ask: not any(one.state == "failed" or one.id in ask.data["failed"] for one in unproved)
    )


def follow_status(folder: Folder) -> bool:
    _mend(folder, STATUS, lambda ask: reading.last(folder).has_moved_from(ask.data["status"]))
    return False


def _mend(folder: Folder, rule: str, is_mended: Callable[[Ask], bool]) -> None:
    """Strike one cause off the open alert, which is withdrawn with its last."""
    if not ledger.open_in(folder, GaveUp.name):
        return
    with folder.db.transaction():
        for ask in ledger.open_in(folder, GaveUp.name):
            causes, mended = ask.data["causes"], ask.data["mended"]
            if rule not in causes or rule in mended or not is_mended(ask):
                continue
            has_failed = any(one.state == "failed" for one in _latest_results(folder))
            ledger.annotate(folder.db, ask.id, mended=[*mended, rule], has_failed=has_failed)
            if {*mended, rule} == causes.keys():
                clear(folder)


def _latest_results(folder: Folder) -> list[results.Result]:
    return [one.result for one in results.standing(folder, in_force.last(folder).checks, None) if one.result]
