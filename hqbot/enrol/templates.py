"""The protocol text, and the files that a new project starts with."""

import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from hqbot import assets, files, locales, project_files
from hqbot.enrol import ignoring
from hqbot.enrol.entries import FILES


def text(name: str) -> str:
    suffix = "" if locales.language() == "en" else f".{locales.language()}"
    return assets.read(f"protocol/{name}{suffix}.md")


def write_missing(folder: Path, *, name: str, owner: str, checks: Sequence[str]) -> list[str]:
    """Write each of the three files that is absent, and return their names. `checks` are ready fence lines."""
    values = {
        "name": " ".join(name.split()),
        "owner": " ".join(owner.split()),
        "updated": f"{datetime.now():%Y-%m-%d %H:%M}",
        "checks": "".join(f"{line}\n" for line in checks),
    }
    missing = [stem for stem in ("STATUS", "ACCEPTANCE", "DECISIONS") if not os.path.lexists(folder / f"{stem}.md")]
    for stem in missing:
        files.write(folder / f"{stem}.md", text(f"templates/{stem}").format(**values))
    return [f"{stem}.md" for stem in missing]


def ignore_private_files(folder: Path) -> bool:
    """Keep `.hq/` and the hook files out of commits, and return whether .gitignore changed."""
    ignore_hook_files(folder)
    return ignoring.ignore_folder(folder, project_files.JOURNAL)


def ignore_hook_files(folder: Path) -> None:
    for name in FILES.values():
        ignoring.exclude_locally(folder, name)
