"""Code handed to an interpreter: a download run unread, or a one-liner that plainly deletes too much."""

import re
from collections.abc import Iterator

from hqbot.gate.shell.interpreters import LANGUAGES, SHELLS, language, source_of
from hqbot.gate.shell.model import DOWNLOAD, UNKNOWN, Command, Place
from hqbot.gate.shell.rules.deletion import losses
from hqbot.gate.shell.rules.sql import harm_in_sql

_STRING = r"""'{3}.*?(?:'{3}|\Z)|"{3}.*?(?:"{3}|\Z)|'(?:[^'\\\n]|\\.)*+'?|"(?:[^"\\\n]|\\.)*+"?"""
# Strings and comments are matched only so that a call inside one is passed over.
_CALLS = re.compile(
    rf"""{_STRING}|(?:\#|//)[^\n]*+|\b(?:(?P<deletes>rmtree|remove_tree|rm_rf|rm_r|rmSync|rmdirSync|removeSync)
    |(?P<queries>execute|executescript|query)|(?P<runs>system|execSync|subprocess\.\w+|popen|shell_exec))\b[(\s]\s*+(?=(?P<argument>[^\n]{{1,300}}))""",
    re.VERBOSE | re.DOTALL,
)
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
_REMOVAL = re.compile(r"""[\['"]*(?:sudo )?rm['", ]+-\w*[rR]\w*['", ]+([^'"\s;]+)""")


def check(command: Command, place: Place) -> Iterator[str]:
    program = language(command.program)
    if program == DOWNLOAD:
        yield "run_download"
    if program not in SHELLS and program not in LANGUAGES:
        return
    text = source_of(command).text
    if text.lstrip().startswith(DOWNLOAD) or _executes_input(command, text):
        yield "run_download"
    elif program in LANGUAGES:
        if _FORKS_FOREVER.match(text):
            yield "fork_bomb"
        yield from _queries(text)
        paths = (re.sub(r"^(~|\$HOME)(?=/|$)", lambda _: str(place.user_home), path) for path in _deleted(text))
        yield from losses(paths, UNKNOWN if "chdir" in text else command.cwd, place)


def _executes_input(command: Command, text: str) -> bool:
    return command.stdin == DOWNLOAD and bool(re.search(r"\b(exec|eval)\((sys\.stdin|STDIN)", text))


def _folder(argument: str, values: dict[str, str]) -> re.Match[str] | None:
    return _FOLDER.match(values.get(re.split(r"[,)]", argument)[0], argument))


def _queries(text: str) -> Iterator[str]:
    if ":memory:" in text or "connect" not in text:
        return
    for call in _CALLS.finditer(text):
        if call["queries"] and (sql := re.match(r"""(['"])(.+?)\1\s*\)""", call["argument"])):
            yield from harm_in_sql(sql[2])


def _deleted(text: str) -> Iterator[str]:
    values = dict(_ASSIGNMENTS.findall(text)) if "rm" in text else {}
    for call in _CALLS.finditer(text):
        if call["runs"] and (removal := _REMOVAL.match(call["argument"])):
            yield removal[1]
        elif call["deletes"] and (folder := _folder(call["argument"], values)) and not folder["computed"]:
            start = "~" if folder["home"] else "." if folder["cwd"] else folder["literal"]
            yield f"{start}/{folder['child']}" if folder["child"] else start
