from hqbot.documents.message import Block, Message
from hqbot.locales import t
from hqbot.telegram import answering, checks, guards, reports, steering, tasks
from hqbot.telegram.request import Command, Request


def menu() -> list[tuple[str, str]]:
    return [(command.name, t(command.menu)) for command in COMMANDS.values() if command.menu]


def _help(request: Request) -> None:
    lines = [Block(f"/{name} {text}", "commands") for name, text in menu()]
    request.reply(Message([Block(t("chat.help_lead")), Block(), *lines]))


COMMANDS = {
    command.name: command
    for command in (
        *reports.COMMANDS,
        *checks.COMMANDS,
        *steering.COMMANDS,
        *tasks.COMMANDS,
        *answering.COMMANDS,
        *guards.COMMANDS,
        Command("help", _help, "chat.menu_help", takes_text=False),
    )
}
