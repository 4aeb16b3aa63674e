"""Goal, scope and "done" are locked. Changing them needs the owner."""

from collections.abc import Iterator

from hqbot.documents.message import Block
from hqbot.documents.task import Intent
from hqbot.locales import t
from hqbot.tasks import asking, task_file, tickets
from hqbot.tasks.guards import intent_guard
from hqbot.tasks.stages import Stage
from hqbot.tasks.work import Guard, Work


def follow(work: Work) -> None:
    """Put a change in the file to the owner; or, where the lock is not enforced, take it."""
    task, intent = work.task, work.draft.intent
    assert task.locked
    if _is_reordered(task.locked, intent):
        task.locked = intent
    is_whole = intent_guard.GUARD.mode(work.policy) != "enforce" or not any(intent_guard.lacks(work))
    is_proposal = bool(work.text) and intent != task.locked and is_whole
    if is_proposal and (mode := GUARD.mode(work.policy)) != "enforce":
        if mode == "warn":
            work.warnings.append(t("task_guards.goal_changed"))
            change = _difference(task.locked, intent)
            tickets.issue(work.folder, task, GUARD.name, task_file.digest(intent), "warn", change)
        task.locked = intent
    if is_proposal and intent != task.locked and task_file.digest(intent) != task.refused:
        blocks = [Block(t("task_cards.goal_lead")), Block(_difference(task.locked, intent), "code")]
        blocks += [Block(t("task_cards.goal_or_next"))] if task.stage is Stage.HUMAN_REVIEW else []
        asking.ask(work.folder, task, asking.GOAL, task_file.digest(intent), blocks, intent=vars(intent))
    else:
        asking.withdraw(work.folder, [asking.GOAL], t("task_cards.goal_restored"))


def lacks(work: Work) -> Iterator[str]:
    locked = work.task.locked
    if locked is None or locked == work.draft.intent:
        return
    if asking.waiting(work.folder, [asking.GOAL]):
        yield t("task_guards.goal_awaits_owner")
    elif work.problem:
        yield work.problem
    elif work.draft.intent.goal != locked.goal and task_file.parse(work.task.text).intent == locked:
        yield t("task_guards.file_lost", text=work.task.text)  # deleted or overwritten, and the plan with it
    else:
        yield t("task_guards.goal_restore", locked="\n".join(_lines(locked)))


def _is_reordered(old: Intent, new: Intent) -> bool:
    """Order matters only where a glob makes an exception."""
    return set(_lines(old)) == set(_lines(new)) and not any(glob.startswith("!") for glob in new.scope)


def _lines(intent: Intent) -> list[str]:
    parts = {"goal": [intent.goal], "scope": intent.scope, "done": intent.done}
    return [t(f"task_guards.line_{name}", text=text) for name, texts in parts.items() for text in texts]


def _difference(old: Intent, new: Intent) -> str:
    was, now = _lines(old), _lines(new)
    changed = [*(f"− {x}" for x in was if x not in now), *(f"+ {x}" for x in now if x not in was)]
    return "\n".join(changed or now)


GUARD = Guard("goal_locker", lacks)
