"""Claude's AskUserQuestion: an ask for each of its questions, and a button for each option."""

from collections.abc import Sequence
from typing import Any

from hqbot.asks import ledger
from hqbot.asks.kind import Choice, Kind, button
from hqbot.asks.ledger import COMMENT, Answer, Ask
from hqbot.documents.message import Block, Button
from hqbot.errors import HqError
from hqbot.gate.event import Tool, Verdict
from hqbot.locales import t
from hqbot.projects.home import Folder

TOOL = "AskUserQuestion"
_OPTION_PARTS = ("label", "description", "preview")


class MultipleChoice(Kind):
    name, icon = "choice", "❓"
    can_wait = False
    is_phone_only = True
    holds_agent = True

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        blocks = [Block(ask.data["lead"])]
        for option in ask.data["options"]:
            blocks.append(Block(" — ".join(filter(None, [f"• {option['label']}", option["description"]]))))
            if preview := option["preview"]:
                blocks.append(Block(preview, "code"))
        return [*blocks, Block(t("relay.pick_several"))] if _takes_ticks(ask) else blocks

    def choices(self, folder: Folder, ask: Ask) -> list[Choice]:
        labels, done = _labels(ask), t("asks.chosen")
        if not ask.data["takes_several"]:
            return [Choice(f"option{index}", label, done, label, alone=True) for index, label in enumerate(labels)]
        picked = ", ".join(labels[index] for index in ask.data["picked"])
        return [Choice("send", t("relay.send_picked"), done, picked)] if picked else []

    def comment(self, ask: Ask) -> Choice:
        return Choice(COMMENT, t("relay.other_answer"), t("cards.answered"))

    def reply_hint(self, ask: Ask) -> str:
        return t("relay.reply_answers")

    def buttons(self, folder: Folder, ask: Ask) -> list[Button]:
        return [
            button(ask, f"tick{index}", f"{'☑' if index in ask.data['picked'] else '☐'} {label}")
            for index, label in enumerate(_labels(ask) if _takes_ticks(ask) else [])
        ]

    def act(self, folder: Folder, ask: Ask, name: str) -> str:
        ticks = [f"tick{index}" for index in range(len(ask.data["options"]))]
        if name not in ticks:
            return super().act(folder, ask, name)
        with folder.db.transaction():
            ask = ledger.get(folder.db, ask.id)
            if not _takes_ticks(ask):
                raise HqError(t("answers.settled", ask=ask.label))
            ledger.annotate(folder.db, ask.id, picked=sorted({*ask.data["picked"]} ^ {ticks.index(name)}))
        return ""


def describe(client: str, tool: Tool) -> list[tuple[str, dict[str, Any]]]:
    """Each ask's title and data."""
    questions = tool.input["questions"]
    described: list[tuple[str, dict[str, Any]]] = []
    for number, question in enumerate(questions, 1):
        lead = t(
            "relay.asks" if len(questions) == 1 else "relay.asks_several",
            client=client,
            number=number,
            n=len(questions),
        )
        options = [{part: str(option.get(part) or "") for part in _OPTION_PARTS} for option in question["options"]]
        data = {"lead": lead, "options": options, "takes_several": bool(question.get("multiSelect"))}
        described.append((question["question"], data | {"picked": []}))
    return described


def verdict(tool: Tool, answers: Sequence[Answer]) -> Verdict:
    pairs = zip(tool.input["questions"], answers, strict=True)
    given = {question["question"]: answer.text for question, answer in pairs}
    return Verdict(allows=True, tool_input={**tool.input, "answers": given})


def _labels(ask: Ask) -> list[str]:
    return [option["label"] for option in ask.data["options"]]


def _takes_ticks(ask: Ask) -> bool:
    return bool(ask.data["takes_several"]) and ask.state == "open"
