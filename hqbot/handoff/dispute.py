"""The card on which the owner settles what author and reviewer could not."""

from hqbot.asks.kind import Choice, Kind
from hqbot.asks.ledger import COMMENT, Answer, Ask
from hqbot.documents.message import Attachment, Block
from hqbot.handoff import records, steps, sync
from hqbot.handoff.excerpts import bullets
from hqbot.handoff.queue import Queue, read
from hqbot.handoff.records import State
from hqbot.locales import t
from hqbot.projects.home import Folder

_OUTCOMES: dict[str, State] = {"ok": "accepted", "back": "rejected", COMMENT: "rejected", "drop": "dropped"}


class Dispute(Kind):
    name, icon = steps.DISPUTE, "⚖️"
    is_for_same_client = True

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        delivery = records.get(folder, ask.data["delivery"])
        blocks = [Block(line) for line in (delivery.title, ask.data["reason"], delivery.warning) if line]
        return blocks + steps.findings(delivery)

    def attachments(self, folder: Folder, ask: Ask) -> list[Attachment]:
        delivery, queue = records.get(folder, ask.data["delivery"]), Queue(folder.path)
        if ask.state != "open" or not queue.is_on or queue.digest(delivery.name) != delivery.digest:
            return []
        texts = {f"{delivery.name}.md": read(queue.result(delivery.name)), "review.md": delivery.review}
        return [Attachment(name, text) for name, text in texts.items() if text]

    def choices(self, folder: Folder, ask: Ask) -> list[Choice]:
        return [
            Choice(name, t(f"handoff.choose_{name}"), t(f"handoff.chose_{name}")) for name in ("ok", "back", "drop")
        ]

    def comment(self, ask: Ask) -> Choice:
        return Choice(COMMENT, t("gate.instruct"), t("handoff.chose_back"))

    def sync(self, folder: Folder, ask: Ask) -> None:
        if Queue(folder.path).is_on:
            with sync.lock(folder):
                sync.catch_up(folder)

    def apply(self, folder: Folder, ask: Ask, answer: Answer) -> None:
        delivery = records.get(folder, ask.data["delivery"])
        delivery.state, delivery.is_settled = _OUTCOMES[answer.choice], True
        if answer.choice == COMMENT:
            delivery.rulings = [*delivery.rulings, answer.text]
        delivery.reply = self.tell(ask, answer)
        if delivery.state == "rejected" and delivery.defects:
            delivery.reply += f"\n\n{t('handoff.defects')}\n{bullets(delivery.defects)}"
        records.save(folder, delivery)

    def tell(self, ask: Ask, answer: Answer) -> str:
        return t(f"handoff.ruled_{answer.choice}", name=ask.data["name"], text=answer.text)
