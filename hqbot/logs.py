"""The log in hqbot's home. Secrets are masked in the formatter, so that tracebacks are covered too."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from hqbot import limits
from hqbot.redact import redact


class _Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


class _Brief(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        cause = f": {record.exc_info[1]}" if record.exc_info else ""
        return redact(record.getMessage() + cause)


def path(home: Path) -> Path:
    return home / "logs" / "hqbot.log"


def start(home: Path, *, to_terminal: bool) -> None:
    path(home).parent.mkdir(exist_ok=True)
    file = RotatingFileHandler(path(home), maxBytes=2 * limits.MIB, backupCount=2, encoding="utf-8", errors="replace")
    file.setFormatter(_Redacting("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    terminal = logging.StreamHandler()
    terminal.setFormatter(_Brief())
    terminal.setLevel(logging.WARNING)
    logging.raiseExceptions = False
    logging.basicConfig(level=logging.WARNING, handlers=[file, terminal] if to_terminal else [file], force=True)
    logging.getLogger("hqbot").setLevel(logging.INFO)
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
