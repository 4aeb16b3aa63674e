"""Judges a shell command line without running it or touching the disk."""

from hqbot.gate.shell.model import Denial, Place
from hqbot.gate.shell.verdict import judge, simple_commands

__all__ = ["Denial", "Place", "judge", "simple_commands"]
