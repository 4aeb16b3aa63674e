"""ok, note and undo."""

from typing import Annotated

import typer

from hqbot.asks.ledger import COMMENT, Ask
from hqbot.cli import terminal
from hqbot.cli.terminal import Terminal
from hqbot.desk import answers, listed
from hqbot.errors import HqError
from hqbot.locales import t

AskId = Annotated[str, typer.Argument(metavar="ID", help=t("cli.help_id"))]


def ok(
    context: typer.Context, ids: Annotated[list[str], typer.Argument(metavar="ID...", help=t("cli.help_id"))]
) -> None:
    term = terminal.of(context)
    asks = [_named(term, reference) for reference in ids]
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
    ask = _named(term, reference)
    term.say(answers.choose(term.home, ask, COMMENT, via="terminal", key=term.key, text=" ".join(words)))


def undo(context: typer.Context, reference: AskId) -> None:
    term = terminal.of(context)
    term.say(answers.undo(term.home, _named(term, reference), key=term.key))


def _named(term: Terminal, reference: str) -> Ask:
    term.require_owner()
    if term.home.db.set_aside:
        raise HqError(t("store.renumbered"))
    return listed.as_seen(term.home.db, answers.find(term.home, reference, term.here))
