"""init, remove and protocol."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hqbot.asks import reading
from hqbot.cli import completion, terminal
from hqbot.cli.terminal import Terminal
from hqbot.desk import enrolment
from hqbot.documents.config import Level
from hqbot.enrol import hooks, proposals, templates
from hqbot.gate import environment, in_force
from hqbot.locales import t

_TAIL_LINES = 8


class LevelChoice(StrEnum):
    gate = "gate"
    guards = "guards"
    tasks = "tasks"


def init(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(help=t("cli.help_path"))] = Path(),
    name: Annotated[str, typer.Option(help=t("cli.help_name"))] = "",
    level: Annotated[LevelChoice | None, typer.Option(help=t("cli.help_level"))] = None,
    no_hooks: Annotated[bool, typer.Option("--no-hooks", help=t("cli.help_no_hooks"))] = False,
    try_checks: Annotated[bool, typer.Option("--try-checks", "--yes", "-y", help=t("cli.help_try_checks"))] = False,
) -> None:
    term = terminal.of(context)
    add_project(
        term,
        path,
        name=name,
        level=level.value if level else None,
        with_hooks=not no_hooks,
        try_checks=try_checks,
    )
    if not term.home.bot_is_running():
        term.say(t("init.start_the_bot"))


def add_project(
    term: Terminal,
    path: Path,
    *,
    name: str = "",
    level: Level | None = None,
    with_hooks: bool = True,
    try_checks: bool = False,
) -> None:
    home = term.home
    path = enrolment.usable_folder(home, term.cwd / path.expanduser())
    if covered := home.folder_at(path):
        if level or covered.path != path:  # a project inside another has its own checks and level
            term.require_owner()
        if covered.path == path:
            path = covered.project.path  # a linked worktree belongs to its project, and takes its hooks from there
    trials = [] if (path / in_force.NAME).exists() else _trials(term, path, try_checks)
    done = enrolment.add(
        home, path, term.env, name=name, level=level, with_hooks=with_hooks, check_lines=proposals.fence_lines(trials)
    )
    project = done.folder.project
    term.say(t("init.registered", name=project.name, level=project.policy.level), "bold")
    if done.written:
        term.say(t("init.wrote", files=", ".join(done.written)))
    known = in_force.last(done.folder)
    ids = ", ".join(check.id for check in known.checks)
    term.say(t("init.checks", ids=ids) if ids else t("init.checks_commented" if trials else "init.no_checks"))
    hooked = [t(f"doctor.label_{client}") for client, is_on in hooks.installed(path, home.path).items() if is_on]
    term.say(t("init.hooks", clients=", ".join(hooked)) if hooked else t("init.no_hooks"))
    for line in filter(None, (reading.last(done.folder).problem, *known.problems, *done.notes)):
        term.say(f"• {line}", "yellow")


def _trials(term: Terminal, path: Path, has_consent: bool) -> list[proposals.Trial]:
    found = proposals.find(path)
    if found and not has_consent and term.can_prompt:
        term.say(t("init.found"))
        for proposal in found:
            term.say(f"    {proposal.command}")
        has_consent = term.confirm(t("init.try_them"))
    if not has_consent:
        return [proposals.Trial(proposal, "untried") for proposal in found]
    trials = []
    for proposal in found:
        with term.console.status(terminal.plain(proposal.command)):
            trials.append(trial := proposals.try_once(proposal, path, environment.for_commands(term.env)))
        term.say(t(f"init.trial_{trial.state}", id=proposal.id, seconds=trial.seconds))
        for line in [line for line in trial.tail.splitlines() if line.strip()][-_TAIL_LINES:]:
            term.say(f"    {line}", "dim")
    return trials


def remove(
    context: typer.Context,
    project: Annotated[str, typer.Argument(help=t("cli.help_name_or_path"), autocompletion=completion.projects)] = ".",
) -> None:
    term = terminal.of(context)
    term.require_owner()
    home, place = term.home, term.cwd / Path(project).expanduser()
    is_name = any(one.name == project for one in home.registry.projects())
    found = home.registry.listing().projects.get(place.resolve()) if not is_name else None
    if project == "." and term.here:
        found = term.here.project
    folder = home.folder(found or home.registry.named(project if project != "." else str(term.cwd)))
    for line in enrolment.remove(home, folder):
        term.say(f"• {line}", "yellow")
    term.say(t("init.removed", name=folder.project.name))


def protocol(context: typer.Context) -> None:
    terminal.of(context).say(templates.text("PROTOCOL").rstrip())
