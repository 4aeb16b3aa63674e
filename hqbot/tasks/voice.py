"""What the task line says to one session. It says nothing twice, unless it is denying something."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from hqbot.documents.config import GUARDS as CONFIGURABLE
from hqbot.documents.message import Block
from hqbot.enrol import templates
from hqbot.gate.rule import Finding, Scene
from hqbot.locales import t
from hqbot.tasks import task_file
from hqbot.tasks.guards import context_injector
from hqbot.tasks.record import Task

LINE_RULE = "task"  # speaks for the line itself, and for the guards that have no setting
_MOST_LACKS = 20


class Voice:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.findings: dict[str, list[Finding]] = defaultdict(list)

    @property
    def is_briefed(self) -> bool:
        return "task_briefed" in self._scene.session.notes

    def say(self, *texts: str) -> None:
        self.findings[LINE_RULE] += [Finding("say", text) for text in texts]

    def add(self, guard: str, finding: Finding) -> None:
        self.findings[guard if guard in CONFIGURABLE else LINE_RULE].append(finding)

    def block(self, guard: str, text: str) -> None:
        self.add(guard, Finding("block", text, [Block(text.partition("\n")[0])]))

    def block_on(self, lacks: Mapping[str, Sequence[str]], lead: str = "") -> None:
        """The sentences are instructions to the agent, so an alert shows them as one collapsed quotation."""
        said = "\n".join(text for texts in lacks.values() for text in texts[:_MOST_LACKS])
        for_owner = [Block(t("task_cards.unfinished")), Block(said, "output")]
        for guard, texts in lacks.items():
            for text in texts[:_MOST_LACKS]:
                self.add(guard, Finding("block", f"{lead} {text}".lstrip(), for_owner))
                lead = ""

    def is_news(self, topic: str, *content: object) -> bool:
        notes, gist = self._scene.session.notes, task_file.digest(*content)
        is_new, notes[f"task_{topic}"] = notes.get(f"task_{topic}") != gist, gist
        return is_new

    def brief(self) -> None:
        scene = self._scene
        scene.session.notes["task_briefed"] = True
        scene.session.notes.pop("task_stage", None)  # a session also starts anew when its context has been compacted
        if context_injector.GUARD.mode(scene.policy) != "off":
            parts = t("tasks.briefing"), context_injector.briefing(scene.folder), self.template(again=True)
            self.say("\n".join(filter(None, parts)))

    def template(self, *, again: bool = False) -> str:
        if not (self.is_news("template") or again or self._scene.event.is_subagent):
            return ""
        return t("tasks.template", template=templates.text("templates/TASK").strip())

    def report(self, task: Task, *, with_lacks: bool) -> None:
        lacks = [text for texts in task.lacks.values() for text in texts[:_MOST_LACKS]] if with_lacks else []
        if self.is_news("stage", task.id, task.stage, task.round, lacks):
            standing = t(
                "tasks.standing", number=task.number, stage=task.stage, next=t(f"tasks.at_{task.stage.lower()}")
            )
            self.say("\n".join([standing, *(f"- {text}" for text in lacks)]))
