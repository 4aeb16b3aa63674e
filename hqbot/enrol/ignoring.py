"""Keeping files out of a project's commits."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path

from hqbot import files


def ignore_folder(folder: Path, name: str) -> bool:
    spellings = {f"{before}{name}{after}" for before in ("", "/", "**/") for after in ("", "/", "/*", "/**")}
    return files.edit(folder / ".gitignore", lambda text: _with_line(text, f"{name}/", unless=spellings))


def exclude_locally(folder: Path, name: str) -> None:
    """Ignore a file in this clone only, unless git tracks or ignores it already, or there is no repository."""
    not_ignored = 1  # outside a repository the exit code is 128
    if _git(folder, "check-ignore", "--quiet", name).returncode != not_ignored or is_tracked(folder, name):
        return
    prefix = _git(folder, "rev-parse", "--show-prefix").stdout.removesuffix("\n")
    pattern = "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", prefix + name)
    exclude = folder / _git(folder, "rev-parse", "--git-path", "info/exclude").stdout.removesuffix("\n")
    with suppress(OSError):  # the write reports it
        exclude.parent.mkdir(exist_ok=True)
    files.edit(exclude, lambda text: _with_line(text, pattern, unless={pattern}))


def is_tracked(folder: Path, name: str) -> bool:
    return _git(folder, "ls-files", "--error-unmatch", name).returncode == 0


def _with_line(text: str, line: str, *, unless: set[str]) -> str:
    body = text.removeprefix("\ufeff")
    if any(present.rstrip() in unless for present in body.splitlines()):
        return text
    end = "\r\n" if "\r\n" in body else "\n"
    return text + (end if body and not body.endswith("\n") else "") + line + end


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    # Reading the index would otherwise start whatever monitor program the repository's configuration names.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
