"""away and say."""

from typing import Annotated

import typer

from hqbot.cli import terminal
from hqbot.locales import t
from hqbot.relay import away as away_mode
from hqbot.relay import instruction


def away(
    context: typer.Context,
    state: Annotated[str, typer.Argument(metavar="[on|off]", help=t("relay.help_away_state"))] = "",
) -> None:
    term = terminal.of(context)
    term.require_owner()
    term.say(away_mode.switch(term.home, state))


def say(context: typer.Context, project: str, text: list[str]) -> None:
    term = terminal.of(context)
    term.require_owner()
    term.say(instruction.say(term.home, project, " ".join(text), via="terminal", key=term.key))
