"""explain, log and stats."""

from dataclasses import asdict
from typing import Annotated

import typer

from hqbot import settings
from hqbot.cli import completion, terminal
from hqbot.cli.terminal import AsJson, Terminal
from hqbot.desk import record
from hqbot.desk import stats as statistics
from hqbot.documents.message import Block, Message
from hqbot.gate import objections, rule
from hqbot.gate.guards.command_card import GUARD
from hqbot.locales import t
from hqbot.projects.home import HomeUnusable
from hqbot.projects.registry import Project

ProjectName = Annotated[
    str,
    typer.Argument(
        metavar="[PROJECT]", help=t("record.help_project"), autocompletion=completion.projects, show_default=False
    ),
]
Everywhere = Annotated[bool, typer.Option("--all", help=t("record.help_all"))]


def explain(
    context: typer.Context,
    command: Annotated[str, typer.Argument(help=t("record.help_command"))],
    as_json: AsJson = False,
) -> None:
    term = terminal.of(context)
    try:
        folder = term.here
    except HomeUnusable:  # in an agent's sandbox
        folder = None
    if folder:
        denial = objections.to_command(folder, command, term.cwd)
    else:
        denial = objections.outside_projects(command, term.cwd, settings.home_path())
    mode = rule.mode(folder.project.policy, GUARD, "guards") if folder else "enforce"
    is_denied = denial is not None and mode == "enforce"
    if as_json:
        verdict = {"verdict": "deny" if is_denied else "allow", "mode": mode, "project": folder and folder.project.name}
        term.json(verdict | (asdict(denial) if denial else {"rule": None}))
        raise typer.Exit(int(is_denied))
    blocks = [Block(t("record.allowed"), "heading")]
    if denial:
        heading = t("record.denied" if is_denied else "record.not_enforced", rule=denial.rule, mode=mode)
        blocks = [Block(heading, "heading"), Block(denial.command, "code"), Block(denial.why), Block(denial.instead)]
        blocks += [Block(t("record.catastrophic" if denial.catastrophic else "record.may_be_allowed"))] * is_denied
    term.show(Message(blocks if folder else [*blocks, Block(t("record.built_in_only"))]))
    raise typer.Exit(int(is_denied))


def log(
    context: typer.Context,
    project: ProjectName = "",
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help=t("record.help_limit"))] = 20,
    everywhere: Everywhere = False,
    as_json: AsJson = False,
) -> None:
    term = terminal.of(context)
    entries = record.log(term.home, _project(term, project, everywhere), limit)
    if as_json:
        term.json([asdict(entry) for entry in entries])
    else:
        term.show(record.message(term.home, entries, is_brief=False))


def stats(
    context: typer.Context,
    project: ProjectName = "",
    weeks: Annotated[int, typer.Option(min=1, max=52, help=t("record.help_weeks"))] = statistics.WEEKS,
    everywhere: Everywhere = False,
    as_json: AsJson = False,
) -> None:
    term = terminal.of(context)
    counted = statistics.count(term.home, _project(term, project, everywhere), weeks)
    if as_json:
        term.json(asdict(counted))
    else:
        term.show(statistics.message(counted))


def _project(term: Terminal, name: str, everywhere: bool) -> Project | None:
    if name:
        return term.home.registry.named(name)
    return term.here.project if term.here and not everywhere else None
