"""command_guard: a shell command that would destroy work or data waits for the owner."""

from collections.abc import Iterator

from hqbot.gate import declared, in_force, objections, rule
from hqbot.gate.event import Moment
from hqbot.gate.guards import command_card
from hqbot.gate.guards.command_card import GUARD, Attempt
from hqbot.gate.rule import Finding, Rule, Scene
from hqbot.gate.shell import Denial
from hqbot.locales import t
from hqbot.store import events


def command_is_harmless(scene: Scene) -> Iterator[Finding]:
    folder, event = scene.folder, scene.event
    command = event.tool.command.strip() if event.tool else ""
    denial = objections.to_command(folder, command, event.cwd) if command else None
    if not denial:
        return
    attempt = Attempt(command, event.cwd.resolve(), denial, scene.session)
    if rule.mode(scene.policy, GUARD, "guards") != "enforce":
        yield Finding("warn", _explained(denial))
    elif denial.catastrophic:
        command_card.notify(folder, attempt)
        yield Finding("block", f"{_explained(denial)}\n{t('guards.never_allowed')}")
    elif attempt.cwd == folder.path and declared.spend(folder, command):
        events.record(folder.db, folder.id, GUARD, "override", t("guards.by_plan", command=command), scene.session.id)
        yield Finding("say", t("guards.admitted"))
    elif standing := command_card.admit_or_ask(folder, attempt):
        yield Finding("block", f"{_explained(denial)}\n{standing}")
    else:
        yield Finding("say", t("guards.admitted"))


def added_checks_are_harmless(scene: Scene) -> Iterator[Finding]:
    """in_force has already held such a check back. This says why, once."""
    if not scene.session.worked or not (known := in_force.last(scene.folder)).disputed:
        return
    told = scene.session.notes.get("held_checks", [])
    for check in known.written:
        is_news = check.id in known.disputed and check.command not in told
        if is_news and (denial := objections.to_command(scene.folder, check.command)):
            scene.session.notes["held_checks"] = told = [*told, check.command]
            yield Finding("block", f"{_explained(denial)}\n{t('guards.check_held', id=check.id)}")


def _explained(denial: Denial) -> str:
    """The first line is what the log shows, and is the same at every retry."""
    return f"{t('guards.command_breaks', command=denial.command, rule=denial.rule, why=denial.why)}\n{denial.instead}"


RULES = [
    Rule(GUARD, (Moment.BEFORE_TOOL,), command_is_harmless, "guards"),
    Rule(GUARD, (Moment.AFTER_TOOL, Moment.STOP), added_checks_are_harmless, "guards"),
]
