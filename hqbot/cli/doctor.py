"""doctor: every part, and the fix for each that is at fault."""

from dataclasses import asdict, replace
from itertools import groupby

import typer
from rich.table import Table

from hqbot import settings
from hqbot.care.symptom import Symptom
from hqbot.cli import terminal
from hqbot.cli.terminal import AsJson, Terminal, plain
from hqbot.locales import t
from hqbot.redact import redact

_MARKS = {"ok": ("✓", "green"), "warn": ("!", "yellow"), "fail": ("✗", "red")}
_LABEL_CELLS = 12


def doctor(context: typer.Context, as_json: AsJson = False) -> None:
    from hqbot.care.doctor import examine

    term = terminal.of(context)
    with term.console.status(t("doctor.examining")):
        symptoms = [replace(one, text=redact(one.text)) for one in examine(settings.home_path(), term.env)]
    failures = sum(symptom.state == "fail" for symptom in symptoms)
    if as_json:
        term.json([asdict(symptom) for symptom in symptoms])
    else:
        for project, group in groupby(symptoms, lambda symptom: symptom.project):
            term.say(project or "hqbot", "bold")
            _show(term, list(group))
            term.say("")
        term.say(t("doctor.faults", n=failures) if failures else t("doctor.healthy"), "red" if failures else "green")
    raise typer.Exit(1 if failures else 0)


def _show(term: Terminal, symptoms: list[Symptom]) -> None:
    table = Table.grid(padding=(0, 1))
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True, min_width=_LABEL_CELLS)
    table.add_column(overflow="fold")
    for symptom in symptoms:
        mark, colour = _MARKS[symptom.state]
        table.add_row(plain(f"  {mark}", colour), t(f"doctor.label_{symptom.check}"), plain(symptom.text))
        if symptom.fix:
            table.add_row("", "", plain(f"→ {symptom.fix}", colour))
    term.console.print(table)
