"""Where the project asks for it, the owner's tap on the plan."""

from collections.abc import Iterator

from hqbot.documents.message import Block
from hqbot.documents.task import Dependency
from hqbot.gate import objections
from hqbot.locales import t
from hqbot.tasks import asking, task_file, tickets
from hqbot.tasks.work import Guard, Work


def lacks(work: Work) -> Iterator[str]:
    if tickets.held(work.folder.db, work.task, work.content).get(GUARD.name) == "pass":
        return
    draft = work.draft
    blocks = [
        Block(draft.intent.goal),
        *asking.labelled(t("task_cards.scope"), *(f"`{glob}`" for glob in draft.intent.scope)),
        *asking.labelled(t("task_cards.done"), *draft.intent.done),
        *asking.labelled(t("task_cards.steps"), *(f"{n}. {step}" for n, step in enumerate(draft.steps, 1))),
        *asking.labelled(t("task_cards.subtasks"), *(f"{one.title} · `{one.check}`" for one in draft.subtasks)),
        *asking.labelled(t("task_cards.dependencies"), *map(_argument, draft.dependencies)),
        *asking.labelled(t("task_cards.risks"), *draft.risks),
        *asking.labelled(t("task_cards.verification"), draft.verification),
    ]
    if risky := [one for one in task_file.risky_commands(draft) if objections.to_command(work.folder, one)]:
        blocks += [Block(), Block(t("task_cards.risky"), "heading"), Block("\n".join(risky), "code")]
    asking.ask(work.folder, work.task, asking.PLAN, work.content, blocks)
    yield t("task_guards.plan_awaits_owner")


def _argument(one: Dependency) -> str:
    parts = [
        t("task_cards.dependency", name=one.name, reason=one.reason),
        one.comparison and t("task_cards.compared", text=one.comparison),
        one.check and f"`{one.check}`",
    ]
    return " · ".join(filter(None, parts))


GUARD = Guard("plan_approval", lacks, lambda policy: policy.approve_plan, comes_last=True)
