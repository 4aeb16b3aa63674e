"""The diff fits the scope, docs are updated or excused, and there is a rollback plan."""

import re
from collections.abc import Iterator

from hqbot import project_files
from hqbot.gate.guards import scope
from hqbot.locales import t
from hqbot.tasks.work import Guard, Work, named

_DOCS = re.compile(r"(?i)(?:^|/)(?:docs?/|readme|changelog)|\.(?:mdx?|rst|adoc)$")
_DOC_FILE = re.compile(r"(?a)(?<![\w./-])[\w./-]+\.(?:mdx?|rst|adoc)\b")
_SAYS_UPDATED = re.compile(r"(?i)^\W*(?:i |已)?(?:updated|added|更新|补充)")
_BARE = re.compile(r"(?i)\W*+(?:none|no|n/?a|nothing|not needed|无|没有|不需要)?\W*+")


def lacks(work: Work) -> Iterator[str]:
    draft = work.draft
    if outside := scope.outside(work.folder, work.own_paths):
        yield t("task_guards.outside_scope", paths=named(outside))
    changed = [change.path for change in work.changes if _DOCS.search(change.path)]
    claimed = [name for name in _DOC_FILE.findall(draft.docs) if name not in project_files.DOCUMENTS]
    # Beside a true claim, a later name may be one that is only linked to, or that needs no change.
    untouched = [name for name in claimed[: 1 if changed else None] if not _is_among(name, changed)]
    if not changed and _BARE.fullmatch(draft.docs):
        yield t("task_guards.no_docs")
    elif untouched and _SAYS_UPDATED.match(draft.docs):
        yield t("task_guards.docs_untouched", paths=named(untouched))
    if _BARE.fullmatch(draft.rollback):
        yield t("task_guards.no_rollback")


def _is_among(name: str, paths: list[str]) -> bool:
    return any(path.casefold().endswith(name.removeprefix("./").casefold()) for path in paths)


GUARD = Guard("delivery_signoff", lacks)
