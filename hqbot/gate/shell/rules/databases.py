"""Dropping, emptying or resetting a database, through its client or a framework."""

import re
from collections.abc import Iterator

from hqbot.gate.shell.model import Command, Place
from hqbot.gate.shell.options import names, parse
from hqbot.gate.shell.paths import absolute, is_temporary
from hqbot.gate.shell.rules.sql import harm_in_sql

_SQL_CLIENTS = names(
    "psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb sqlcmd sqlplus clickhouse clickhouse-client cqlsh "
    "cockroach snowsql usql bq trino turso wrangler influx mysqlsh spark-sql hive beeline isql osql vsql "
    "ysqlsh cypher-shell"
)
# Other tools become a client with one of these arguments.
_SQL_SUBCOMMANDS = {
    "aws": names("execute-statement start-query-execution"),
    "heroku": names("pg:psql psql"),
    "prisma": names("execute"),
    "rails": names("dbconsole db"),
    "wp": names("query"),
    "drush": names("sql-query sql:query sqlq"),
    "gcloud": names("connect"),
}
_QUERY_OPTION = re.compile(r"^(?:--[\w-]+=|-[A-Za-z]{0,3}?[ceqQ](?=[A-Za-z]{4,}\s))")
_SCRIPT_DATA = re.compile(r"""'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|//[^\n]*+""")
_REDIS_WIPE = re.compile(r"\s*+(flush(all|db)\b|(del|unlink) \*$|eval .*call\(.flush(all|db)\b)", re.IGNORECASE)
_MONGO_WIPE = re.compile(r"\.(dropDatabase|drop)\s*\(|\.(deleteMany|remove)\s*\(\s*(\{\s*\})?\s*[,)]|\{\s*dropDatabase")

# Program: a pattern for the start of its arguments.
_RESET_TABLE = {
    "dropdb": r"(?!-V$)\S",
    "mysqladmin mariadb-admin": r"(.* )?drop ",
    "pg_dropcluster": r"\S",
    "rails rake": r"(.* )?db:(drop|reset|purge|truncate_all|schema:load|migrate:reset|seed:replant)\b"
    r"|r(unner)? (-e \w+ )?[A-Z][\w:]*\.(delete|destroy)_all",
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
    "dbmate migrate": r"(.* )?drop( |$)",
    "wp": r"db (reset|drop|clean)|site empty",
    "drush": r"(.* )?sql[-:]drop",
    "atlas": r"schema clean",
    "influx": r"bucket delete",
    "pg_restore": r"(?=(.* )?(-d|--dbname))(.* )?(--clean|-c)( |$)",
    "goose": r"(.* )?reset$",
    "mongorestore": r"(.* )?--drop( |$)",
    "curl": r"(?=.*(-X ?|--request )DELETE).*:9200/[\w*.,-]+/?( |$)",
    "etcdctl": r"del (/ | )--(prefix|from-key)|del --prefix /?$",
    "kafka-topics kafka-topics.sh": r"(.* )?--delete",
}
_RESETS = {program: re.compile(pattern) for spelled, pattern in _RESET_TABLE.items() for program in spelled.split()}
_HARMLESS_RUN = re.compile(r"(RAILS_ENV|MIX_ENV|NODE_ENV|--env)[= ]test(ing)?\b|--dry-?run|--version", re.IGNORECASE)


def check(command: Command, place: Place) -> Iterator[str]:
    program = command.program
    opens_client = "dbshell" in command.args or any(arg in _SQL_SUBCOMMANDS.get(program, ()) for arg in command.args)
    if program in _SQL_CLIENTS or opens_client:
        if not _is_scratch(command, place):
            for text in (*(_QUERY_OPTION.sub("", arg) for arg in command.args), command.stdin):
                yield from harm_in_sql(text, mysql=program in ("mysql", "mariadb", "mycli"))
    elif program in ("redis-cli", "valkey-cli", "keydb-cli") or (program in ("nc", "ncat") and "6379" in command.args):
        if _flushes(command):
            yield "database_drop"
    elif program in ("mongo", "mongosh"):
        if any(_MONGO_WIPE.search(_SCRIPT_DATA.sub("_", text)) for text in (*command.args, command.stdin)):
            yield "database_drop"
    elif _resets(command):
        yield "database_drop"


def _flushes(command: Command) -> bool:
    words = parse(command.args, "-h -p -a -n -u -s --user --pass --pattern --cluster").operands
    spoken = " ".join(words[1:] if "--cluster" in command.args else words)
    return any(map(_REDIS_WIPE.match, (spoken, *command.stdin.splitlines())))


def _is_scratch(command: Command, place: Place) -> bool:
    if command.program not in ("sqlite3", "duckdb"):
        return False
    file = next((arg for arg in command.args if not arg.startswith("-")), ":memory:")
    path = absolute(file, command.cwd)
    return file == ":memory:" or (is_temporary(path) and not path.startswith(f"{place.project}/"))


def _resets(command: Command) -> bool:
    program, args = command.program, command.args
    if args and program.startswith(("python", "php", "ruby")):
        program, args = args[0].rpartition("/")[2], args[1:]
    if program not in _RESETS:
        return False
    spelled = " ".join(args)
    environment = " ".join(f"{name}={value}" for name, value in command.environment.items())
    return bool(_RESETS[program].match(spelled)) and not _HARMLESS_RUN.search(f"{environment} {spelled}")
