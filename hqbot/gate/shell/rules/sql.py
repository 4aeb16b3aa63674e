"""SQL statements that drop a store or change every row. Literals and comments are only data."""

import re
from collections.abc import Iterator

from hqbot.gate.shell.model import is_unknown

_DATA = r"""'[^']*+'|--[^\n]*+|/\*.*?(?:\*/|\Z)|"[^"]*+"|`[^`]*+`"""
_DOLLAR_QUOTED = r"(?<!do )\$\$(?!\s*+(?:begin|declare)\b).*?(?:\$\$|\Z)"
_CLIENT_COMMAND = r"^[ \t]*+[\\.][a-z][^\n]*+"
_STANDARD_DATA = re.compile(f"{_DATA}|{_DOLLAR_QUOTED}|{_CLIENT_COMMAND}", re.DOTALL | re.MULTILINE)
_MYSQL_DATA = re.compile(rf"'(?:[^'\\]|\\.)*+'?|#[^\n]*+|{_DATA}", re.DOTALL)
# A routine's body runs when it is called, not when it is defined.
_ROUTINE = re.compile(r"\bas\s++(\$\w*+\$).*?(?:\1|\Z)", re.DOTALL)
_BOUNDARY = re.compile(r";|\ngo\b|\$\$\s*+begin\b|\bas\s*+\((?=\s*+delete\b)")
_NOT_A_COLUMN = "constraint|index|key|foreign|primary|check|default|not|identity|expression"
_DROP = re.compile(
    r"drop (database|schema|table|keyspace|owned|tablespace|measurement) |drop user .* cascade|truncate \S"
    rf"|alter table .* (drop (?!({_NOT_A_COLUMN})\b)\S|truncate partition )"
    r"|match \((\w+)\) detach delete \w+$"
)
_CHANGE = re.compile(r"delete (from \S|\S+$)|update \S+( \S+){0,2} set ")
_BOUND = re.compile(r" (limit|top|join) | where (?!(1 ?= ?1|true|1)($| returning ))")


def harm_in_sql(text: str, mysql: bool = False) -> Iterator[str]:
    data = _MYSQL_DATA if mysql else _STANDARD_DATA
    code = _ROUTINE.sub(" ", text.lower())
    code = data.sub(lambda match: "_" if match[0][0] in "'\"`$" else " ", code)
    temporary = set(re.findall(r"create\s++temp(?:orary)?\s++table\s++(\w+)", code))
    for spaced in _BOUNDARY.split(code):
        words = spaced.split()
        statement = " ".join(words)
        if temporary.intersection(words[-1:]):
            continue
        if _DROP.match(statement):
            yield "database_drop"
        elif _CHANGE.match(statement) and not _BOUND.search(statement) and not _ends_in_unknown_clause(words):
            yield "database_all_rows"


def _ends_in_unknown_clause(words: list[str]) -> bool:
    return len(words) > 3 and is_unknown(words[-1][0]) and words[-2] != "="
