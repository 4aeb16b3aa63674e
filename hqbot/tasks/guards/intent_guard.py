"""A goal, a scope and a testable "done"."""

import re
from collections.abc import Iterator

from hqbot.locales import t
from hqbot.tasks.work import Guard, Work

# A criterion made only of these words gives nothing to run or look at.
_VAGUE = re.compile(
    r"(?i)\b(?:it|its|is|are|the|all|and|everything|code|task|feature|should|be|works?|working|done|finished|complete[ds]?"
    r"|implemented|fixed|looks?|good|fine|ok|okay|better|nice|clean|properly|correctly|well|as|expected|when)\b"
    r"|功能|代码|任务|一切|都|已经?|正常|工作|运行|可以|能用|完成|做完|做好|实现|没问题|符合预期|即可|就行|了|好|[\W_]"
)


def lacks(work: Work) -> Iterator[str]:
    intent = work.draft.intent
    if work.problem:
        yield work.problem
        return
    if not intent.goal:
        yield t("task_guards.no_goal")
    if not intent.scope:
        yield t("task_guards.no_scope")
    if not any(_VAGUE.sub("", criterion) for criterion in intent.done):
        yield t("task_guards.vague_done" if intent.done else "task_guards.no_done")


GUARD = Guard("intent_guard", lacks)
