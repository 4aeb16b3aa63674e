"""What is never code, whatever git says."""

import fnmatch
import os
import re
from dataclasses import dataclass
from pathlib import Path

from hqbot import files
from hqbot.project_files import DOCUMENTS, HANDOFF, HOOKS, JOURNAL

_OWN_FILES = frozenset(map(os.fsencode, (*DOCUMENTS, JOURNAL, HANDOFF, *HOOKS.values(), ".claude/worktrees")))
_DRAFT_PREFIX, _DRAFT_SUFFIX = files.DRAFT_PREFIX.encode(), files.DRAFT_SUFFIX.encode()
# Ignored unless tracked, because a check or an open editor leaves them behind in projects that have no .gitignore.
LITTER = (
    b"__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv .coverage .ipynb_checkpoints"
    b" node_modules .eslintcache .nyc_output .parcel-cache .turbo .gradle .DS_Store .*.sw[nop] *~ .#* [#]*#"
).split()
is_litter = re.compile("|".join(fnmatch.translate(pattern.decode()) for pattern in LITTER).encode()).match


@dataclass(frozen=True)
class Scope:
    folder: Path
    excluded: frozenset[bytes]

    @classmethod
    def of(cls, folder: Path, private: list[Path]) -> "Scope":
        inside = {os.fsencode(path.relative_to(folder)) for path in private if path.is_relative_to(folder)}
        return cls(folder, _OWN_FILES | inside)

    @property
    def prefix(self) -> bytes:
        return os.path.join(os.fsencode(self.folder), b"")

    def skips(self, path: bytes) -> bool:
        """For a path whose parent folders are known to be in scope."""
        is_draft = path.endswith(_DRAFT_SUFFIX) and os.path.basename(path).startswith(_DRAFT_PREFIX)
        return is_draft or path in self.excluded

    def holds(self, path: bytes) -> bool:
        while path and not self.skips(path):
            path = path.rpartition(b"/")[0]
        return not path
