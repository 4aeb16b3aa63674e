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
    if not any(_DOCS.search(change.path) for change in work.changes):
        claimed = [name for name in _DOC_FILE.findall(draft.docs) if name not in project_files.DOCUMENTS]
        if _BARE.fullmatch(draft.docs):
            yield t("task_guards.no_docs")
        elif claimed and _SAYS_UPDATED.match(draft.docs):
            yield t("task_guards.docs_untouched", paths=named(claimed))
    if _BARE.fullmatch(draft.rollback):
        yield t("task_guards.no_rollback")


GUARD = Guard("delivery_signoff", lacks)
