"""Deleting, or moving away, what cannot be made again."""

import re
from collections.abc import Iterable, Iterator

from hqbot.gate.shell import find
from hqbot.gate.shell.model import UNSET, Command, Place
from hqbot.gate.shell.options import parse
from hqbot.gate.shell.paths import Stake, absolute, is_everything, stake

_RULES = {
    Stake.SYSTEM: "delete_system",
    Stake.HOME: "delete_home",
    Stake.PROJECT: "delete_project",
    Stake.HISTORY: "delete_history",
    Stake.KEYS: "delete_settings",
    Stake.OUTSIDE: "delete_outside",
}
_ROOT_IF_UNSET = re.compile(rf"{UNSET}\$\w+/+\*")


def check(command: Command, place: Place) -> Iterator[str]:
    match command.program:
        case "rm" | "grm" | "unlink" | "shred" | "srm":
            options = parse(command.args, "-n -s" if command.program == "shred" else "")
            yield from losses(options.operands, command.cwd, place, recursive=options.has("-r -R --recursive"))
        case "rimraf" | "del-cli":
            yield from losses(parse(command.args).operands, command.cwd, place)
        case "find" if "-delete" in command.args:
            yield from losses(find.selected(command.args), command.cwd, place)
        case "truncate":
            files = parse(command.args, "-s --size -r --reference").operands
            yield from losses(filter(is_everything, files), command.cwd, place)
        case "userdel" | "deluser" if parse(command.args).has("-r --remove --remove-home --remove-all-files"):
            yield "delete_home"
        case "rsync":
            yield from _mirroring(command, place)
        case "mv":
            yield from _moving(command, place)


def losses(paths: Iterable[str], cwd: str, place: Place, recursive: bool = True) -> Iterator[str]:
    for path in paths:
        lost = stake(path, cwd, place)
        if _ROOT_IF_UNSET.fullmatch(path):
            yield "unset_variable"
        elif lost in _RULES and (recursive or is_everything(path) or lost not in (Stake.OUTSIDE, Stake.PROJECT)):
            yield _RULES[lost]


def _mirroring(command: Command, place: Place) -> Iterator[str]:
    """Mirroring into some other folder is how people deploy, so only the vital ones count."""
    options = parse(command.args, "-e --exclude --include --exclude-from --filter -f")
    deletes = any(flag.startswith("--del") and flag != "--delay-updates" for flag, _ in options.given)
    if not deletes or options.has("-n --dry-run") or len(options.operands) < 2:
        return
    *sources, target = options.operands
    if any(source.endswith(("/", ".")) for source in sources):
        yield from (rule for rule in losses([target], command.cwd, place) if rule != "delete_outside")


def _moving(command: Command, place: Place) -> Iterator[str]:
    options = parse(command.args, "-t --target-directory")
    *sources, target = options.operands + options.values("-t --target-directory") or [""]
    discards = absolute(target, command.cwd) == "/dev/null"
    for rule in losses(sources, command.cwd, place):
        if discards or rule in ("delete_system", "delete_home"):
            yield rule
