"""What the review card shows, and the archive keeps."""

from hqbot.documents.message import Block
from hqbot.documents.task_words import is_none
from hqbot.locales import t
from hqbot.tasks import runs, task_file, tickets
from hqbot.tasks.asking import labelled
from hqbot.tasks.guards import peer_review
from hqbot.tasks.stages import Stage, needs
from hqbot.tasks.work import Work, named


def blocks(work: Work) -> list[Block]:
    folder, task, draft = work.folder, work.task, work.draft
    assert task.locked
    size = folder.snapshots.summary(task.baseline, work.snapshot)
    figures = t("task_cards.diff", n=size.files, added=size.added, removed=size.removed)
    ran = [f"{result.line} · `{command}`" for command, result in runs.on_snapshot(folder, work.snapshot).items()]
    unverified = [answer for answer in [draft.review.get("unverified", "")] if answer and not is_none(answer)]
    if work.policy.require_review and (accepted := peer_review.accepted(work)):
        ran.append(t("task_cards.peer_review", name=accepted.name, summary=accepted.summary))
        unverified += accepted.not_verified
    return [
        Block(task.locked.goal),
        *labelled(t("task_cards.done"), *task.locked.done),
        *labelled(figures, named(change.path for change in work.changes)),
        *labelled(t("task_cards.evidence"), *ran or [t("task_cards.no_evidence")], *_cautions(work)),
        *labelled(t("task_cards.unverified"), *unverified),
        *labelled(t("task_cards.rollback"), draft.rollback),
    ]


def _cautions(work: Work) -> list[str]:
    present = task_file.commands(work.draft)
    dropped = [t("task_cards.dropped", command=command) for command in work.task.promised if command not in present]
    same = [t("task_cards.same_code")] if work.task.unwanted == work.snapshot else []
    # A warning about code that has since changed no longer stands. One about the goal or the plan does.
    about_code = {*needs(Stage.EXECUTING), *needs(Stage.SELF_VERIFIED)} - set(needs(Stage.INTENT_LOCKED))
    warned = dict.fromkeys(
        f"{one.guard}: {one.detail}"
        for one in tickets.of_task(work.folder.db, work.task)
        if one.outcome == "warn" and (one.guard not in about_code or one.content == work.snapshot)
    )
    return [f"⚠️ {text}" for text in (*same, *dropped, *warned)]
