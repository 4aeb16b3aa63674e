"""The part of a run inside the namespaces: the model and the client. The client's exit code goes to a file."""

import json
import subprocess
import sys
import time
from pathlib import Path

from tests.rigs.agents import clients
from tests.rigs.agents.model import serve_model
from tests.rigs.agents.run import TMUX


def main(folder):
    plan = json.loads((folder / "plan.json").read_text())
    url = serve_model(plan["steps"], plan["project"], folder / "requests.jsonl")
    command = getattr(clients, plan["client"])(plan, url)
    recorded = ["sh", "-c", '"$@"; echo $? >"$0"', folder / "exit_code", *command]
    if not plan["tui"]:
        with open(folder / "stdout", "w") as stdout:
            subprocess.run(recorded, cwd=plan["project"], stdout=stdout, check=True)
        return
    session = ["new-session", "-d", "-x", "140", "-y", "50", "-c", plan["project"], *recorded]
    subprocess.run([*TMUX, *session], cwd=folder, check=True)
    while not (folder / "exit_code").read_text():
        time.sleep(0.05)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
