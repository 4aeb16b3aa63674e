"""run: the bot, in the foreground."""

import asyncio
import os
import sys
import time
from contextlib import ExitStack, suppress
from functools import partial

import typer

from hqbot import assets, files, logs
from hqbot.cli import boundary, terminal
from hqbot.documents.message import Message
from hqbot.enrol import hooks
from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.projects.home import Home


def run(context: typer.Context) -> None:
    from hqbot.daemon.main import serve  # Telegram and the server are slow to import, and only this command needs them

    term = terminal.of(context)
    home = terminal.open_home(inspect=True)

    def show(message: Message) -> None:
        with suppress(OSError):  # the bot outlives whatever read its output
            term.show(message)

    with ExitStack() as stack:
        _become_the_only_bot(home, stack)
        env_file = home.path / ".env"
        if not env_file.exists():
            files.write(env_file, assets.read(".env.example"), mode=0o600)
        if (term.cwd / ".env").exists() and term.cwd.resolve() != home.path.resolve():
            show(Message.of(t("cli.local_env_ignored", env=env_file)))
        _ = home.settings.zone  # a machine whose zone cannot be told is refused now, not at the first brief
        logs.start(home.path, to_terminal=True)
        hooks.write_launcher(home.path)
        run_in_bot = partial(boundary.run_in_bot, context.find_root().command)
        has_lost_database = asyncio.new_event_loop().run_until_complete(serve(home, run_in_bot, show))
        with suppress(OSError):
            sys.stdout.flush()
        if has_lost_database:  # a fresh start sets it aside and tells the owner
            command = [sys.executable, "-P", "-m", "hqbot", "run"]
            os.execve(sys.executable, command, os.environ | {"HQBOT_HOME": str(home.path)})
        os._exit(0)  # threads may still wait for a lock or for git; all that matters is in the database


def _become_the_only_bot(home: Home, stack: ExitStack) -> None:
    # `status` holds the lock for an instant to see whether a bot runs, so one refusal proves nothing.
    for _ in range(5):
        with suppress(BlockingIOError):
            return stack.enter_context(home.lock("bot", wait=False))
        time.sleep(0.05)
    raise HqError(t("cli.already_running", home=home.path))
