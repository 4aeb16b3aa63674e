"""Judges a shell command line without running it or touching the disk."""

from hqbot.gate.shell.model import Denial, Place

__all__ = ["Denial", "Place", "judge"]


def judge(command: str, place: Place) -> Denial | None:
    """The worst denial that the line earns, or None if it may run."""
    # Most terminal commands and an idle bot never need the parser and the rules.
    from hqbot.gate.shell.verdict import worst_denial

    return worst_denial(command, place)
