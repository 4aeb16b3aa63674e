"""The shell's variables, of which PWD is the current folder, and the builtins that change them."""

import re
from collections import ChainMap
from collections.abc import Sequence

from hqbot.gate.shell.model import UNKNOWN, Command, Place
from hqbot.gate.shell.options import parse
from hqbot.gate.shell.paths import absolute, is_everything
from hqbot.gate.shell.words import NONE_UNSET, Expander

Variables = ChainMap[str, list[str]]


def initial_variables(place: Place) -> Variables:
    known = {
        "HOME": place.user_home,
        "USER": place.user_home.name,
        "PWD": place.cwd,
        "OLDPWD": UNKNOWN,
        "SHELL": "/bin/sh",
        "IFS": " ",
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


def positional(args: Sequence[str]) -> dict[str, list[str]]:
    return {"@": list(args), "*": list(args)} | {str(number): [arg] for number, arg in enumerate(args[:9], 1)}


def first_values(words: Sequence[str], variables: Variables) -> dict[str, list[str]]:
    """For each variable that these words name and that may have several values."""
    named = re.findall(r"\$\{?([A-Za-z_]\w*+)(?!\[)", " ".join(words))
    return {name: variables[name][:1] for name in named if len(variables.get(name, ())) > 1}


def narrow(condition: str, variables: Variables) -> None:
    """In `for f in *; do [ -L "$f" ] && rm "$f"; done`, the test leaves some of the files, not all."""
    if re.fullmatch(r"\[+ -[def] [^/ ]+ \]+", condition):
        return
    for name in set(re.findall(r"\$\{?(\w+)", condition)):
        if any(map(is_everything, variables.get(name, ()))):
            variables[name] = [UNKNOWN]


def run_builtin(command: Command, variables: Variables) -> None:
    if command.program in ("cd", "pushd", "popd"):
        targets = ["-"] if command.program == "popd" else parse(command.args).operands or variables["HOME"]
        folder = variables["OLDPWD"][0] if targets == ["-"] else absolute(targets[0], command.cwd)
        variables["OLDPWD"], variables["PWD"] = [command.cwd], [folder]
    elif command.argv[:2] == ["set", "--"]:
        variables.update(positional(command.argv[2:]))
    elif command.program in ("source", ".") or (command.program == "set" and parse(command.args).has("-u")):
        variables[NONE_UNSET] = []
    elif command.program == "unset":
        variables.update({name: [""] for name in command.args})
    elif command.program == "read":
        operands = parse(command.args, "-d -p -t -n -u").operands
        for name in operands:
            variables[name] = (command.stdin.splitlines() if len(operands) == 1 else []) or [UNKNOWN]
