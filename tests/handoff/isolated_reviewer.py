"""Stands on the bot's PATH as `claude` or `codex`, and runs the real one with the same arguments and streams.

It is isolated as the agents rig isolates a client. The Nth review is given the Nth script.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from tests.rigs.agents import clients, launch
from tests.rigs.agents.model import serve_model

MODULE = "tests.handoff.isolated_reviewer"


def install(folder, client, scripts):
    """Returns the directory to put on the PATH. The Nth review's model requests are logged in folder/N.jsonl."""
    (folder / "bin").mkdir(parents=True)
    (folder / "scripts.json").write_text(json.dumps(scripts))
    call = shlex.join([sys.executable, "-m", MODULE, "outside", str(folder), client])
    (folder / "bin" / client).write_text(
        f'#!/bin/sh\nproject=$PWD\ncd "{clients.CHECKOUT}"\nexec {call} "$project" "$@"\n'
    )
    (folder / "bin" / client).chmod(0o755)
    return folder / "bin"


def outside(folder, *arguments):
    command = launch._isolated([sys.executable, "-m", MODULE, "inside", folder, *arguments], 90)
    os.execvpe(command[0], command, launch._environment(Path(folder)) | {"HQBOT_NESTED": os.environ["HQBOT_NESTED"]})


def inside(folder, client, project, *arguments):
    folder = Path(folder)
    number = len(list(folder.glob("*.jsonl")))
    steps = json.loads((folder / "scripts.json").read_text())[number]
    url = serve_model(steps, project, folder / f"{number}.jsonl")
    plan = {"folder": folder, "project": project, "args": [], "prompt": "", "tui": False, "trust_hooks": False}
    getattr(clients, client)(plan, url)
    sys.exit(subprocess.run([clients.BINARIES / client, *arguments], cwd=project).returncode)


if __name__ == "__main__":
    {"outside": outside, "inside": inside}[sys.argv[1]](*sys.argv[2:])
