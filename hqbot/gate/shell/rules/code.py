"""Code handed to an interpreter: a download run unread, or a one-liner that plainly deletes too much."""

import re
from collections.abc import Iterator

from hqbot.gate.shell.calls import CALLS
from hqbot.gate.shell.interpreters import LANGUAGES, SHELLS, language, source_of
from hqbot.gate.shell.model import DOWNLOAD, UNKNOWN, Command, Place
from hqbot.gate.shell.rules.deletion import losses
from hqbot.gate.shell.rules.sql import harm_in_sql

_FOLDER = re.compile(
    r"""(?:str\(|(?:pathlib\.)?Path\(|os\.path\.(?:expanduser|expandvars|join)\(|path\.join\(|File\.expand_path\()*
    (?: (?P<home>(?:pathlib\.)?Path\.home\(\)|(?:os|require\(.(?:node:)?os.\))\.homedir\(\)|process\.env\.HOME|Dir\.home
            |(?:os\.environ|os\.environ\.get|os\.getenv|\$?ENV)[\[({]['"]?HOME['"]?[\])}])
      | (?P<cwd>os\.getcwd\(\)|process\.cwd\(\)|(?:pathlib\.)?Path\.cwd\(\)|Dir\.pwd)
      | ['"](?P<literal>[^'"]*)['"] )
    \)*(?:\s*[,/+]\s*['"](?P<child>[^'"]*)['"])?(?P<computed>\s*(?:[/+.%](?!expanduser)|,\s*\w+\s*\)))?""",
    re.VERBOSE,
)
_ASSIGNMENTS = re.compile(r"\b(\w++) ?= ?([^\n;]{1,300})")
_FORKS_FOREVER = re.compile(
    r"\s*(import os\W+)?(fork while (fork|1)|while (True|1):\s*os\.fork\(\)|loop ?\{ ?fork ?\})"
)
_FETCH = re.compile(r"[\w.]*(urlopen|requests\.get|httpx\.get)\(")
_FETCH_INTO_POWERSHELL = re.compile(
    r"(?i)\s*+((irm|iwr|invoke-\w+) [^|]*+\|\s*+(iex|invoke-expression)\b|iex ?\(.*https?:)"
)


def check(command: Command, place: Place) -> Iterator[str]:
    program = language(command.program)
    if program == DOWNLOAD:
        yield "run_download"
    if program not in SHELLS and program not in LANGUAGES:
        return
    text = source_of(command).text
    if text.lstrip().startswith(DOWNLOAD) or (program in LANGUAGES and _evaluates_download(command, text)):
        yield "run_download"
    elif program in LANGUAGES:
        if _FORKS_FOREVER.match(text):
            yield "fork_bomb"
        yield from _queries(text)
        paths = (re.sub(r"^(~|\$HOME)(?=/|$)", lambda _: str(place.user_home), path) for path in _deleted(text))
        yield from losses(paths, UNKNOWN if "chdir" in text else command.cwd, place)


def _evaluates_download(command: Command, text: str) -> bool:
    arguments = [call["argument"] for call in CALLS.finditer(text) if call["evaluates"]]
    reads_download = command.stdin == DOWNLOAD and any(each.startswith(("sys.stdin", "STDIN")) for each in arguments)
    return reads_download or any(map(_FETCH.match, arguments)) or bool(_FETCH_INTO_POWERSHELL.match(text))


def _folder(argument: str, values: dict[str, str]) -> re.Match[str] | None:
    return _FOLDER.match(values.get(re.split(r"[,)]", argument)[0], argument))


def _queries(text: str) -> Iterator[str]:
    if ":memory:" in text:
        return
    connects = "connect" in text
    for call in CALLS.finditer(text):
        if call["drops"]:
            yield "database_drop"
        elif call["queries"] and connects and (sql := re.match(r"""(['"])(.+?)\1\s*\)""", call["argument"])):
            yield from harm_in_sql(sql[2])


def _deleted(text: str) -> Iterator[str]:
    values = dict(_ASSIGNMENTS.findall(text)) if "rm" in text else {}
    for call in CALLS.finditer(text):
        if call["deletes"] and (folder := _folder(call["argument"], values)) and not folder["computed"]:
            start = "~" if folder["home"] else "." if folder["cwd"] else folder["literal"]
            yield f"{start}/{folder['child']}" if folder["child"] else start
