"""The `hqbot` command. A running bot has everything loaded, so the daily commands are handed to it."""

import gc
import os
import sys

from hqbot import hook

_IN_THE_BOT = {"status", "todo", "ok", "note", "undo", "brief", "verify", "pause", "resume", "away", "say"}
_IN_THE_BOT |= {"log", "stats", "explain", "task"}
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_SHOW_CURSOR = b"\x1b[?25h\n"


def main() -> None:
    arguments = sys.argv[1:]
    # The bot may die after acting but before replying. The key keeps the second attempt from acting again.
    key = os.urandom(8).hex()
    is_for_the_bot = arguments in (["handoff"], ["handoff", "--json"]) or (arguments and arguments[0] in _IN_THE_BOT)
    if is_for_the_bot and sys.stdout and sys.stderr:
        _exit_through_the_bot(arguments, key)

    # Importing makes many objects and no garbage, so searching them for some, now or at exit, only costs time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from hqbot.cli.main import run_here

    code = run_here(arguments, key)
    gc.freeze()
    sys.exit(code)


def _exit_through_the_bot(arguments: list[str], key: str) -> None:
    """Returns only if no bot ran the command."""
    home = os.path.expanduser(os.environ.get("HQBOT_HOME") or "~/.hqbot")
    try:
        columns = os.get_terminal_size().columns or 80 if sys.stdout.isatty() else 0
        request = "\0".join([key, os.getcwd(), str(columns), *arguments])
        code, out, err = hook.exchange(home, "/command", os.fsencode(request), echo=True)
    except (OSError, ValueError):
        return
    except KeyboardInterrupt:
        code, out, err = 130, _SHOW_CURSOR * sys.stdout.isatty(), b""
    hook.show(out, err)
    os._exit(code)


if __name__ == "__main__":
    main()
