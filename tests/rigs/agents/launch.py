"""Starts a client in isolation."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.rigs.agents.clients import BINARIES, CHECKOUT
from tests.rigs.agents.run import Run, Session

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"


def drive(client, project, steps, *, tui=None, **options):
    """Run to the end. For an interactive session, `tui` is a function that is given it; then the session ends."""
    with start(client, project, steps, tui=bool(tui), **options) as run:
        if tui:
            tui(run)
        else:
            run.wait()
    return run


def start(
    client,
    project,
    steps,
    *,
    scratch,
    args=(),
    env=None,
    prompt="Do the task.",
    tui=False,
    limit=150,
    trust_hooks=True,
    shared_server=False,
):
    """Start in the background; use the result in a `with`. Runs with the same `scratch` share a home, and can resume.

    An interactive session is returned ready for typing, and `prompt` is not used. With trust_hooks=False, Codex
    finds the hooks unreviewed; with shared_server=True it starts its background server, as it does for users.
    After `limit` seconds everything is killed.
    """
    if not (BINARIES / client).exists():
        raise FileNotFoundError(f"{BINARIES / client} is missing: run `make test-agents`")
    scratch = Path(scratch).resolve()
    environment = _environment(scratch) | {name: str(value) for name, value in (env or {}).items()}
    folder = Path(tempfile.mkdtemp(prefix=f"{client}-", dir=scratch))
    plan = {"client": client, "project": Path(project).resolve(), "steps": steps, "folder": folder, "args": args}
    plan |= {"prompt": prompt, "tui": tui, "trust_hooks": trust_hooks, "shared_server": shared_server}
    (folder / "plan.json").write_text(json.dumps(plan, default=str))
    for name in ("stdout", "exit_code", "requests.jsonl"):
        (folder / name).touch()
    command = _isolated([sys.executable, "-m", "tests.rigs.agents.inside", folder], limit)
    with open(folder / "stderr", "w") as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        process = subprocess.Popen(command, cwd=CHECKOUT, env=environment, start_new_session=True, **streams)
    if not tui:
        return Run(process, folder, environment)
    session = Session(process, folder, environment)
    session.wait_for_screen(r"for shortcuts|mode on|to cycle|need review")
    return session


def _environment(scratch):
    home = scratch / "home"
    folders = {"CLAUDE_CONFIG_DIR": home / ".claude", "CODEX_HOME": home / ".codex", "TMPDIR": scratch / "tmp"}
    for folder in folders.values():
        folder.mkdir(parents=True, exist_ok=True)
    return {
        "PATH": f"{SYSTEM_PATH}:{Path(shutil.which('node')).parent}",
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "TERM": "xterm-256color",
        "SHELL": "/bin/bash",
        **{name: str(folder) for name, folder in folders.items()},
    }


def _isolated(command, limit):
    unshare = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    if os.geteuid() != 0:
        # Capabilities are kept only to bring loopback up: Codex's sandbox will not start with them.
        unshare += ["--map-current-user", "--keep-caps"]
        command = ["setpriv", "--inh-caps=-all", "--ambient-caps=-all", *command]
    # The shell stays as process 1, to reap orphans; when it ends, the kernel ends the rest.
    script = 'ip link set lo up && timeout "$@"; exit'
    return [*unshare, "bash", "-c", script, "bash", str(limit), *command]
