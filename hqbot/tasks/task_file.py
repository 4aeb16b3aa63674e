"""Reading a folder's TASK.md, and the digests by which its parts are known."""

import hashlib
import json
from functools import lru_cache

from hqbot import files, limits, project_files
from hqbot.documents import task
from hqbot.documents.task import Draft
from hqbot.documents.task_words import code_spans
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Folder

NAME = project_files.TASK

parse = lru_cache(maxsize=64)(task.parse)


def read(folder: Folder) -> tuple[str, str]:
    """The text, or else what is wrong with the file. Both are empty if there is none."""
    try:
        text = files.read(folder.path / NAME) or ""
    except HqError as error:
        return "", str(error)
    return ("", t("tasks.too_long", limit=limits.TASK_CHARACTERS)) if len(text) > limits.TASK_CHARACTERS else (text, "")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=vars).encode()).hexdigest()[:16]


def commands(draft: Draft) -> list[str]:
    """All that hqbot would run for this task."""
    return list(filter(None, [*(one.check for one in draft.subtasks), *(one.check for one in draft.dependencies)]))


def risky_commands(draft: Draft) -> list[str]:
    return [span for risk in draft.risks for span in code_spans(risk)]


def terms(draft: Draft) -> str:
    """What an approved plan binds. The wording of steps may change freely."""
    return digest([one.check for one in draft.subtasks], draft.dependencies, risky_commands(draft))


def plan(draft: Draft) -> str:
    return digest(draft.steps, draft.risks, draft.verification, [one.title for one in draft.subtasks], terms(draft))
