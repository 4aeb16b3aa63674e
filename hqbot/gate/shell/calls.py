"""Plain calls in a Python, JavaScript, Ruby, Perl or PHP one-liner, found without parsing it."""

import re
import shlex
from collections.abc import Iterator

from hqbot.gate.shell.model import UNKNOWN

_STRING = r"""'{3}.*?(?:'{3}|\Z)|"{3}.*?(?:"{3}|\Z)|'(?:[^'\\\n]|\\.)*+'?|"(?:[^"\\\n]|\\.)*+"?"""
# Strings and comments are matched only so that a call inside one is passed over.
CALLS = re.compile(
    rf"""{_STRING}|(?:\#|//)[^\n]*+|\b(?:(?P<deletes>rmtree|remove_tree|rm_rf|rm_r|rmSync|rmdirSync|removeSync)
    |(?P<queries>execute|executescript|query)|(?<=\.)(?P<drops>drop_all|drop_database|flushall|flushdb)
    |(?P<evaluates>exec|eval)
    |(?P<runs>system|execSync|subprocess\.\w+|popen|shell_exec))\b[(\s]\s*+(?=(?P<argument>[^\n]{{1,300}}))""",
    re.VERBOSE | re.DOTALL,
)
_LITERAL = re.compile(r"""[\s\[,]*+(?P<formats>f?)(['"])(?P<text>(?:(?!\2)[^\\]|\\.)*+)\2\s*+(?P<computed>[+%.])?""")


def spawned(code: str) -> Iterator[str]:
    """The shell commands that the code would start, as far as they are written out."""
    for call in CALLS.finditer(code):
        if call["runs"] and (words := list(_literals(call["argument"]))):
            elsewhere = f"cd {UNKNOWN}; " if "chdir" in code or "cwd" in call["argument"] else ""
            yield elsewhere + (words[0] if len(words) == 1 else shlex.join(words))


def _literals(arguments: str) -> Iterator[str]:
    position = 0
    while literal := _LITERAL.match(arguments, position):
        text, position = re.sub(r"""\\(['"])""", r"\1", literal["text"]), literal.end()
        if literal["formats"] or literal["computed"]:
            text = re.sub(r"\{[^{}]*\}|%s", UNKNOWN, text)
        yield text + UNKNOWN * (literal["computed"] in ("+", "."))
