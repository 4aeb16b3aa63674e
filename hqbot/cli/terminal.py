"""One run of a terminal command, in its own process or inside the bot: who called it, and where it prints."""

import json
import re
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Annotated, TextIO

import typer
from rich.console import Console
from rich.text import Text

from hqbot import redact, settings
from hqbot.documents.message import Message
from hqbot.errors import HqError
from hqbot.gate import environment
from hqbot.locales import t
from hqbot.news import NEWS_FILE
from hqbot.projects.home import Folder, Home

AsJson = Annotated[bool, typer.Option("--json", help=t("cli.help_json"))]
_YES_OR_NO = dict.fromkeys(("", "y", "yes", "是", "要", "好"), True) | dict.fromkeys(
    ("n", "no", "否", "不", "不要"), False
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def plain(text: str, style: str = "") -> Text:
    """Users' text is never markup, and never drives the terminal."""
    return Text(_CONTROL.sub("\ufffd", text), style)


def open_home(*, inspect: bool = False) -> Home:
    path = settings.home_path()
    loaded = settings.load(path)
    for secret in filter(None, (loaded.telegram_token,)):
        redact.hide(secret.get_secret_value())
    home = Home(path, loaded, inspect=inspect)
    if home.db.set_aside:
        print(t("store.set_aside", name=home.db.set_aside), file=sys.stderr)

    def tell_the_bot() -> None:
        with suppress(OSError):
            (path / NEWS_FILE).write_bytes(b".")

    home.db.listeners.append(tell_the_bot)
    return home


class Terminal:
    def __init__(
        self,
        cwd: Path,
        env: Mapping[str, str],
        key: str,
        out: TextIO,
        err: TextIO,
        columns: int,
        home: Callable[[], Home],
    ) -> None:
        """`columns` is 0 when the output is not a terminal. `key` makes a repeated request act once."""
        self.cwd, self.env, self.key, self.columns = cwd, env, key, columns
        self._out, self._err, self._open_home = out, err, home
        self.has_left: threading.Event | None = None  # inside the bot, this stands for Ctrl-C

    @cached_property
    def console(self) -> Console:
        has_colour = self.columns and not self.env.get("NO_COLOR") and self.env.get("TERM") != "dumb"
        return Console(
            file=self._out,
            width=self.columns or 10_000,
            force_terminal=bool(self.columns),
            color_system="standard" if has_colour else None,
            highlight=False,
            _environ=self.env,
        )

    @cached_property
    def home(self) -> Home:
        home = self._open_home()
        if problem := home.registry.listing().problem:
            raise HqError(problem)
        return home

    @cached_property
    def here(self) -> Folder | None:
        return self.home.folder_at(self.cwd)

    @property
    def can_prompt(self) -> bool:
        return bool(self.columns) and sys.stdin.isatty()

    def folder(self, name: str | None) -> Folder:
        """The named project, or the one the caller is in, or the only one."""
        projects = self.home.registry.projects()
        if name and (self.here is None or self.here.project.name != name):
            return self.home.folder(self.home.registry.named(name))
        if self.here is None and len(projects) != 1:
            raise HqError(t("cli.which_project" if projects else "board.empty"))
        return self.here or self.home.folder(projects[0])

    def confirm(self, question: str) -> bool:
        """Enter says yes. typer's own takes and speaks only English."""
        while (
            word := typer.prompt(f"{question} [Y/n]", default="y", show_default=False).strip().lower()
        ) not in _YES_OR_NO:
            self.say(t("usage.yes_or_no"))
        return _YES_OR_NO[word]

    def require_owner(self) -> None:
        if environment.is_agents(self.env):
            raise HqError(t("cli.owner_only"))

    def say(self, text: str, style: str = "") -> None:
        if style and self.columns:
            self.console.print(plain(text, style), soft_wrap=True)
        else:
            print(plain(text).plain, file=self._out, flush=True)

    def complain(self, text: str) -> None:
        print(plain(text).plain, file=self._err, flush=True)

    def show(self, message: Message) -> None:
        for block in message.blocks:
            if block.style in ("code", "output"):
                self.say("\n".join(f"    {line}" for line in block.text.split("\n")), "dim" * (block.style == "output"))
            else:
                self.say(block.text, "bold" * (block.style == "heading"))

    def json(self, value: object) -> None:
        print(json.dumps(value, ensure_ascii=False, indent=2, default=str), file=self._out)


def of(context: typer.Context) -> Terminal:
    terminal: Terminal = context.obj
    return terminal
