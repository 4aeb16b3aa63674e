"""What a command would print, as far as its words tell."""

import base64
import binascii
import posixpath
import re

from hqbot.gate.shell import find
from hqbot.gate.shell.model import DOWNLOAD, FRESH_TEMP, UNKNOWN, Command, Place, is_unknown
from hqbot.gate.shell.options import names, parse
from hqbot.gate.shell.paths import absolute, is_everything
from hqbot.gate.shell.words import unescape

_DOWNLOADERS = names("curl wget fetch http https xh aria2c nc ncat")
_COPIERS = names("tee sort uniq pv envsubst")
_SILENT = names("cd pushd popd true : set sleep mkdir")


def printed(command: Command, place: Place) -> str:
    program, args = command.program, command.args
    if program in _DOWNLOADERS or _prints_remote_file(command):
        return DOWNLOAD
    if program == "redis-cli" and "--scan" in args:
        return (parse(args, "--pattern").values("--pattern") or ["*"])[0]
    if program in _COPIERS:
        return command.stdin
    match [program, *args]:
        case ["echo", "-e" | "-ne" | "-en", *words]:
            return unescape(" ".join(words)) + "\n"
        case ["echo", "-n", *words] | ["echo" | "yes", *words]:
            return " ".join(words) + "\n"
        case ["printf", template, *values]:
            return _printf(unescape(template), values)
        case ["pwd", *_]:
            return command.cwd
        case ["printenv", "HOME"]:
            return str(place.user_home)
        case ["redis-cli", *_, "keys" | "KEYS", pattern]:
            return pattern
        case ["docker" | "podman", "ps", *flags] | ["docker" | "podman", "container", "ls", *flags]:
            return UNKNOWN if parse(flags).has("-f --filter -l --latest -n --last") else "*"
        case ["whoami"]:
            return place.user_home.name
        case ["mktemp", *_]:
            return FRESH_TEMP
        case ["which", name] | ["command", "-v", name]:
            return name
        case ["dirname", path]:
            return UNKNOWN if is_unknown(path) else posixpath.dirname(path.rstrip("/")) or "."
        case ["basename", path]:
            return UNKNOWN if is_unknown(path) else posixpath.basename(path.rstrip("/"))
        case ["base64", "-d" | "-D" | "--decode"] if command.stdin != DOWNLOAD:
            return _decoded(command.stdin)
        case ["grep", "-v" | "-vE" | "-Ev" | "-vx", _] if is_everything(command.stdin):
            return command.stdin
        case ["git", "rev-parse", "--git-dir" | "--git-common-dir"]:
            return ".git"
        case ["realpath" | "readlink", *_, path]:
            return absolute(path, command.cwd)
        case ["git", "rev-parse", "--show-toplevel"] if command.cwd.startswith(str(place.project)):
            return str(place.project)
        case ["git", "ls-files"] | ["git", "ls-files", "-z" | "-m"] | ["git", "diff", "--name-only"]:
            return "*"
        case ["find", *_]:
            return "\n".join(find.selected(args))
        case ["ls", *_]:
            return "\n".join(path if "*" in path else f"{path}/*" for path in parse(args).operands or ["."])
    if program in _SILENT:
        return ""
    return DOWNLOAD if command.stdin == DOWNLOAD else UNKNOWN  # through any filter, a download stays one


def _prints_remote_file(command: Command) -> bool:
    from_bucket = any(arg.startswith(("s3://", "gs://")) for arg in command.args)
    return from_bucket and command.program in ("aws", "gsutil", "gcloud") and bool({"-", "cat"} & set(command.args))


def _decoded(text: str) -> str:
    try:
        return base64.b64decode(text.encode(errors="replace")).decode(errors="replace") or UNKNOWN
    except binascii.Error:
        return UNKNOWN


def _printf(template: str, values: list[str]) -> str:
    slots = re.split(r"%[sbd]", template)
    if len(slots) == 1 or len(template) * len(values) > 1_000_000:
        return template
    step = len(slots) - 1
    rounds = [values[start : start + step] + [""] * len(slots) for start in range(0, len(values) or 1, step)]
    return "".join(
        "".join(text + value for text, value in zip(slots[:-1], row, strict=False)) + slots[-1] for row in rounds
    )
