"""The commands, in the order that --help shows them. Each one's line of help is in locales/help.toml."""

from collections.abc import Callable
from typing import Annotated

import typer

from hqbot import __version__
from hqbot.cli import (
    answer,
    demo,
    doctor,
    guards,
    handoff,
    pause,
    project,
    report,
    run,
    service,
    setup,
    steering,
    tasks,
    usage,
    verify,
)
from hqbot.locales import t

app = typer.Typer(cls=usage.Group, help=t("cli.help"), context_settings={"help_option_names": ["-h", "--help"]})


@app.callback(invoke_without_command=True)
def _alone(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help=t("cli.help_version"))] = False
) -> None:
    if version:
        print(f"hqbot {__version__}")
        raise typer.Exit
    if not context.invoked_subcommand:
        usage.show_help(context)


def _add(panel: str, *functions: Callable[..., None]) -> None:
    for function in functions:
        app.command(help=t(f"help.{function.__name__}"), rich_help_panel=panel)(function)


_add(t("cli.panel_daily"), report.status, report.todo, answer.ok, answer.note, answer.undo, report.brief, verify.verify)
_add(t("cli.panel_setup"), demo.demo, setup.setup, project.init, project.remove)
_add(t("cli.panel_setup"), run.run, service.service, doctor.doctor)
_add(t("cli.panel_steer"), steering.say, steering.away, pause.pause, pause.resume)
_add(t("cli.panel_more"), guards.log, guards.stats, guards.explain, project.protocol, tasks.task)
app.add_typer(handoff.app, name="handoff", cls=usage.Group, rich_help_panel=t("cli.panel_more"))
for entry in (*app.registered_commands, *handoff.app.registered_commands):
    entry.cls = usage.Command

command = typer.main.get_command(app)
