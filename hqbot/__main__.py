"""The `hqbot` command. A running bot has everything loaded, so the quick commands are handed to it."""

import os
import sys

from hqbot import hook

_QUICK = (
    "status",
    "todo",
    "ok",
    "note",
    "undo",
    "brief",
    "pause",
    "resume",
    "away",
    "say",
    "log",
    "stats",
    "explain",
    "task",
)


def main() -> None:
    arguments = sys.argv[1:]
    # The bot may die after acting but before replying. The key keeps the second attempt from acting again.
    key = os.urandom(8).hex()
    if sys.stdout and sys.stderr and arguments and arguments[0] in _QUICK:
        home = os.path.expanduser(os.environ.get("HQBOT_HOME") or "~/.hqbot")
        try:
            columns = os.get_terminal_size().columns if sys.stdout.isatty() else 0
            request = "\0".join([key, os.getcwd(), str(columns), *arguments])
            code, out, err = hook.exchange(home, "/command", os.fsencode(request))
        except (OSError, ValueError):
            pass
        else:
            _finish(code, out, err)

    from hqbot.cli.main import run_here

    sys.exit(run_here(arguments, key))


def _finish(code: int, out: bytes, err: bytes) -> None:
    try:
        for stream, data in ((sys.stdout, out), (sys.stderr, err)):
            stream.buffer.write(data)
            stream.flush()
    finally:
        os._exit(code)


if __name__ == "__main__":
    main()
