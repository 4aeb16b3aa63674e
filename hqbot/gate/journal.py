"""The project's .hq/ folder. It is for people to read; hqbot never reads it back."""

import os
import time
from contextlib import suppress
from pathlib import Path

from hqbot import limits, project_files
from hqbot.projects.home import Folder
from hqbot.redact import redact


def directory(root: Path) -> Path:
    """It ignores itself, so a worktree without the .gitignore line stays clean too."""
    path = root / project_files.JOURNAL
    if not (path / "logs").is_dir():
        with suppress(OSError):
            path.mkdir(exist_ok=True)
            (path / "logs").mkdir()
            (path / ".gitignore").write_text("*\n")
    return path


def write(folder: Folder, event: str, detail: str) -> None:
    moment = folder.home.settings.local(time.time()).isoformat(timespec="seconds")
    line = f"{moment}\t{event}\t{' '.join(redact(detail).split())[:500]}\n"
    path = directory(folder.path) / "gate.log"
    with suppress(OSError):
        descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK, 0o644)
        with open(descriptor, "a", encoding="utf-8", errors="replace") as file:
            file.write(line)
            if file.tell() > limits.MIB:
                path.replace(path.with_suffix(".log.1"))
