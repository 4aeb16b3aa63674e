"""The cards on which the owner decides about a task."""

import re

from hqbot.asks.kind import Choice, Kind
from hqbot.asks.ledger import COMMENT, Answer, Ask
from hqbot.documents.message import Attachment, Block
from hqbot.documents.task import Intent
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.projects.snapshots import SnapshotGone
from hqbot.store import events
from hqbot.tasks import asking, line, owner, record, release, stages, tickets
from hqbot.tasks.record import Task
from hqbot.tasks.stages import Move, Stage

_TO_PLANNING = re.compile(r"(?i)(?:re)?plan\s*[:：]|计划\s*[:：]")


class Decision(Kind):
    ok = "approve"  # what its first button, and `hqbot ok`, means
    others: tuple[str, ...] = ()
    noted = ""  # what a written reply means, if it takes one

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        return [Block(**block) for block in ask.data["blocks"]]

    def attachments(self, folder: Folder, ask: Ask) -> list[Attachment]:
        if "old" not in ask.data:
            return []
        try:
            patch = folder.snapshots.patch(ask.data["old"], ask.data["new"], ask.data.get("paths"))
        except SnapshotGone:
            return []
        return [Attachment(f"{self.name}.diff", patch)]

    def choices(self, folder: Folder, ask: Ask) -> list[Choice]:
        return [self._choice("ok", self.ok), *(self._choice(name, name) for name in self.others)]

    def comment(self, ask: Ask) -> Choice | None:
        label = t(f"task_cards.note_{self.noted}") if self.noted else ""
        return Choice(COMMENT, label, t(f"task_cards.noted_{self.noted}")) if label else None

    def sync(self, folder: Folder, ask: Ask) -> None:
        owner.catch_up(folder)

    def apply(self, folder: Folder, ask: Ask, answer: Answer) -> None:
        task, meaning = record.latest(folder), self.meaning(answer)
        if task is None or task.id != ask.data["task"]:
            raise HqError(t("answers.withdrawn", ask=ask.label))
        self.carry_out(folder, task, ask, meaning, answer.text)

    def carry_out(self, folder: Folder, task: Task, ask: Ask, meaning: str, text: str) -> None:
        owner.decide(folder, task, meaning, text)

    def tell(self, ask: Ask, answer: Answer) -> str:
        return owner.letter(self.meaning(answer), answer.text)

    def meaning(self, answer: Answer) -> str:
        if answer.choice == COMMENT:
            return "replan" if self.noted == "rework" and _TO_PLANNING.match(answer.text) else self.noted
        return self.ok if answer.choice == "ok" else answer.choice

    def _choice(self, name: str, meaning: str) -> Choice:
        is_long = meaning in ("rework", "replan", "rollback") or (name == "ok" and len(self.others) > 1)
        return Choice(name, t(f"task_cards.do_{meaning}"), t(f"task_cards.did_{meaning}"), alone=is_long)


class Plan(Decision):
    name, icon = asking.PLAN, "🗺"
    ok, others, noted = "start", ("replan", "end"), "replan"

    def carry_out(self, folder: Folder, task: Task, ask: Ask, meaning: str, text: str) -> None:
        if meaning == self.ok:
            tickets.issue(folder, task, "plan_approval", ask.key)
        else:
            super().carry_out(folder, task, ask, meaning, text)


class Goal(Decision):
    name, icon = asking.GOAL, "🎯"
    ok, others, noted = "relock", ("keep",), "keep"

    def carry_out(self, folder: Folder, task: Task, ask: Ask, meaning: str, text: str) -> None:
        if meaning == "keep":
            task.refused = ask.key
        else:
            task.locked = Intent(**ask.data["intent"])
            events.record(folder.db, folder.id, "goal_locker", "override", ask.data["blocks"][1]["text"], task.session)
            line.declare_scope(folder, task)
            if task.stage in stages.VERIFIED:
                line.move(folder, task, Move.REOPEN, t("task_cards.edited_since"))
            task.left_at = stages.earlier(task.left_at, Stage.EXECUTING)
        record.save(folder.db, task)


class Review(Decision):
    name, icon = asking.REVIEW, "🔍"
    others, noted = ("rework", "replan"), "rework"

    def body(self, folder: Folder, ask: Ask) -> list[Block]:
        command = folder.project.policy.release
        notes = [t("task_cards.will_release", command=command)] if command else []
        notes += [t("task_cards.review_hint")] if ask.state == "open" else []
        return [*super().body(folder, ask), *([Block(), Block("\n".join(notes))] if notes else [])]

    def sync(self, folder: Folder, ask: Ask) -> None:
        if folder.project.policy.release:
            owner.catch_up(folder)  # the bot's next tick runs the command
        else:
            release.carry_out(folder)

    def carry_out(self, folder: Folder, task: Task, ask: Ask, meaning: str, text: str) -> None:
        if meaning == self.ok:
            tickets.issue(folder, task, "approval", ask.key, detail=ask.label)
            task.is_approved = True
            record.save(folder.db, task)
        else:
            super().carry_out(folder, task, ask, meaning, text)


class Paused(Decision):
    name, icon = asking.PAUSED, "⏸"
    ok, others, noted = "resume", ("rework", "replan", "rollback", "end"), "resume"


class Failed(Decision):
    name, icon = asking.FAILED, "💥"
    ok, others = "dismiss", ("rollback",)
    can_wait = False

    def comment(self, ask: Ask) -> Choice:
        return Choice(COMMENT, t("gate.instruct"), t("gate.instructed"))

    def reply_hint(self, ask: Ask) -> str:
        return t("asks.reply_instructs")

    def apply(self, folder: Folder, ask: Ask, answer: Answer) -> None:
        if answer.choice in self.others:
            super().apply(folder, ask, answer)

    def tell(self, ask: Ask, answer: Answer) -> str:
        return t("relay.tell_instruction", text=answer.text) if answer.text else ""


class Rollback(Decision):
    name, icon = asking.ROLLBACK, "⏪"
    ok, others = "revert", ("resume",)

    def carry_out(self, folder: Folder, task: Task, ask: Ask, meaning: str, text: str) -> None:
        if meaning == self.ok:
            line.return_to(folder, task, Stage.EXECUTING, t("tasks.tell_revert"))
        else:
            super().carry_out(folder, task, ask, meaning, text)


KINDS = [Plan(), Goal(), Review(), Paused(), Failed(), Rollback()]
