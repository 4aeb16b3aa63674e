"""demo: one rejected stop, one passed stop and one question, told as they happen."""

import re
import signal
import sys
import time
from contextlib import ExitStack
from typing import TYPE_CHECKING

import typer
from rich.cells import cell_len
from rich.panel import Panel

from hqbot.cli import terminal
from hqbot.cli.terminal import Terminal, plain
from hqbot.errors import HqError
from hqbot.locales import t

if TYPE_CHECKING:
    from hqbot.care.stage import Stage

_READING_SECONDS = 2
_WIDEST = 88
_FRAME_CELLS = 4
# A word or one Chinese character, with the marks that may not start a line.
_UNBROKEN = re.compile(r"[（「]?(?:[^\s\u3000-\uffff]+|\S)[，。；：？！、）」]*\s*|\s+")


def demo(context: typer.Context) -> None:
    from hqbot.care.stage import staged

    term = terminal.of(context)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit(1))  # so that the bot and the folder go too
    term.say(t("demo.intro"))
    with ExitStack() as stack:
        with term.console.status(t("service.starting")):
            stage = stack.enter_context(staged(term.env))
        _gate(term, stage)
        _question(term, stage)
    term.say("")
    term.say(t("demo.outro"), "bold")


def _gate(term: Terminal, stage: "Stage") -> None:
    from hqbot.care.stage import CODE, status_text

    def write_code(expression: str) -> None:
        stage.edit("prices.py", CODE.format(expression))
        term.say(f"   prices.py: return {expression}", "dim")

    stage.hook("SessionStart", source="startup")
    stage.hook("UserPromptSubmit")
    _step(term, t("demo.step_bug"))
    write_code("price - percent_off")
    if not (reason := stage.hook("Stop")):
        raise HqError(t("demo.failed", cause=t("demo.passed")))
    _box(term, t("demo.rejected"), reason, "red")

    _step(term, t("demo.step_fix"))
    write_code("price * (100 - percent_off) / 100")
    stage.edit("STATUS.md", status_text(t("demo.summary_after"), t("demo.question")))
    term.say(f"   STATUS.md: {t('demo.summary_after')}", "dim")
    if reason := stage.hook("Stop", stop_hook_active=True):
        raise HqError(t("demo.failed", cause=reason))
    term.say(f"   ✓ {t('demo.passed')}", "green")


def _question(term: Terminal, stage: "Stage") -> None:
    _step(term, t("demo.step_question"))
    card = stage.hqbot("todo", "1").removesuffix(t("cli.how_to_answer", ask=f"{stage.project.name}#1"))
    _box(term, t("demo.on_your_phone"), card.strip(), "cyan")
    if term.can_prompt:
        comment = typer.prompt(t("demo.prompt"), default="", show_default=False).strip()
    else:
        comment = ""
        term.say(t("demo.no_terminal"), "dim")
    stage.hqbot(*(["note", "--", "1", comment] if comment else ["ok", "1"]))

    _step(term, t("demo.step_answer"), pause=False)
    _box(term, t("demo.agent_reads"), stage.hook("UserPromptSubmit"), "green")


def _step(term: Terminal, text: str, *, pause: bool = True) -> None:
    if term.can_prompt and pause:
        time.sleep(_READING_SECONDS)
    term.say("")
    term.say(text, "bold")


def _box(term: Terminal, title: str, text: str, colour: str) -> None:
    width = min(term.columns or _WIDEST, _WIDEST)
    text = "\n".join(_wrapped(line, width - _FRAME_CELLS) for line in text.split("\n"))
    term.console.print(Panel(plain(text), title=title, title_align="left", border_style=colour, width=width))


def _wrapped(line: str, cells: int) -> str:
    """rich breaks only at spaces, which leaves Chinese lines half empty."""
    rows = [""]
    for piece in _UNBROKEN.findall(line):
        if rows[-1] and cell_len(rows[-1] + piece.rstrip()) > cells:
            rows.append("")
        rows[-1] += piece
    return "\n".join(row.rstrip() for row in rows)
