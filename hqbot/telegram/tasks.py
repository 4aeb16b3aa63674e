from hqbot.telegram.request import Command

COMMANDS: list[Command] = []
