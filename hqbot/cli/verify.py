"""verify. Checks run in the caller's environment, and Ctrl-C ends them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hqbot import settings
from hqbot.cli import completion, terminal
from hqbot.cli.terminal import AsJson, Terminal
from hqbot.desk import verifying
from hqbot.documents.acceptance import Check
from hqbot.documents.message import Message
from hqbot.errors import HqError
from hqbot.gate import environment, runner
from hqbot.gate.results import Result
from hqbot.gate.verify import Tier
from hqbot.locales import t
from hqbot.projects.home import Folder, HomeUnusable


class TierChoice(StrEnum):
    quick = "quick"
    full = "full"


def verify(
    context: typer.Context,
    project: Annotated[
        str | None, typer.Argument(help=t("cli.help_project"), autocompletion=completion.projects)
    ] = None,
    tier: Annotated[TierChoice, typer.Option(help=t("cli.help_tier"))] = TierChoice.quick,
    everywhere: Annotated[bool, typer.Option("--all", help=t("cli.help_all"))] = False,
    as_json: AsJson = False,
) -> None:
    term = terminal.of(context)
    chosen: Tier = "full" if tier is TierChoice.full else "quick"
    reports = []
    for folder in _folders(term, project, everywhere):
        with _progress(term, is_silent=as_json) as progress:
            if folder is None:
                report = verifying.run_without_home(term.cwd, project, chosen, term.env, progress)
            elif everywhere and not folder.path.is_dir():
                report = verifying.Report(folder.label, chosen, [], [t("config.folder_gone")], [])
            else:
                report = verifying.run(folder, chosen, term.env, progress, cancel=term.has_left)
        reports.append(report)
        if not as_json:
            _show(term, report)
    if as_json:
        term.json([asdict(report) for report in reports])
    codes = {report.exit_code for report in reports}
    raise typer.Exit(1 if 1 in codes else max(codes))


def _folders(term: Terminal, project: str | None, everywhere: bool) -> list[Folder | None]:
    """None stands for the current folder, when hqbot's home is out of reach."""
    if _is_barred(settings.home_path()):
        return [None]
    try:
        home = term.home
    except HomeUnusable:
        return [None]
    if not home.registry.projects():
        if environment.is_agents(term.env):  # a sandbox may show an empty home instead of none
            return [None]
        raise HqError(t("board.empty"))
    if everywhere:
        return [home.folder(one) for one in home.registry.projects()]
    is_path = project is not None and ("/" in project or project in (".", ".."))
    return [(is_path and home.folder_at(term.cwd / str(project))) or term.folder(project)]


def _is_barred(home: Path) -> bool:
    """Only trying tells: a sandbox may refuse a write that the permissions allow."""
    try:
        tempfile.TemporaryFile(dir=home).close()
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return False


@contextmanager
def _progress(term: Terminal, *, is_silent: bool) -> Iterator[runner.Progress | None]:
    if is_silent or not term.columns:
        yield None
        return
    from rich.progress import Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(finished_text=""), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(
        *columns, console=term.console, transient=True, redirect_stdout=False, redirect_stderr=False
    ) as display:
        tasks: dict[str, TaskID] = {}

        def progress(check: Check, result: Result | None) -> None:
            if check.id not in tasks:
                tasks[check.id] = display.add_task(check.id, total=1)
            if result:
                display.update(tasks[check.id], description=result.line, completed=1)

        yield progress


def _show(term: Terminal, report: verifying.Report) -> None:
    term.say(report.heading, "bold")
    for result in report.results:
        term.show(Message(result.blocks))
        if result.state == "failed":
            term.say("    " + t("verify.log_at", path=runner.log_name(result.id)))
    for line in (*report.problems, *report.notes):
        term.say(f"⚠️  {line}", "yellow")
