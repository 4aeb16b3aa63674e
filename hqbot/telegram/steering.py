"""/away and /say."""

from hqbot.relay import away, instruction
from hqbot.telegram.request import Command, Request


def _away(request: Request) -> None:
    request.reply(away.switch(request.home, request.text.strip()))


def _say(request: Request) -> None:
    name, text, *_ = [*request.text.split(maxsplit=1), "", ""]
    instruction.say(request.home, name, text, via="telegram", key=request.key)


COMMANDS = [Command("say", _say, "relay.menu_say"), Command("away", _away, "relay.menu_away")]
