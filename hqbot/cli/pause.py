"""pause and resume."""

from typing import Annotated

import typer

from hqbot.cli import completion, terminal
from hqbot.desk import pausing
from hqbot.locales import t


def pause(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PROJECT] [DURATION]", help=t("cli.help_pause"), autocompletion=completion.projects),
    ] = None,
) -> None:
    term = terminal.of(context)
    term.require_owner()
    term.say(pausing.pause(term.home, words or []))


def resume(
    context: typer.Context,
    project: Annotated[str, typer.Argument(help=t("cli.help_or_all"), autocompletion=completion.projects)] = "",
) -> None:
    term = terminal.of(context)
    term.require_owner()
    term.say(pausing.resume(term.home, project))
