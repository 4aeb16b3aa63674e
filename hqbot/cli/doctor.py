"""doctor: every part, and the fix for each that is at fault."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import groupby

import typer
from rich.text import Text

from hqbot import settings
from hqbot.care.symptom import Symptom
from hqbot.cli import grid, terminal
from hqbot.cli.terminal import AsJson, plain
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
            grid.show(term, _rows(group), least_widths=[0, _LABEL_CELLS])
            term.say("")
        term.say(t("doctor.faults", n=failures) if failures else t("doctor.healthy"), "red" if failures else "green")
    raise typer.Exit(1 if failures else 0)


def _rows(symptoms: Iterable[Symptom]) -> Iterator[tuple[Text | str, ...]]:
    for symptom in symptoms:
        mark, colour = _MARKS[symptom.state]
        yield plain(f"  {mark}", colour), t(f"doctor.label_{symptom.check}"), plain(symptom.text)
        if symptom.fix:
            yield "", "", plain(f"→ {symptom.fix}", colour)
