"""Finds the program text that a shell or another interpreter is given."""

from dataclasses import dataclass

from hqbot.gate.shell.model import STREAM, Command
from hqbot.gate.shell.options import names, parse
from hqbot.gate.shell.wrappers import PYTHON

SHELLS = names("sh bash zsh dash ksh mksh ash fish csh tcsh source .")
_INLINE_OPTIONS = {
    "python": "-c",
    "node": "-e -p --eval --print",
    "bun": "-e --eval",
    "perl": "-e -E",
    "ruby": "-e",
    "php": "-r",
    "awk": "-e",
    "pwsh": "-c -Command",
}
LANGUAGES = frozenset(_INLINE_OPTIONS)


@dataclass(frozen=True)
class Source:
    """Either the text, or the name of the file that holds it."""

    text: str = ""
    file: str = ""
    args: tuple[str, ...] = ()


def language(program: str) -> str:
    return "python" if PYTHON.fullmatch(program) else "node" if program == "nodejs" else program


def source_of(command: Command) -> Source:
    if command.program in SHELLS:
        options = parse(command.args, "-o -O --rcfile", stop_at_operand=True)
        if options.has("-n --version --help"):
            return Source()
        if options.has("-c") and options.operands:
            return Source(options.operands[0], args=tuple(options.operands[2:]))
        operands = ["-", *options.operands] if options.has("-s") else options.operands
    else:
        inline = _INLINE_OPTIONS[language(command.program)]
        options = parse(command.args, f"{inline} -W -X", stop_at_operand=True)
        if options.has(f"{inline} -m"):
            return Source("\n".join(options.values(inline)))
        if command.program == "awk":
            return Source(" ".join(options.operands))
        operands = options.operands
    file, *args = operands or ["-"]
    if file in ("-", "/dev/stdin"):
        return Source(command.stdin, args=tuple(args))
    return Source(file[1:], args=tuple(args)) if file.startswith(STREAM) else Source(file=file, args=tuple(args))
