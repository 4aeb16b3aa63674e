"""A change to a dependency manifest has a reason and a compatibility check."""

import re
from collections.abc import Iterator

from hqbot.locales import t
from hqbot.tasks import runs
from hqbot.tasks.work import Guard, Work, named

_MANIFEST = re.compile(
    r"(?:^|/)(?:pyproject\.toml|setup\.(?:py|cfg)|(?:requirements|constraints)[\w./-]*\.(?:txt|in)|Pipfile|environment\.ya?ml"
    r"|package(?:-lock)?\.json|pnpm-lock\.yaml|Cargo\.toml|go\.(?:mod|sum)|Gemfile|composer\.json|pom\.xml"
    r"|build\.gradle(?:\.kts)?|Package\.swift|pubspec\.yaml|mix\.exs|[\w.-]+\.csproj"
    r"|(?:uv|poetry|pdm|Pipfile|yarn|bun|Cargo|Gemfile|composer)\.lock)$"
)


def is_manifest(path: str) -> bool:
    return _MANIFEST.search(path) is not None


def lacks(work: Work) -> Iterator[str]:
    manifests, dependencies = list(filter(is_manifest, work.own_paths)), work.draft.dependencies
    if manifests and not (dependencies and all(one.reason and one.check for one in dependencies)):
        yield t("task_guards.manifest_unexplained", paths=named(manifests))
    elif manifests:
        for number, dependency in enumerate(dependencies, 1):
            if failure := runs.failure(work, f"dependency-{number}", dependency.check, afresh=True):
                yield t("task_guards.dependency_red", name=dependency.name, failure=failure)


GUARD = Guard("dependency_probe", lacks)
