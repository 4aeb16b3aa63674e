"""Finds tests, added or changed in a turn, that prove nothing. Bytes in, findings out: no I/O."""

from hqbot.gate.evidence.compare import Flaw, flaws
from hqbot.gate.evidence.source import may_hold_tests

__all__ = ["Flaw", "flaws", "may_hold_tests"]
