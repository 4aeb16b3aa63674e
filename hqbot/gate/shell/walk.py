"""Follows a command line as a shell would, taking every branch, and lists the commands it would run."""

import re
from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from hqbot.gate.shell.calls import spawned
from hqbot.gate.shell.interpreters import LANGUAGES, SHELLS, Source, language, source_of
from hqbot.gate.shell.model import MAX_DEPTH, STREAM, UNKNOWN, Command, Place, TooComplex, is_unknown
from hqbot.gate.shell.options import names, parse
from hqbot.gate.shell.output import printed
from hqbot.gate.shell.paths import absolute
from hqbot.gate.shell.quoting import HEREDOC, Heredoc, lift_heredocs
from hqbot.gate.shell.syntax import Statement, statements
from hqbot.gate.shell.variables import (
    Variables,
    assign,
    first_values,
    initial_variables,
    narrow,
    positional,
    run_builtin,
)
from hqbot.gate.shell.words import Expander
from hqbot.gate.shell.wrappers import ASSIGNMENT, unwrap

# Work is counted in characters handled. Without a bound, a few lines that double a variable would never finish.
MAX_WORK = 64 * 1024 * 1024
_WORK_PER_STEP = 4096
_WORK_PER_PARSED_CHARACTER = 32

_OPENERS = names("{ if while until for select case")
_CLOSERS = names("} fi done esac")
_KEYWORDS = _OPENERS | _CLOSERS | names("then else elif do ! coproc")
_DECLARATIONS = names("export local declare readonly typeset")


@dataclass(slots=True)
class _Group:
    """A script, subshell, loop or `{ … }`: its commands share its input, and their output is its output."""

    variables: Variables
    stdin: str
    output: list[str] = field(default_factory=list)


class Walk:
    def __init__(self, place: Place) -> None:
        self.commands: list[Command] = []
        self._place = place
        self._heredocs: list[Heredoc] = []
        self._functions: dict[str, str] = {}
        self._files: dict[str, str] = {}
        self._depth = self._work = 0

    def follow(self, line: str) -> None:
        self._script(line, initial_variables(self._place), "")

    @contextmanager
    def _nested(self, characters: int) -> Iterator[None]:
        self._depth += 1
        self._work += characters + _WORK_PER_STEP
        if self._depth > MAX_DEPTH or self._work > MAX_WORK:
            raise TooComplex
        yield
        self._depth -= 1

    def _script(self, script: str, variables: Variables, stdin: str) -> str:
        groups = [_Group(variables, stdin)]
        piped: str | None = None
        closed = ""
        code = lift_heredocs(script, self._heredocs)
        with self._nested(len(script) + len(code) * _WORK_PER_PARSED_CHARACTER):
            for statement in statements(code):
                incoming = groups[-1].stdin if piped is None else piped
                closed += _follow_keywords(statement, groups, incoming)
                output = self._statement(statement, groups[-1].variables, incoming, closed)
                piped, closed = output if statement.end in ("|", "|&") else None, ""
                if piped is None:
                    groups[-1].output.append(output)
                if statement.end == "(":
                    groups.append(_Group(groups[-1].variables.new_child(), incoming))
                elif statement.end == ")" and len(groups) > 1:
                    closed = "".join(groups.pop().output)
                if len(groups) > MAX_DEPTH:
                    raise TooComplex
        return "".join(groups[0].output)

    def _statement(self, statement: Statement, variables: Variables, stdin: str, group_output: str) -> str:
        # All of a loop's values at once would make the second one the verb of `git -C $repo reset --hard`.
        if first_round := first_values(statement.words, variables):
            self._statement(statement, variables.new_child(first_round), stdin, group_output)
        expander = Expander(variables, lambda script: self._script(script, variables.new_child(), stdin))
        for condition in statement.conditions:
            expander.values(condition)
            narrow(condition, variables)
        if statement.function:
            self._define(*statement.function, variables)
        argv, environment = _expand(statement.words, variables, expander)
        self._work += sum(map(len, environment.values()))
        command = Command(argv, variables["PWD"][0], stdin, environment=environment)
        self._redirect(command, statement, expander)
        if not argv and not command.writes and not environment:
            return group_output
        output = self._run(command, variables) if argv or command.writes else ""
        with self._nested(len(output)):
            for target in command.writes:
                self._files[absolute(target, command.cwd)] = output if argv else group_output
        return output

    def _redirect(self, command: Command, statement: Statement, expander: Expander) -> None:
        writes: list[str] = []
        truncates: list[str] = []
        for operator, word in statement.redirections:
            if word[:1] == HEREDOC and word[1:].isdecimal() and int(word[1:]) < len(self._heredocs):
                heredoc = self._heredocs[int(word[1:])]
                command.stdin = expander.heredoc(heredoc.body) if heredoc.expands else heredoc.body
            elif operator == "<<<":
                command.stdin = expander.values(word)[0]
            elif operator == "<":
                command.stdin = self._read(expander.values(word)[0], command.cwd)
            elif not operator.endswith("&"):
                targets = expander.values(word)
                writes += targets
                truncates += [] if operator.endswith(">>") else targets
        command.writes, command.truncates = writes, truncates

    def _read(self, file: str, cwd: str) -> str:
        """Only what this same line put there is known. Saving a download and then running it is not piping it."""
        if file.startswith(STREAM):
            return file[1:]
        content = self._files.get(absolute(file, cwd), UNKNOWN)
        return UNKNOWN if is_unknown(content[:1]) else content

    def _define(self, name: str, body: str, variables: Variables) -> None:
        itself = re.escape(name)
        if re.search(rf"(?<![\w-]){itself}\s*+[|&]\s*+{itself}(?![\w-])", body):
            self.commands.append(Command([f"{name}()", *body.split()], UNKNOWN, is_fork_bomb=True))
        self._functions.pop(name, None)
        self._script(body, variables.new_child(positional([UNKNOWN])), "")
        self._functions[name] = body

    def _run(self, command: Command, variables: Variables) -> str:
        with self._nested(sum(map(len, command.argv)) + len(command.argv) * 16 + len(command.stdin)):
            program = command.program
            # A function may bear a program's name, so only its body and its redirections are judged.
            is_function = bool(command.argv) and command.argv[0] in self._functions
            self.commands.append(replace(command, argv=[]) if is_function else command)
            if (body := self._functions.pop(program, None)) is not None:
                # Out of the table while it runs, so that a recursive function is followed once.
                output = self._script(body, variables.new_child(positional(command.args)), command.stdin)
                self._functions[program] = body
                return output
            if inner := unwrap(command):
                return "".join([self._run(each, variables) for each in inner])
            run_builtin(command, variables)
            if program in SHELLS:
                return self._shell(command, source_of(command), variables)
            if self._files and command.argv and "/" in command.argv[0]:
                self._shell(command, Source(file=command.argv[0], args=tuple(command.args)), variables)
            if language(program) in LANGUAGES:
                for script in spawned(source_of(command).text):
                    self._script(script, variables.new_child({"PWD": [command.cwd]}), "")
            if program == "cat":
                files = parse(command.args).operands or ["-"]
                return "".join(command.stdin if file == "-" else self._read(file, command.cwd) for file in files)
            if program == "trap" and len(command.args) > 1:
                self._script(command.args[0], variables.new_child(), "")
            return printed(command, self._place)

    def _shell(self, command: Command, source: Source, variables: Variables) -> str:
        script = self._read(source.file, command.cwd) if source.file else source.text
        if len(script) < 2 or (source.file and re.match(r"#!(?!.*sh\b)", script)):
            return UNKNOWN
        inherited = {name: [value] for name, value in command.environment.items()}
        inside = variables.new_child({**inherited, **positional(source.args), "PWD": [command.cwd]})
        return self._script(script, inside, "" if script is command.stdin else command.stdin)


def _follow_keywords(statement: Statement, groups: list[_Group], stdin: str) -> str:
    """Takes the leading keywords off the statement, and returns the output of any group that they close."""
    closed, words, index = "", statement.words, 0
    while index < len(words) and (words[index] in _KEYWORDS or words[index : index + 2] == ["time", "{"]):
        if words[index] in _OPENERS:
            groups.append(_Group(groups[-1].variables, stdin))
        elif words[index] in _CLOSERS and len(groups) > 1:
            closed = "".join(groups.pop().output)
        if words[index] in ("for", "select", "case"):
            break
        index += 1
    del words[:index]
    return closed


def _expand(words: list[str], variables: Variables, expander: Expander) -> tuple[list[str], dict[str, str]]:
    """The command's argv and environment. Assignments and loop headers have no argv: they set variables."""
    if words and words[0] in ("for", "select", "case"):
        values = [value for word in words[1:] for value in expander.fields(word)]
        if words[0] == "case":
            narrow(" ".join(words), variables)
        elif values:
            variables[values[0]] = values[2:] or [UNKNOWN]
        return [], {}
    if words and words[0] in _DECLARATIONS:
        words = [word for word in words if ASSIGNMENT.match(word)]
    count = next((index for index, word in enumerate(words) if not ASSIGNMENT.match(word)), len(words))
    scope = variables if count == len(words) else ChainMap[str, list[str]]()
    environment = dict(assign(word, scope, expander) for word in words[:count])
    return [value for word in words[count:] for value in expander.fields(word)], environment
