"""The alert that the gate let an agent go with its work still wrong."""

from collections.abc import Sequence
from dataclasses import asdict

from hqbot.asks import ledger
from hqbot.asks.kind import Choice, Kind
from hqbot.asks.ledger import COMMENT, Answer, Ask
from hqbot.documents.message import Block, Button
from hqbot.gate import in_force, results
from hqbot.gate.rule import Finding, Scene
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.store import events


class GaveUp(Kind):
    name, icon = "gave-up", "🚨"
    can_wait = False

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        return [Block(**block) for block in ask.data["blocks"]]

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


def alert(scene: Scene, faults: Sequence[Finding]) -> None:
    """Replaces the folder's earlier alert, so that one card stands for its present state."""
    folder, session = scene.folder, scene.session
    blocks = [Block(t("gate.gave_up_lead", client=session.client_name, n=session.rejections)), Block()]
    blocks += [block for fault in faults for block in fault.for_owner or [Block(fault.text)]]
    standings = results.standing(folder, in_force.last(folder).checks, None)
    has_failed = any(one.result and one.result.state == "failed" for one in standings)
    clear(folder, t("gate.gave_up_again"))
    data = {"blocks": [asdict(block) for block in blocks], "has_failed": has_failed}
    ledger.create(folder, GaveUp.name, t("gate.gave_up_title"), data, session=session.id)
    events.record(folder.db, folder.id, "gate", "gave-up", "\n".join(fault.text for fault in faults), session.id)


def clear(folder: Folder, why: str = "") -> None:
    for ask in ledger.open_in(folder, GaveUp.name):
        ledger.close(folder.db, ask.id, "withdrawn", why or t("gate.mended"))
