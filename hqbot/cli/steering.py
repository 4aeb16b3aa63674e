"""away and say."""

from typing import Annotated

import typer

from hqbot.cli import completion, terminal
from hqbot.locales import t
from hqbot.relay import away as away_mode
from hqbot.relay import instruction


def away(
    context: typer.Context,
    state: Annotated[
        str, typer.Argument(metavar="[on|off]", help=t("relay.help_away_state"), autocompletion=lambda: ["on", "off"])
    ] = "",
) -> None:
    term = terminal.of(context)
    term.require_owner()
    term.say(away_mode.switch(term.home, state))


def say(
    context: typer.Context, project: Annotated[str, typer.Argument(autocompletion=completion.projects)], text: list[str]
) -> None:
    term = terminal.of(context)
    term.require_owner()
    term.say(instruction.say(term.home, project, " ".join(text), via="terminal", key=term.key))
