"""Stand-ins for caffeinate and systemd-inhibit, so that no test touches the machine's power settings."""

import os

HOLDS = 'echo "$$ $*" >"$0.started"; while [ "${1#-}" != "$1" ]; do shift; done; exec "$@"'
REFUSES = "echo 'Failed to inhibit: Access denied' >&2; exit 1"


def stand_in(root, program="caffeinate", script=HOLDS):
    """Returns a PATH that finds it first."""
    path = root / "bin" / program
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return f"{path.parent}{os.pathsep}{os.environ['PATH']}"
