"""setup, and the commands that go with it. Each imports its heavy parts only when it runs."""

from collections.abc import Callable, Iterable
from typing import Annotated

import typer
from typer.core import TyperOption

from hqbot.cli import demo, doctor, service, terminal
from hqbot.locales import t


def setup(
    context: typer.Context, pair: Annotated[bool, typer.Option("--pair", help=t("setup.help_pair"))] = False
) -> None:
    from hqbot.cli import wizard

    wizard.run(terminal.of(context), pair_again=pair)


def translate_completion_help(options: Iterable[object]) -> None:
    """typer adds these two options itself, with help in English only."""
    for option in options:
        if isinstance(option, TyperOption) and option.name in ("install_completion", "show_completion"):
            option.help = t(f"setup.help_{option.name}")


COMMANDS: dict[Callable[..., None], str] = {
    setup: t("setup.help"),
    service.service: t("service.help"),
    doctor.doctor: t("doctor.help"),
    demo.demo: t("demo.help"),
}
