"""Git commands that discard uncommitted work, local history or a remote's history."""

import re
from collections.abc import Iterator

from hqbot.gate.shell.model import FRESH_TEMP, Command, Place, is_unknown
from hqbot.gate.shell.options import Options, parse
from hqbot.gate.shell.paths import absolute, is_everything, is_regenerated, is_temporary
from hqbot.gate.shell.wrappers import GIT_OPTIONS

_SHARED_BRANCH = re.compile(r"(.*:)?(refs/heads/)?(main|master|trunk|develop|prod|production|release(/.*)?)")
_VALUED = {
    "push": "-o --push-option --repo",
    "clean": "-e --exclude",
    "checkout": "-b -B --orphan",
    "switch": "-c -C",
    "restore": "-s --source",
    "stash": "-m --message",
}


def check(command: Command, place: Place) -> Iterator[str]:
    if command.program not in ("git", "git-filter-repo"):
        return
    leading = parse(command.args, GIT_OPTIONS, stop_at_operand=True)
    verb, *args = (leading.operands or [""]) if command.program == "git" else ["filter-repo", *command.args]
    options = parse(args, _VALUED.get(verb, ""))
    if "clean.requireforce=false" in map(str.lower, leading.values("-c")) and verb == "clean":
        options.given.append(("-f", ""))
    if options.has("-h --dry-run") or (options.has("-n") and verb in ("push", "clean", "rm", "prune", "reflog")):
        return
    cwd = command.cwd
    for folder in leading.values("-C"):
        cwd = absolute(folder, cwd)
    if verb == "push":
        yield from _push(options)
    elif cwd.startswith(FRESH_TEMP):
        return
    elif _discards_changes(verb, options, args, cwd):
        yield "git_discard"
    elif _discards_history(verb, options):
        yield "git_history"


def _push(options: Options) -> Iterator[str]:
    refs = options.operands[1:]
    if options.has("-f --force --mirror") or any(ref.startswith("+") for ref in refs):
        yield "git_force_push"
    elif options.has("-d --delete --prune") or any(ref.startswith(":") and ref != ":" for ref in refs):
        yield "git_remote_delete"
    elif leases := options.values("--force-with-lease"):
        named = [*refs, *(lease.partition(":")[0] for lease in leases)]
        if options.has("--all") or any(map(_SHARED_BRANCH.fullmatch, named)):
            yield "git_force_push"


def _discards_changes(verb: str, options: Options, args: list[str], cwd: str) -> bool:
    operands, forced = options.operands, options.has("-f --force")
    match [verb, *operands[:1]]:
        case ["reset", *_]:
            return options.has("--hard --har --ha")
        case ["clean", *_]:
            only_output = bool(operands) and all(map(is_regenerated, operands))
            return (forced or options.has("-d -x")) and not only_output and not options.has("-i --interactive")
        case ["checkout" | "restore", *_] if options.has("-p --patch --ours --theirs"):
            return False
        case ["checkout", *_] if "--" in args:
            return any(map(_is_many_files, args[args.index("--") + 1 :]))
        case ["checkout", *_]:
            return forced or any(map(_is_tree, operands))
        case ["restore", *_]:
            touches_files = options.has("-W --worktree") or not options.has("-S --staged")
            return touches_files and any(map(_is_many_files, operands))
        case ["switch", *_]:
            return forced or options.has("--discard-changes")
        case ["rm", *_]:
            return forced and not options.has("--cached") and any(path == "." or path == "*" for path in operands)
        case ["stash", "drop" | "clear"]:
            return True
        case ["worktree", "remove"]:
            return forced and not is_temporary(absolute(operands[-1], cwd))
        case ["submodule", "deinit"]:
            return forced and (options.has("--all") or "." in operands)
        case ["checkout-index", *_]:
            return forced and options.has("-a --all") and not options.has("--prefix")
        case ["read-tree", *_]:
            return options.has("--reset") and options.has("-u")
    return False


def _is_tree(path: str) -> bool:
    return path in (".", "..", ":/", ":/.", ":(top)") or path.endswith("/") or is_everything(path)


def _is_many_files(path: str) -> bool:
    """Putting one named file back is how an agent undoes its own edit. `src` is a folder; `Makefile` is not."""
    name = path.rpartition("/")[2]
    if is_unknown(path) or is_regenerated(path):
        return False
    return _is_tree(path) or "*" in path or ("." not in name and name.islower() and not path.startswith("bin/"))


def _discards_history(verb: str, options: Options) -> bool:
    match [verb, *options.operands[:1]]:
        case ["branch", *_]:
            forced = options.has("-D") or (options.has("-d --delete") and options.has("-f --force"))
            return forced and not options.has("-r --remotes")
        case ["reflog", "expire" | "delete" | "drop"] | ["filter-branch" | "prune", *_]:
            return True
        case ["filter-repo", *_]:
            return not options.has("--analyze --version")
        case ["gc", *_]:
            return bool({"now", "all"} & set(options.values("--prune")))
        case ["update-ref", ref]:
            return options.has("-d") and (ref == "HEAD" or ref.startswith("refs/heads/"))
    return False
