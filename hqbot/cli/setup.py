"""setup. The wizard is heavy to import, so it loads only when it runs."""

from typing import Annotated

import typer

from hqbot.cli import terminal
from hqbot.locales import t


def setup(
    context: typer.Context, pair: Annotated[bool, typer.Option("--pair", help=t("setup.help_pair"))] = False
) -> None:
    from hqbot.cli import wizard

    wizard.run(terminal.of(context), pair_again=pair)
