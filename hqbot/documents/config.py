"""hq.toml: the list of projects and the owner's policy for each."""

import difflib
import re
import tomllib
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError, field_validator

from hqbot.errors import HqError
from hqbot.locales import t

Level = Literal["gate", "guards", "tasks"]
Mode = Literal["off", "warn", "enforce"]

GUARDS = (
    *("intent_guard", "context_injector", "task_splitter", "goal_locker"),
    *("plan_validator", "tech_choice_review", "risk_register", "queue_builder"),
    *("edit_scope_guard", "command_guard", "dependency_probe", "test_trigger", "self_review_pump"),
    *("progress_heartbeat", "evidence_check", "delivery_signoff"),
)
_NEED_NO_TASK = ("context_injector", "edit_scope_guard", "command_guard", "evidence_check")


class Policy(BaseModel, frozen=True):
    path: str = Field(pattern=r"^[^\x00]+$")
    name: str = ""
    nightly: bool = False
    level: Level = "guards"
    guards: dict[str, Mode] = {}
    scope: tuple[str, ...] = ()
    protect: tuple[str, ...] = ()
    allow_commands: tuple[str, ...] = ()
    deny_commands: tuple[str, ...] = ()
    approve_plan: bool = False
    release: str = ""
    reviewer: str = ""
    reviewer_timeout: int = Field(default=900, gt=0)
    require_review: bool = False

    @field_validator("scope", "protect", "allow_commands", "deny_commands", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


class Config(BaseModel, frozen=True):
    wip_limit: int = Field(default=3, ge=0)
    projects: tuple[Policy, ...] = ()


_PLACES = (
    {"wip_limit": "on_top"} | dict.fromkeys(Policy.model_fields, "to_project") | dict.fromkeys(GUARDS, "to_guards")
)


def parse(text: str) -> Config:
    text = text.removeprefix("\ufeff")
    try:
        data = tomllib.loads(text)
        config = Config.model_validate(data)
    except tomllib.TOMLDecodeError as error:
        raise HqError(_not_toml(text, str(error))) from None
    except ValidationError as error:
        fault = error.errors()[0]
        key = next(step for step in reversed(fault["loc"]) if isinstance(step, str))
        table = next((step for step in fault["loc"] if isinstance(step, int)), None)
        raise HqError(t("config.bad_value", line=_line(text, key, table), key=key, cause=fault["msg"])) from None
    _refuse_typos(text, data, Config.model_fields, None)
    for table, project in enumerate(data.get("projects", ())):
        _refuse_typos(text, project, Policy.model_fields, table)
        _refuse_typos(text, project.get("guards", {}), GUARDS, table, likeness=0)
        _refuse_idle_guards(text, config.projects[table], table)
        _refuse_idle_globs(text, config.projects[table], table)
    return config


def _not_toml(text: str, error: str) -> str:
    place = re.search(r" \(at line (\d+), column (\d+)\)", error)
    if place is None:
        return t("config.not_toml", line=text.count("\n") + 1, cause=error)
    line, column = int(place[1]), int(place[2])
    found = text.split("\n")[line - 1][column - 1 : column]
    # A no-break space or a curly quote looks right, so "invalid value" would not help.
    cause = error[: place.start()] if found.isascii() else t("config.stray", character=found, code=ord(found))
    return t("config.not_toml", line=line, cause=cause)


def _refuse_typos(
    text: str, keys: Iterable[str], known: Iterable[str], table: int | None, likeness: float = 0.75
) -> None:
    """Keys that resemble none of ours are left alone: they may be hq's."""
    for key in keys:
        if key not in known and key in _PLACES:
            raise HqError(t(f"config.belongs_{_PLACES[key]}", line=_line(text, key, table), key=key))
        if key not in known and (meant := difflib.get_close_matches(key.lower(), known, 1, likeness)):
            raise HqError(t("config.typo", line=_line(text, key, table), key=key, meant=meant[0]))


def _refuse_idle_guards(text: str, policy: Policy, table: int) -> None:
    """The owner would count on a guard that has no task to judge."""
    for key, mode in policy.guards.items():
        if policy.level != "tasks" and mode != "off" and key not in _NEED_NO_TASK:
            raise HqError(t("config.needs_tasks", line=_line(text, key, table), key=key, level=policy.level))


def _refuse_idle_globs(text: str, policy: Policy, table: int) -> None:
    for key, globs in (("scope", policy.scope), ("protect", policy.protect)):
        for glob in globs:
            if glob == "!" or glob.endswith("\\"):
                raise HqError(t("config.bad_glob", line=_line(text, key, table), key=key, glob=glob))


def _line(text: str, key: str, table: int | None) -> int:
    starts = [match.start() for match in re.finditer(r"(?m)^[ \t]*\[\[\s*projects\s*\]\]", text)]
    start = starts[table] if table is not None and table < len(starts) else 0
    found = re.compile(rf"(?m)^[^#\n]*\b{re.escape(key)}[\"']?\s*[=\]]").search(text, start)
    return text.count("\n", 0, found.start() if found else start) + 1
