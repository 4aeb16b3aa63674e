"""The commands, in the order that --help shows them."""

from collections.abc import Callable
from typing import Annotated

import typer

from hqbot import __version__
from hqbot.cli import answer, guards, handoff, pause, project, report, run, setup, steering, tasks, verify
from hqbot.locales import t

_PANELS: dict[str, list[Callable[..., None]]] = {
    "cli.panel_daily": [report.status, report.todo, answer.ok, answer.note, answer.undo, report.brief, verify.verify],
    "cli.panel_setup": [project.init, project.remove, run.run],
    "cli.panel_more": [pause.pause, pause.resume, project.protocol],
}

app = typer.Typer(
    help=t("cli.help"),
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"hqbot {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help=t("cli.help_version"), callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    pass


for panel, functions in _PANELS.items():
    for function in functions:
        app.command(help=t(f"help.{function.__name__}"), rich_help_panel=t(panel))(function)
for panel, module in (("cli.panel_setup", setup), *(("cli.panel_more", m) for m in (steering, guards, tasks))):
    for function, text in module.COMMANDS.items():
        app.command(help=text, rich_help_panel=t(panel))(function)
app.add_typer(handoff.app, name="handoff", rich_help_panel=t("cli.panel_more"))

command = typer.main.get_command(app)
setup.translate_completion_help(command.params)
