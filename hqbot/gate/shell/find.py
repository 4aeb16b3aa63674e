"""What a `find` command selects, as globs, and what it runs on them."""

import re

from hqbot.gate.shell.model import UNKNOWN
from hqbot.gate.shell.options import names

_RUNS = names("-exec -execdir -ok -okdir")
_BY_NAME = names("-name -iname -path -ipath -wholename")
_NARROWS = names("-regex -iregex -mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -perm -inum -user -xtype")
_MAX_GLOBS = 64
_SOURCES = re.compile(r"\*\.(py|go|rs|tsx?|java|rb|c|cpp|swift|kt|php)")


def selected(args: list[str]) -> list[str]:
    while args and args[0] in ("-H", "-L", "-P", "-E", "-x"):
        args = args[1:]
    first_test = next((index for index, arg in enumerate(args) if arg.startswith(("-", "(", "!"))), len(args))
    roots, tests = args[:first_test] or ["."], args[first_test:]
    if "-empty" in tests:
        return [UNKNOWN]
    if "-prune" in tests and "-o" in tests[tests.index("-prune") :]:
        tests = tests[tests.index("-o", tests.index("-prune")) :]
    patterns, narrowed = [], False
    for before, test, value in zip(["", *tests], tests, [*tests[1:], ""], strict=False):
        if test in _RUNS:
            break
        if test in _BY_NAME and before not in ("!", "-not"):
            patterns.append(value.removeprefix("./") if test.endswith("path") else value)
        narrowed |= test in _NARROWS or (test, value) == ("-type", "l")
    patterns = [pattern.replace("*/", "") for pattern in patterns] or [UNKNOWN if narrowed else "*"]
    # To lose every source file under a folder is as bad as to lose the folder.
    patterns = ["*" if _SOURCES.fullmatch(pattern) and not narrowed else pattern for pattern in patterns]
    return [f"{root}/{pattern}" for root in roots[:_MAX_GLOBS] for pattern in patterns[:_MAX_GLOBS]]


def executed(args: list[str]) -> list[list[str]]:
    templates: list[list[str]] = []
    running = False
    for arg in args:
        if running and arg not in (";", "+"):
            templates[-1].append(arg)
        elif running := arg in _RUNS:
            templates.append([])
    found = selected(args)[:_MAX_GLOBS] if templates else []
    return [[word.replace("{}", path) for word in argv] for argv in templates[:_MAX_GLOBS] if argv for path in found]
