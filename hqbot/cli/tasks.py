"""task: where each task stands, and the owner's decisions on it."""

from typing import Annotated

import typer

from hqbot.cli import completion, terminal
from hqbot.cli.terminal import AsJson, Terminal
from hqbot.desk import task_decisions
from hqbot.documents.status import clean_comment
from hqbot.enrol import templates
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.tasks import owner, record, report
from hqbot.tasks.record import Task
from hqbot.tasks.stages import Stage


def task(
    context: typer.Context,
    action: Annotated[str, typer.Argument(metavar="[ACTION]", help=t("task_cards.help_action"))] = "",
    words: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help=t("task_cards.help_text"))] = None,
    project: Annotated[
        str, typer.Option("--project", "-p", help=t("task_cards.help_project"), autocompletion=completion.projects)
    ] = "",
    with_past: Annotated[bool, typer.Option("--all", help=t("task_cards.help_all"))] = False,
    as_json: AsJson = False,
) -> None:
    term, text = terminal.of(context), clean_comment(" ".join(words or []))
    if action == "template":
        term.say(templates.text("templates/TASK").rstrip())
    elif action == "show":
        _show(term, term.folder(project), text, as_json)
    elif action == "diff":
        folder = term.folder(project)
        term.say(folder.snapshots.patch(_numbered(folder, "").baseline, folder.snapshots.take()).removesuffix("\n"))
    elif action in task_decisions.ACTIONS:
        term.require_owner()
        folder = term.folder(project)
        if done := task_decisions.decide(folder, action, text, key=term.key):
            term.say(done)
        current = _numbered(folder, "")
        term.show(report.overview([(folder, current)]))
        if current.stage is Stage.ROLLBACK:
            term.say(owner.reverse_patch(folder, current) + t("task_cards.confirm_rollback"))
    elif action and action not in (one.name for one in term.home.registry.projects()):
        actions = ", ".join(("show", "diff", "template", *task_decisions.ACTIONS))
        raise HqError(t("task_cards.unknown_action", word=action, actions=actions))
    else:
        name = project or action
        chosen = term.home.registry.named(name) if name else term.here.project if term.here else None
        listed = report.listing(term.home, chosen, with_past=with_past)
        if as_json:
            term.json([report.facts(*pair) for pair in listed])
        else:
            term.show(report.overview(listed))


def _numbered(folder: Folder, number: str) -> Task:
    """Without a number, the folder's latest."""
    numbered = (one for one in record.of_project(folder) if str(one.number) == number)
    if found := next(numbered, None) if number else record.latest(folder):
        return found
    raise HqError(t("task_cards.no_task", project=folder.label))


def _show(term: Terminal, folder: Folder, number: str, as_json: bool) -> None:
    shown = _numbered(folder, number)
    folder = term.home.folder_by_id(shown.folder_id) or folder
    if as_json:
        term.json(report.facts(folder, shown))
    else:
        term.show(report.details(folder, shown))
