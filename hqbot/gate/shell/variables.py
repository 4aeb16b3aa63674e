"""The shell's variables, of which PWD is the current folder, and the builtins that change them."""

from collections import ChainMap

from hqbot.gate.shell.model import UNKNOWN, Command, Place
from hqbot.gate.shell.options import parse
from hqbot.gate.shell.paths import absolute
from hqbot.gate.shell.words import Expander

Variables = ChainMap[str, list[str]]


def initial_variables(place: Place) -> Variables:
    known = {
        "HOME": place.user_home,
        "USER": place.user_home.name,
        "PWD": place.cwd,
        "OLDPWD": UNKNOWN,
        "TMPDIR": "/tmp",
        "HQBOT_HOME": place.hqbot_home,
        "CLAUDE_PROJECT_DIR": place.project,
    }
    return ChainMap({name: [str(value)] for name, value in known.items()})


def assign(word: str, variables: Variables, expander: Expander) -> tuple[str, str]:
    name, _, value = word.partition("=")
    values = expander.fields(value[1:-1]) if value.startswith("(") else expander.values(value)
    if name.endswith("+"):
        name, values = name[:-1], [UNKNOWN]
    variables[name] = values or [""]
    return name, " ".join(values)


def run_builtin(command: Command, variables: Variables) -> None:
    if command.program in ("cd", "pushd", "popd"):
        targets = ["-"] if command.program == "popd" else parse(command.args).operands or variables["HOME"]
        folder = variables["OLDPWD"][0] if targets == ["-"] else absolute(targets[0], command.cwd)
        variables["OLDPWD"], variables["PWD"] = [command.cwd], [folder]
    elif command.program == "read":
        operands = parse(command.args, "-d -p -t -n -u").operands
        for name in operands:
            variables[name] = (command.stdin.splitlines() if len(operands) == 1 else []) or [UNKNOWN]
