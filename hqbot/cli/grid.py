"""Rows in aligned columns, of which the last wraps."""

import re
from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text

from hqbot.cli.terminal import Terminal


def show(term: Terminal, rows: Iterable[Sequence[Text | str]], *, least_widths: Sequence[int]) -> None:
    """`least_widths` is for each column but the last, and lines one grid up with the next."""
    table = Table.grid(padding=(0, 1))
    for width in least_widths:
        table.add_column(no_wrap=True, min_width=width)
    table.add_column(overflow="fold")
    for row in rows:
        table.add_row(*row)
    with term.console.capture() as drawn:
        term.console.print(table)
    # Padding to the longest row would wrap as blank lines in a pager.
    term.console.file.write(re.sub(r"(?m) +$", "", drawn.get()))
