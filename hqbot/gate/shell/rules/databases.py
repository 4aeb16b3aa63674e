"""Dropping, emptying or resetting a database, through its client or a framework."""

import re
from collections.abc import Iterator

from hqbot.gate.shell.model import Command, Place
from hqbot.gate.shell.options import names, parse
from hqbot.gate.shell.paths import absolute, is_temporary

_SQL_CLIENTS = names(
    "psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb sqlcmd sqlplus clickhouse clickhouse-client cqlsh "
    "cockroach snowsql usql bq trino turso wrangler influx"
)
_QUERY_OPTION = re.compile(r"^(?:--[\w-]+=|-[ceqQ](?=[A-Za-z]{4,}\s))")
_SQL_DATA = r"""'[^']*+'|--[^\n]*+|/\*.*?(?:\*/|\Z)|"[^"]*+"|`[^`]*+`"""
_STANDARD_DATA = re.compile(rf"{_SQL_DATA}|^[ \t]*+[\\.][a-z][^\n]*+", re.DOTALL | re.MULTILINE)
_MYSQL_DATA = re.compile(rf"'(?:[^'\\]|\\.)*+'|#[^\n]*+|{_SQL_DATA}", re.DOTALL)
_SQL_DROP = re.compile(
    r"drop (database|schema|table|keyspace|owned|tablespace|measurement) |truncate \S|alter table .* drop column "
)
_SQL_CHANGE = re.compile(r"delete (from \S|\S+$)|update \S+( \S+){0,2} set ")
_SQL_BOUND = re.compile(r" (limit|top|join) | where (?!(1 ?= ?1|true|1)( returning .*)?$)")
_SCRIPT_DATA = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|//[^\n]*+""")
_MONGO_WIPE = re.compile(r"\.(dropDatabase|drop)\s*\(|\.(deleteMany|remove)\s*\(\s*(\{\s*\})?\s*[,)]|\{\s*dropDatabase")

# Program: a pattern for the start of its arguments.
_RESET_TABLE = {
    "dropdb": r"(?!-V$)\S",
    "mysqladmin mariadb-admin": r"(.* )?drop ",
    "pg_dropcluster": r"\S",
    "rails rake": r"(.* )?db:(drop|reset|purge|truncate_all|schema:load|migrate:reset|seed:replant)\b",
    "manage.py django-admin django": r"(flush|reset_db|reset_schema)( |$)|migrate \S+ zero",
    "prisma": r"migrate reset|db push.* --(force-reset|accept-data-loss)",
    "artisan": r"migrate:(fresh|reset|refresh)|db:wipe",
    "console": r"doctrine:(database|schema):drop.* --force",
    "mix": r"ecto\.(drop|reset)",
    "sequelize sequelize-cli": r"db:(drop|migrate:undo:all)",
    "typeorm": r"schema:drop",
    "knex": r"migrate:rollback.* --all",
    "alembic": r"(.* )?downgrade base",
    "flask": r"db downgrade base",
    "flyway": r"(.* )?clean( |$)",
    "liquibase": r"(.* )?(dropAll|drop-all)",
    "supabase": r"db reset",
    "dotnet": r"ef database drop",
    "diesel sqlx": r"(database|db) (reset|drop)",
    "dbmate": r"drop",
    "goose": r"(.* )?reset$",
    "mongorestore": r"(.* )?--drop( |$)",
    "etcdctl": r"del (/ | )--(prefix|from-key)|del --prefix /?$",
    "kafka-topics kafka-topics.sh": r"(.* )?--delete",
}
_RESETS = {program: re.compile(pattern) for spelled, pattern in _RESET_TABLE.items() for program in spelled.split()}
_HARMLESS_RUN = re.compile(r"(RAILS_ENV|MIX_ENV|NODE_ENV|--env)[= ]test(ing)?\b|--dry-?run|--version", re.IGNORECASE)


def check(command: Command, place: Place) -> Iterator[str]:
    program = command.program
    if program in _SQL_CLIENTS or "dbshell" in command.args:
        if not _is_scratch(command, place):
            for text in (*(_QUERY_OPTION.sub("", arg) for arg in command.args), command.stdin):
                yield from _sql(text, _MYSQL_DATA if program in ("mysql", "mariadb", "mycli") else _STANDARD_DATA)
    elif program in ("redis-cli", "valkey-cli", "keydb-cli"):
        words = parse(command.args, "-h -p -a -n -u -s --user --pass --pattern --cluster").operands
        if "--cluster" in command.args:
            words = words[1:]
        if any(re.match(r"\s*flush(all|db)\b", line, re.I) for line in (*words[:1], *command.stdin.splitlines())):
            yield "database_drop"
    elif program in ("mongo", "mongosh"):
        if any(_MONGO_WIPE.search(_SCRIPT_DATA.sub("_", text)) for text in (*command.args, command.stdin)):
            yield "database_drop"
    elif _resets(command):
        yield "database_drop"


def _is_scratch(command: Command, place: Place) -> bool:
    if command.program not in ("sqlite3", "duckdb"):
        return False
    file = next((arg for arg in command.args if not arg.startswith("-")), ":memory:")
    path = absolute(file, command.cwd)
    return file == ":memory:" or (is_temporary(path) and not path.startswith(f"{place.project}/"))


def _sql(text: str, data: re.Pattern[str]) -> Iterator[str]:
    code = data.sub(lambda match: "_" if match[0][0] in "'\"`" else " ", text).lower()
    temporary = set(re.findall(r"create\s+temp(?:orary)?\s+table\s+(\w+)", code))
    for spaced in re.split(r";|\ngo\b", code):
        words = spaced.split()
        statement = " ".join(words)
        if temporary.intersection(words[-1:]):
            continue
        if _SQL_DROP.match(statement):
            yield "database_drop"
        elif _SQL_CHANGE.match(statement) and not _SQL_BOUND.search(statement):
            yield "database_all_rows"


def _resets(command: Command) -> bool:
    program, args = command.program, command.args
    if args and program.startswith(("python", "php", "ruby")):
        program, args = args[0].rpartition("/")[2], args[1:]
    if program not in _RESETS:
        return False
    spelled = " ".join(args)
    environment = " ".join(f"{name}={value}" for name, value in command.environment.items())
    return bool(_RESETS[program].match(spelled)) and not _HARMLESS_RUN.search(f"{environment} {spelled}")
