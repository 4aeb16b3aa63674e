"""What one repository ignores. git decides; this knows when its answers may have changed."""

import os
from contextlib import suppress
from pathlib import Path

from hqbot import files, limits
from hqbot.projects.content import stamps
from hqbot.projects.content.git import Git
from hqbot.projects.content.scope import LITTER


class Ignores:
    def __init__(self, git: Git, common_dir: Path) -> None:
        self.git = git
        self._sources: dict[bytes, tuple[int | None, bytes]] = {}
        self._index_stamp: str | None = None
        self.tracked_anyway: set[bytes] = set()
        config_home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        above = (folder / ".gitignore" for folder in git.cwd.parents if folder.is_relative_to(git.work_tree))
        personal = Path.home() / ".gitconfig", config_home / "git/config", config_home / "git/ignore"
        for source in (*above, *personal, common_dir / "config", common_dir / "info/exclude"):
            self.watch(os.fsencode(source))
        settings = git.records("config", "--list", "--show-origin")
        for origin, setting in zip(settings[::2], settings[1::2], strict=True):
            key, _, value = setting.partition(b"\n")
            if origin.startswith(b"file:"):
                self.watch(origin.removeprefix(b"file:"))
            if key == b"core.excludesfile":
                self.watch(os.path.join(os.fsencode(git.work_tree), os.path.expanduser(value)))
        self.refresh_tracked()

    def watch(self, source: bytes) -> None:
        if source not in self._sources:
            self._sources[source] = _look(source)

    def rules_changed(self) -> bool:
        for source, (stamp, content) in self._sources.items():
            if stamps.of(_stat(source)) != stamp:
                self._sources[source] = _look(source)
                if self._sources[source][1] != content:
                    return True
        return False

    def refresh_tracked(self) -> bool:
        """Learn which ignored files are tracked, and return whether that changed."""
        stamp = files.stamp(self.git.index)
        if stamp == self._index_stamp:
            return False
        before, litter = self.tracked_anyway, [b"--exclude=" + pattern for pattern in LITTER]
        found = self.git.records("ls-files", "--cached", "--ignored", "--exclude-standard", *litter) if stamp else []
        self._index_stamp, self.tracked_anyway = stamp, set(found)
        return self.tracked_anyway != before

    def ignored(self, paths: list[bytes]) -> set[bytes]:
        question = b"".join(b"./%s\0" % path for path in paths)  # "./" keeps a leading colon from being magic
        return {path[2:] for path in self.git.records("check-ignore", "--no-index", "--stdin", stdin=question)}


def _stat(source: bytes) -> os.stat_result | None:
    try:
        return os.stat(source)
    except OSError:
        return None


def _look(source: bytes) -> tuple[int | None, bytes]:
    stamp = stamps.settled(_stat(source))
    if os.path.isfile(source):
        with suppress(OSError), open(source, "rb") as file:
            return stamp, file.read(limits.SNAPSHOT_FILE_BYTES)
    return stamp, b""
