"""task: where each task stands, and the owner's decisions on it."""

from collections.abc import Callable
from typing import Annotated

import typer

from hqbot.asks import mail
from hqbot.cli import terminal
from hqbot.cli.terminal import AsJson, Terminal
from hqbot.desk import answers
from hqbot.documents.status import clean_comment
from hqbot.enrol import templates
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Folder
from hqbot.tasks import asking, decisions, owner, record, report

_DECISIONS = ("approve", "keep", "rework", "replan", "pause", "resume", "rollback", "end")
_KINDS = {kind.name: kind for kind in decisions.KINDS}


def task(
    context: typer.Context,
    action: Annotated[str, typer.Argument(metavar="[ACTION]", help=t("task_cards.help_action"))] = "",
    words: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help=t("task_cards.help_text"))] = None,
    project: Annotated[str, typer.Option("--project", "-p", help=t("task_cards.help_project"))] = "",
    with_past: Annotated[bool, typer.Option("--all", help=t("task_cards.help_all"))] = False,
    as_json: AsJson = False,
) -> None:
    term, text = terminal.of(context), clean_comment(" ".join(words or []))
    if action == "template":
        term.say(templates.text("templates/TASK").rstrip())
    elif action == "show":
        _show(term, term.folder(project), text, as_json)
    elif action in _DECISIONS:
        term.require_owner()
        term.say(_decide(term, term.folder(project), action, text))
    elif action and action not in (one.name for one in term.home.registry.projects()):
        raise HqError(t("task_cards.unknown_action", word=action, actions=", ".join(("show", "template", *_DECISIONS))))
    else:
        name = project or action
        chosen = term.home.registry.named(name) if name else term.here.project if term.here else None
        listed = report.listing(term.home, chosen, with_past=with_past)
        if as_json:
            term.json([report.facts(*pair) for pair in listed])
        else:
            term.show(report.overview(listed))


def _show(term: Terminal, folder: Folder, number: str, as_json: bool) -> None:
    numbered = [one for one in record.of_project(folder) if str(one.number) == number]
    shown = next(iter(numbered), None) if number else record.latest(folder)
    if shown is None:
        raise HqError(t("task_cards.no_task", project=folder.label))
    folder = term.home.folder_by_id(shown.folder_id) or folder
    if as_json:
        term.json(report.facts(folder, shown))
    else:
        term.show(report.details(folder, shown))


def _decide(term: Terminal, folder: Folder, action: str, text: str) -> str:
    """Through the open card that offers it, if there is one, so that the card shows the answer."""
    offers = []
    for ask in asking.waiting(folder):
        kind = _KINDS[ask.kind]
        if action in kind.others or action in ("approve", kind.ok):
            offers.append((ask, action if action in kind.others else "ok"))
    if len(offers) > 1:
        raise HqError(t("task_cards.which_ask", asks=", ".join(f"{ask.label} {ask.title}" for ask, _ in offers)))
    if offers:
        return answers.choose(term.home, *offers[0], via="terminal", key=term.key, text=text)
    if action in ("approve", "keep"):
        raise HqError(t("task_cards.nothing_to_approve"))
    owner.catch_up(folder)
    with folder.db.transaction(durable=True):
        current = record.latest(folder)
        if current is None:
            raise HqError(t("task_cards.no_task", project=folder.label))
        if folder.db.first_time(term.key):
            owner.decide(folder, current, action, text)
            if letter := owner.letter(action, text):
                mail.send(folder, letter, session=current.session)
    owner.catch_up(folder)
    return report.overview([(folder, record.latest(folder) or current)]).text


COMMANDS: dict[Callable[..., None], str] = {task: t("task_cards.help")}
