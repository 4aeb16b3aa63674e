"""ok, note and undo."""

from typing import Annotated

import typer

from hqbot.asks.ledger import COMMENT
from hqbot.cli import terminal
from hqbot.desk import answers
from hqbot.errors import HqError
from hqbot.locales import t

AskId = Annotated[str, typer.Argument(metavar="ID", help=t("cli.help_id"))]


def ok(
    context: typer.Context, ids: Annotated[list[str], typer.Argument(metavar="ID...", help=t("cli.help_id"))]
) -> None:
    term = terminal.of(context)
    term.require_owner()
    asks = [answers.find(term.home, reference, term.here) for reference in ids]
    refusals = []
    for ask in asks:
        try:
            term.say(answers.choose(term.home, ask, "ok", via="terminal", key=f"{term.key}:{ask.id}"))
        except HqError as error:
            refusals.append(str(error))
    if refusals:
        raise HqError("\n".join(refusals))


def note(
    context: typer.Context,
    reference: AskId,
    words: Annotated[list[str], typer.Argument(metavar="TEXT", help=t("cli.help_text"))],
) -> None:
    term = terminal.of(context)
    term.require_owner()
    ask = answers.find(term.home, reference, term.here)
    term.say(answers.choose(term.home, ask, COMMENT, via="terminal", key=term.key, text=" ".join(words)))


def undo(context: typer.Context, reference: AskId) -> None:
    term = terminal.of(context)
    term.require_owner()
    term.say(answers.undo(term.home, answers.find(term.home, reference, term.here), key=term.key))
