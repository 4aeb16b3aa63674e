"""Hands the agent the project's conventions and limits, once a session."""

from collections.abc import Iterator

from hqbot.gate import in_force, verify
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.tasks.work import Guard, Work, named

_CONVENTIONS = ("AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md", "DECISIONS.md")


def briefing(folder: Folder) -> str:
    policy = folder.project.policy
    facts = {
        "conventions": [name for name in _CONVENTIONS if (folder.path / name).is_file()],
        "checks": [f"`{check.command}`" for check in verify.of_tier(in_force.last(folder).checks, "quick")],
        "scope": list(policy.scope),
        "protect": list(policy.protect),
        "denied": list(policy.deny_commands),
    }
    lines = [t(f"task_guards.context_{name}", items=named(items)) for name, items in facts.items() if items]
    if policy.level == "tasks":
        lines += [t("task_guards.context_plan_tap")] if policy.approve_plan else []
        lines += [t("task_guards.context_peer_review")] if policy.require_review else []
    return "\n".join(lines)


def lacks(work: Work) -> Iterator[str]:
    if not work.is_briefed:
        yield briefing(work.folder) or t("task_guards.context_none")


GUARD = Guard("context_injector", lacks)
