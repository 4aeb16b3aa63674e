"""status, todo and brief."""

import time
from typing import Annotated

import typer
from rich.cells import cell_len, set_cell_size

from hqbot.asks import ledger, reading
from hqbot.asks.ledger import Ask
from hqbot.cli import terminal
from hqbot.cli.terminal import AsJson, Terminal
from hqbot.desk import answers, board, briefs, cards, health, listed
from hqbot.desk.attention import age
from hqbot.desk.features import KINDS
from hqbot.documents.message import Block, Message
from hqbot.gate import environment
from hqbot.gate.scan import scan
from hqbot.locales import t


def status(context: typer.Context, as_json: AsJson = False) -> None:
    term = terminal.of(context)
    rows = board.rows(term.home)
    warnings = [*board.warnings(term.home, rows), *health.problems(term.home)]
    if as_json:
        term.json({"projects": [_row_json(row) for row in rows], "warnings": warnings})
        return
    lines = _aligned(term, [[row.project.name, " · ".join(row.figures), row.summary] for row in rows])
    term.say(
        "\n".join("\n    ↳ ".join([line, *row.attention]) for line, row in zip(lines, rows, strict=True))
        or t("board.empty")
    )
    for warning in warnings:
        term.say(f"⚠️  {warning}", "yellow")


def todo(
    context: typer.Context,
    reference: Annotated[str | None, typer.Argument(metavar="[ID]", help=t("cli.help_id"))] = None,
    everywhere: Annotated[bool, typer.Option("--all", help=t("cli.help_all"))] = False,
    as_json: AsJson = False,
) -> None:
    term = terminal.of(context)
    if reference:
        _show_one(term, reference, as_json)
        return
    project = term.here.project if term.here and not everywhere else None
    asks = board.todo(term.home, project)
    _note_listed(term, asks)
    if as_json:
        term.json([_ask_json(ask) for ask in asks])
        return
    now = time.time()
    cells = [[f"{KINDS[ask.kind].icon} {ask.label}", age(now - ask.created_at), ask.title] for ask in asks]
    term.say("\n".join(_aligned(term, cells)) or t("board.nothing_waits"))
    for folder in term.home.folders(project):
        if problem := reading.last(folder).problem:
            term.complain(f"⚠️  {folder.label}: {problem}")


def _note_listed(term: Terminal, asks: list[Ask]) -> None:
    if not environment.is_agents(term.env):
        listed.note(term.home.db, asks)


def _show_one(term: Terminal, reference: str, as_json: bool) -> None:
    ask = answers.find(term.home, reference, term.here)
    if folder := term.home.folder_by_id(ask.folder_id):
        scan(folder, "wait")
    ask = ledger.get(term.home.db, ask.id)
    _note_listed(term, [ask])
    if as_json:
        term.json([_ask_json(ask)])
        return
    card = cards.draw(term.home, ask, in_chat=False)
    attached = [Block(one.image or one.text, "code") for one in card.attachments]
    hint = [Block(t("cli.how_to_answer", ask=ask.label))] if ask.state == "open" else []
    term.show(Message([*card.blocks, *attached, *hint]))


def brief(context: typer.Context, as_json: AsJson = False) -> None:
    term = terminal.of(context)
    made = briefs.on_request(term.home)
    if as_json:
        sections = {name: [line.text for line in lines] for name, lines in made.sections.items()}
        term.json({"heading": made.heading, **sections, "fine": made.fine})
    else:
        term.show(made.message(most_lines=None))


def _aligned(term: Terminal, rows: list[list[str]]) -> list[str]:
    """Padded by screen cells, in which a Chinese character counts double. The last column is cut to the screen."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)][:-1]
    lines = []
    for *cells, last in rows:
        start = "".join(set_cell_size(cell, width + 2) for cell, width in zip(cells, widths, strict=True))
        room, last = max(term.columns - cell_len(start), 20), " ".join(last.split())
        if term.columns and cell_len(last) > room:
            last = set_cell_size(last, room - 1).rstrip() + "…"
        lines.append((start + last).rstrip())
    return lines


def _ask_json(ask: Ask) -> dict[str, object]:
    parts: dict[str, object] = {
        name: ask.data[name] for name in ("details", "check", "expect", "suggest", "options") if name in ask.data
    }
    return {
        "id": ask.label,
        "project": ask.project,
        "kind": ask.kind,
        "title": ask.title,
        "state": ask.state,
        "asked_at": ask.created_at,
        **parts,
    }


def _row_json(row: board.Row) -> dict[str, object]:
    checks = [
        {
            "id": one.check.id,
            "tier": one.check.tier,
            "result": one.result and one.result.state,
            "current": one.is_current,
        }
        for one in row.checks
    ]
    return {
        "name": row.project.name,
        "path": row.project.path,
        "state": row.state,
        "summary": row.summary,
        "waiting": [ask.label for ask in row.waiting],
        "blockers": [ask.title for ask in row.blockers],
        "checks": checks,
        "attention": row.attention,
        "agents": row.agents,
    }
