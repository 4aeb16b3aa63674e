"""The two kinds of ask that live in STATUS.md: ❓ questions and ⛔ blockers."""

from hqbot.asks import items, ledger, marks, pictures, precedents, reading, status_file
from hqbot.asks.items import UNMARKED, Claim
from hqbot.asks.kind import Choice, Kind, button
from hqbot.asks.ledger import Answer, Ask
from hqbot.asks.reading import Reading
from hqbot.documents.inline import without_bold
from hqbot.documents.message import Attachment, Block, Button, shortened
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.store import outbox

_MINE, _NOT_MINE, _RECORD, _SAME = "mine", "notmine", "record", "same"
_DECISION_CHARACTERS = 600


class _Item(Kind):
    is_amendable = True
    is_digestible = True
    shows_standing = True

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        lines = list(ask.data["details"])
        for option in ask.data["options"]:
            lines.append(f"{option['label']}. {option['text']}" + (" ⭐" if option["recommended"] else ""))
        lines += [
            t(f"asks.label_{part}", text=ask.data[part]) for part in ("check", "expect", "suggest") if ask.data[part]
        ]
        for held in _claimed(folder, ask):
            claim = held.claim.marks
            shown = " ".join(["[x]"] * claim.ticked + [f"→ {comment}" for comment in claim.comments])
            lines += ["", t("asks.claim_by_agent" if held.claim.session else "asks.claim_by_unknown", marks=shown)]
        if cause := ask.data.get("unwritten"):
            lines += ["", t("asks.unwritten", cause=cause)]
        return [Block(line, "code" if line.startswith(("```", "~~~")) else "text") for line in lines]

    def attachments(self, folder: Folder, ask: Ask) -> list[Attachment]:
        data = ask.data
        options = (option["text"] for option in data["options"])
        lines = [ask.title, *data["details"], *options, data["check"], data["expect"], data["suggest"]]
        return pictures.named_in("\n".join(lines), folder.path)

    def buttons(self, folder: Folder, ask: Ask) -> list[Button]:
        if not _claimed(folder, ask):
            return []
        return [button(ask, _MINE, t("asks.was_me")), button(ask, _NOT_MINE, t("asks.not_me"))]

    def act(self, folder: Folder, ask: Ask, name: str) -> str:
        if name not in (_MINE, _NOT_MINE):
            return super().act(folder, ask, name)
        with status_file.lock(folder), folder.db.transaction(durable=True):
            claimed = _claimed(folder, ask)
            if not claimed or ledger.get(folder.db, ask.id).revision != ask.revision:
                raise HqError(t("asks.claim_gone", ask=ask.label))
            for held in claimed:
                if name == _MINE:
                    standing = marks.of_answers(ledger.answers(folder.db, ask))
                    marks.adopt(folder, self, held, marks.without(held.claim.marks, standing))
                # Marks that are known but no longer stand are erased by the next sync.
                held.marks, held.claim = marks.joined(held.marks, held.claim.marks), Claim()
                held.save(folder.db)
            _make_due(folder, ask)
            outbox.redraw_card(folder.db, ask.id)
        return t("asks.claim_adopted" if name == _MINE else "asks.claim_erased", ask=ask.label)

    def sync(self, folder: Folder, ask: Ask) -> None:
        for holder in _holders(folder, ask):
            sync(holder, "skip" if folder.home.is_watching else "wait")

    def apply(self, folder: Folder, ask: Ask, answer: Answer) -> None:
        _make_due(folder, ask)

    def tell(self, ask: Ask, answer: Answer) -> str:
        key = "asks.tell_comment" if answer.text else "asks.tell_approved"
        return t(key, ask=ask.label, title=ask.title, text=answer.text)


class Question(_Item):
    name, icon = items.QUESTION, "❓"

    def choices(self, folder: Folder, ask: Ask) -> list[Choice]:
        choices = []
        for index, option in enumerate(ask.data["options"]):
            text = f"{option['label']}. {option['text']}"
            label = f"⭐ {text}" if option["recommended"] else text
            choices.append(Choice(f"{marks.OPTION}{index}", label, t("asks.chosen"), text, alone=True))
        if before := precedents.closest(folder, ask):
            text = t("precedents.same_text", id=before.id, title=before.title)
            name = _SAME + before.id.removeprefix("D-")
            choices.append(Choice(name, t("precedents.same"), t("precedents.same_done"), text, alone=True))
        return [*choices, Choice(marks.APPROVE, t("asks.approve"), t("asks.approved"))]

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        blocks = super().body(folder, ask)
        if "decision" in ask.data:
            key = "precedents.recorded" if precedents.is_recorded(folder, ask) else "precedents.outdated"
            blocks += [Block(), Block(t(key, id=ask.data["decision"]))]
        elif ask.state == "open" and (before := precedents.closest(folder, ask)):
            blocks += [Block(), Block(t("precedents.before", id=before.id, title=before.title))]
            blocks += [Block(shortened(without_bold(before.body), _DECISION_CHARACTERS))] if before.body else []
        return blocks

    def buttons(self, folder: Folder, ask: Ask) -> list[Button]:
        answers = ledger.answers(folder.db, ask)
        is_news = answers and not answers[-1].choice.startswith(_SAME) and not precedents.is_recorded(folder, ask)
        return super().buttons(folder, ask) + ([button(ask, _RECORD, t("precedents.record"))] if is_news else [])

    def act(self, folder: Folder, ask: Ask, name: str) -> str:
        if name == _RECORD:
            return t("precedents.recorded", id=precedents.record(folder, ask))
        return super().act(folder, ask, name)


class Blocker(_Item):
    name, icon = items.BLOCKER, "⛔"


KINDS: dict[str, Kind] = {kind.name: kind for kind in (Question(), Blocker())}


def sync(folder: Folder, patience: status_file.Patience = "skip") -> Reading:
    return status_file.sync(folder, KINDS, patience)


def _claimed(folder: Folder, ask: Ask) -> list[items.Held]:
    return [held for held in items.of_ask(folder.db, ask) if held.claim.marks != UNMARKED]


def _holders(folder: Folder, ask: Ask) -> list[Folder]:
    holders = (folder.home.folder_by_id(held.folder_id) for held in items.of_ask(folder.db, ask))
    return [holder for holder in holders if holder]


def _make_due(folder: Folder, ask: Ask) -> None:
    for holder in _holders(folder, ask):
        reading.make_due(holder)
