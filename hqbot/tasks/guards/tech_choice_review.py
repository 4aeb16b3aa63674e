"""A new dependency or technology has a reason and a comparison."""

import re
from collections.abc import Iterator

from hqbot.documents.task_words import code_spans, is_none
from hqbot.locales import t
from hqbot.tasks.guards.dependency_probe import is_manifest
from hqbot.tasks.work import Guard, Work

_INSTALLS = re.compile(
    r"\b(?:pip3? install|(?:uv|poetry|pdm|yarn|pnpm|bun|cargo|bundle) add|npm (?:install|i|add)"
    r"|go get|composer require)"
    r"((?: (?:-[DUq]\b|--(?:dev|save(?:-dev)?|upgrade|quiet)|['\"]?@?[A-Za-z][^\s;&|]*+))++)"
)
_PACKAGE = re.compile(r" ['\"]?(@?[A-Za-z][\w./-]*\w)")


def lacks(work: Work) -> Iterator[str]:
    draft = work.draft
    listed = " ".join(dependency.name for dependency in draft.dependencies).lower()
    spans = [span for text in (*draft.steps, *(one.title for one in draft.subtasks)) for span in code_spans(text)]
    for name in dict.fromkeys(_PACKAGE.findall("".join(_INSTALLS.findall("\n".join(spans))))):
        if name.lower() not in listed:
            yield t("task_guards.dependency_unlisted", name=name)
    for dependency in draft.dependencies:
        is_compared = dependency.comparison and not is_none(dependency.comparison)
        if not dependency.reason or not (is_compared or is_manifest(dependency.name)):
            yield t("task_guards.dependency_unargued", name=dependency.name)


GUARD = Guard("tech_choice_review", lacks)
