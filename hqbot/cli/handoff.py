"""handoff, and its init, submit and wait."""

from dataclasses import asdict
from pathlib import PurePath
from typing import Annotated

import typer

from hqbot.cli import completion, terminal
from hqbot.errors import HqError
from hqbot.handoff import by_files, standing
from hqbot.handoff.excerpts import bullets
from hqbot.handoff.queue import Queue, is_name
from hqbot.locales import t

app = typer.Typer(help=t("handoff.help"))


@app.callback(invoke_without_command=True)
def listing(context: typer.Context, as_json: terminal.AsJson = False) -> None:
    if context.invoked_subcommand:
        return
    term = terminal.of(context)
    folders = term.home.folders(term.here.project if term.here else None)
    standings = [one for folder in folders for one in standing.of(folder)]
    if as_json:
        term.json([asdict(one) for one in standings])
        return
    for one in standings:
        term.say(" · ".join([one.project, one.name, one.words, *one.detail.splitlines()]))
    if not standings:
        is_on = any(Queue(folder.path).is_on for folder in folders)
        term.say(t("handoff.none") if is_on else t("handoff.off"))


@app.command(help=t("handoff.help_init"))
def init(
    context: typer.Context,
    project: Annotated[str, typer.Argument(help=t("handoff.help_project"), autocompletion=completion.projects)] = "",
) -> None:
    term = terminal.of(context)
    term.require_owner()
    folder = term.folder(project)
    by_files.turn_on(Queue(folder.path))
    folder.db.announce()  # a running bot then looks for new directories to watch
    term.say(t("handoff.turned_on", project=folder.label))
    if not folder.project.policy.reviewer:
        term.say(t("handoff.how_to_review", path=term.home.registry.path))


@app.command(help=t("handoff.help_submit"))
def submit(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help=t("handoff.help_name"))],
    review: Annotated[bool, typer.Option("--review", help=t("handoff.help_review"))] = False,
) -> None:
    term = terminal.of(context)
    queue = Queue.around(term.cwd)
    path = PurePath(name)
    is_in_tray = path.parent.name in (queue.out.name, queue.reviews.name)
    name = (path.name if is_in_tray else name).removesuffix(".md").removesuffix(".manifest")
    if not is_name(name):
        raise HqError(t("handoff.bad_name", name=name))
    found = None if review else by_files.submit(queue, name)
    if faults := found.faults if found else by_files.submit_review(queue, name):
        term.complain(t("handoff.not_submitted", name=name, items=bullets(faults)))
        raise typer.Exit(1)
    term.say(t("handoff.submitted" if found else "handoff.review_submitted", name=name))
    if found and found.leads:
        term.say(t("handoff.submitted_leads", items=bullets(found.leads)))


@app.command(help=t("handoff.help_wait"))
def wait(
    context: typer.Context,
    timeout: Annotated[float | None, typer.Option(min=0, metavar="SECONDS", help=t("handoff.help_timeout"))] = None,
) -> None:
    term = terminal.of(context)
    brief = by_files.wait(Queue.around(term.cwd), timeout)
    if not brief:
        term.complain(t("handoff.nothing_came"))
        raise typer.Exit(1)
    term.say(brief.rstrip())
