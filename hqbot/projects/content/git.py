"""Running git so that it only reads: no hooks, no file monitor, no fetching, none of the caller's GIT_ variables."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from hqbot.errors import HqError
from hqbot.locales import t

_READ_ONLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_FLUSH": "0"}


class GitFailed(HqError):
    """git ran and refused."""


@dataclass(frozen=True)
class Git:
    git_dir: Path
    work_tree: Path
    cwd: Path
    user_settings: bool = True
    index_name: str = "index"

    @property
    def index(self) -> Path:
        return self.git_dir / self.index_name

    def run(self, *arguments: str | bytes, stdin: bytes = b"", settings: tuple[str, ...] = ()) -> bytes:
        """Exit code 1, git's "no" or "none found", is not a failure."""
        child = self.start(*arguments, settings=settings)
        output, complaint = child.communicate(stdin)
        if child.returncode not in (0, 1):
            cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            raise GitFailed(t("snapshots.git_failed", command=arguments[0], cause=cause))
        return output

    def records(self, command: str, *arguments: str | bytes, stdin: bytes = b"") -> list[bytes]:
        return self.run(command, "-z", *arguments, stdin=stdin).split(b"\0")[:-1]

    def start(self, *arguments: str | bytes, settings: tuple[str, ...] = ()) -> subprocess.Popen[bytes]:
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= _READ_ONLY | {"GIT_DIR": str(self.git_dir), "GIT_WORK_TREE": str(self.work_tree)}
        env["GIT_INDEX_FILE"] = str(self.index)
        if not self.user_settings:
            env |= {"HOME": os.devnull, "XDG_CONFIG_HOME": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        always = ("core.fsmonitor=", f"core.hooksPath={os.devnull}", "core.quotePath=false")
        options = [word for setting in (*always, *settings) for word in ("-c", setting)]
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                ["git", *options, *arguments], cwd=self.cwd, env=env, stdin=pipe, stdout=pipe, stderr=pipe
            )
        except FileNotFoundError as error:
            if error.filename == "git":
                raise HqError(t("snapshots.git_missing")) from error
            raise
