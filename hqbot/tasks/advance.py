"""Takes a task as far along the line as its tickets allow, and back when what they judged has changed."""

from collections.abc import Iterable

from hqbot.documents.task import Draft
from hqbot.locales import t
from hqbot.tasks import asking, evidence, line, record, stages, task_file, tickets
from hqbot.tasks.guards import GUARDS, goal_locker, peer_review
from hqbot.tasks.stages import Move, Stage
from hqbot.tasks.work import Work, named

# A stop has only two rejections, so what the next stage will lack is said with what this one does.
_ALSO_TOLD = {Stage.HOLDING: Stage.INTENT_LOCKED, Stage.EXECUTING: Stage.SELF_VERIFIED}


def advance(work: Work) -> None:
    folder, task = work.folder, work.task
    if task.stage not in stages.LINE[:6] or task.is_releasing:
        return
    if task.locked:
        goal_locker.follow(work)
        line.declare_scope(folder, task)
    earlier, task.read = task_file.parse(task.text), task_file.digest(work.text)
    if work.text and task.locked in (None, work.draft.intent):
        task.text, task.title = work.text, work.draft.title
    _fall_back(work, earlier)
    while task.stage in stages.LINE[:5] and (task.stage is not Stage.EXECUTING or work.is_stopping) and _step(work):
        pass
    record.save(folder.db, task)


def lacks(work: Work, names: Iterable[str]) -> dict[str, list[str]]:
    """By guard, without those that are off. One that comes last is left out while another holds the task."""
    found: dict[str, list[str]] = {}
    for guard in (GUARDS[name] for name in names):
        if guard.mode(work.policy) != "off" and not (guard.comes_last and holding(work, found)):
            found[guard.name] = list(guard.lacks(work))
    return found


def holding(work: Work, found: dict[str, list[str]]) -> dict[str, list[str]]:
    return {name: texts for name, texts in found.items() if texts and GUARDS[name].mode(work.policy) == "enforce"}


def _fall_back(work: Work, earlier: Draft) -> None:
    task, told = work.task, task_file.parse(work.task.text)
    is_retold = (told.review, told.subtasks, told.dependencies) != (
        earlier.review,
        earlier.subtasks,
        earlier.dependencies,
    )
    if task.stage in stages.VERIFIED and (is_retold or work.snapshot != task.snapshot):
        line.move(work.folder, task, Move.REOPEN, t("task_cards.edited_since"))
    elif peer_review.is_withdrawn(work):
        line.move(work.folder, task, Move.RECALL, t("task_guards.peer_review_withdrawn"))
    # A file about some other task must not cost a finished one its review.
    plan = told if task.stage in stages.VERIFIED or not work.text else work.draft
    if task.terms and task_file.terms(plan) != task.terms:
        task.snapshot = work.snapshot
        line.move(work.folder, task, Move.REPLAN, t("task_cards.plan_changed"))


def _step(work: Work) -> bool:
    folder, task = work.folder, work.task
    needed = stages.needs(task.stage)
    found = lacks(work, needed)
    task.lacks = holding(work, found)
    if task.stage is Stage.INTENT_LOCKED and "plan_approval" not in task.lacks:
        asking.withdraw(folder, [asking.PLAN], t("task_cards.plan_changed"))
    content = work.content
    _issue_tickets(work, content, found)
    if task.lacks:
        if task.stage in _ALSO_TOLD:
            ahead = [name for name in stages.needs(_ALSO_TOLD[task.stage]) if not GUARDS[name].comes_last]
            task.lacks |= holding(work, lacks(work, [name for name in ahead if name not in needed]))
        return False
    _prepare(work)
    with folder.db.transaction():
        held = tickets.held(folder.db, task, content)
        line.move(folder, task, Move.FORWARD, held=held.keys())
        if task.stage is Stage.PLAN_APPROVED:
            line.declare_plan(folder, work.draft, is_approved=held["plan_approval"] == "pass")
    return True


def _issue_tickets(work: Work, content: str, found: dict[str, list[str]]) -> None:
    folder, task = work.folder, work.task
    with folder.db.transaction():
        for name in stages.needs(task.stage):
            if GUARDS[name].mode(work.policy) == "off":
                tickets.issue(folder, task, name, content, "off")
            elif name in found and name not in task.lacks:
                lacked = " ".join(found[name])
                if tickets.issue(folder, task, name, content, "warn" if lacked else "pass", lacked):
                    work.warnings += found[name]


def _prepare(work: Work) -> None:
    """Keep what the step about to be taken has settled. This may be slow, so it precedes the transaction."""
    task, draft = work.task, work.draft
    if task.stage is Stage.HOLDING:
        task.locked = draft.intent
    elif task.stage is Stage.INTENT_LOCKED:
        task.terms = task_file.terms(draft)
        task.promised = list(dict.fromkeys([*task.promised, *task_file.commands(draft)]))
        task.sent_back.pop("plan", None)
        if early := unplanned(work):
            detail = t("task_cards.early", paths=named(early))
            tickets.issue(work.folder, task, "plan_validator", work.snapshot, "warn", detail)
    elif task.stage is Stage.EXECUTING:
        task.snapshot, task.sent_back = work.snapshot, {}
    elif task.stage is Stage.SELF_VERIFIED:
        task.evidence = [vars(block) for block in evidence.blocks(work)]


def unplanned(work: Work) -> list[str]:
    """What agents have changed since planning began."""
    since = {change.path for change in work.folder.snapshots.changes(work.task.frozen, work.snapshot)}
    return [path for path in work.own_paths if path in since]
