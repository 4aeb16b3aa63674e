"""Three review questions, answered in the task file and held against the evidence."""

import re
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import PurePosixPath

from hqbot.documents.task_words import code_spans, is_none
from hqbot.locales import t
from hqbot.tasks import claims, runs
from hqbot.tasks.work import Guard, Work, named

_QUESTIONS = ("changed", "tested", "unverified")


def lacks(work: Work) -> Iterator[str]:
    answers = work.draft.review
    if open_questions := [t(f"task_guards.ask_{name}") for name in _QUESTIONS if name not in answers]:
        yield t("task_guards.review_unanswered", questions="\n".join(open_questions))
        return
    if answers == work.task.old_review:
        yield t("task_guards.review_stale")
        return
    words = {word.rstrip("./") for word in re.findall(r"[\w@.*/+-]+", answers["changed"], re.ASCII)}
    if unnamed := [path for path in work.own_paths if not _is_named(path, answers["changed"], words)]:
        yield t("task_guards.review_omits", paths=named(unnamed))
    ran = runs.on_snapshot(work.folder, work.snapshot)
    known = [*ran, *claims.own_runs(work.folder, work.snapshot)]
    for command in filter(claims.runs_tests, code_spans(answers["tested"])):
        if not any(command in other or other in command for other in known):
            yield t("task_guards.review_never_ran", command=command)
    if claims.says_tests_pass(answers["tested"]) and not claims.is_borne_out(work.folder, work.snapshot):
        yield t("task_guards.claim_unproved")
    if is_none(answers["unverified"]) and (skipped := [one.id for one in ran.values() if one.state == "not_run"]):
        yield t("task_guards.review_hides", ids=named(skipped))


def _is_named(path: str, answer: str, words: set[str]) -> bool:
    file = PurePosixPath(path)
    # A folder whose name has spaces or Chinese in it is not among the words.
    odd_folders = (part for part in file.parts[:-1] if " " in part or not part.isascii())
    return any(name in answer for name in (file.name, *odd_folders)) or any(
        word in file.parts[:-1] or fnmatch(path, word) or path.startswith(f"{word}/") for word in words
    )


GUARD = Guard("self_review_pump", lacks)
