"""The checks that a project's own tooling offers, found by reading its files. Nothing is run."""

import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hqbot import files
from hqbot.errors import HqError

# Exit 3 means "not run" to hqbot, but a crash to pytest and three failed tests to mocha.
_FAILURE_IS_ONE = " || exit 1"
_SCRIPTS = ("lint", "typecheck", "type-check", "check", "test")
_NOT_A_CHECK = re.compile(
    r"no test specified|--(watch|watchAll|fix|write)(?![\w=-])|^\s*+(true|exit 0|echo[^&;|]*+)?\s*$"
)
_TARGETS = ("lint", "check", "test")
_RULE = re.compile(r"^(\w[\w ./-]*)::?(?![:=])([^\n;#]*)(?:#.*)?(.*(?:\n(?:\t.*|#.*|(?=\n)))*)", re.MULTILINE)


@dataclass(frozen=True)
class Candidate:
    id: str
    command: str
    invoked_as: str  # a pattern that finds this check in another's body
    body: str = ""


def candidates(folder: Path) -> list[Candidate]:
    found = [*_make(folder), *_pytest(folder), *_node(folder)]
    if (folder / "Cargo.toml").is_file():
        found.append(Candidate("cargo-test", "cargo test", r"(?i)\bcargo\)? (test|nextest)\b"))
    if (folder / "go.mod").is_file():
        found += [Candidate(f"go-{verb}", f"go {verb} ./...", rf"(?i)\bgo\)? {verb}\b") for verb in ("vet", "test")]
    return found


def _pytest(folder: Path) -> Iterator[Candidate]:
    configured = (folder / "pytest.ini").is_file() or "[tool.pytest" in _text(folder / "pyproject.toml")
    places = ("", "tests/**/", "test/**/", "*/tests/")
    if configured or any(any(folder.glob(place + name)) for place in places for name in ("test_*.py", "*_test.py")):
        yield Candidate("pytest", f"{_pytest_program(folder)} -q{_FAILURE_IS_ONE}", r"(?im)^(?!.*install).*\bpytest\b")


def _pytest_program(folder: Path) -> str:
    # These come first because they also work in a linked worktree, which has no .venv.
    for tool in ("uv", "poetry"):
        if (folder / f"{tool}.lock").is_file() and shutil.which(tool):
            return f"{tool} run python -m pytest"
    for environment in (".venv", "venv"):
        if (folder / environment / "bin/python").exists():
            # Where it is missing the check is "not run": the main folder's could import the wrong code.
            or_not_run = f"test -d {environment} || {{ echo No {environment} here; exit 3; }}"
            return f"{or_not_run}; {environment}/bin/python -m pytest"
    return "python3 -m pytest"


def _node(folder: Path) -> Iterator[Candidate]:
    try:
        package = json.loads(_text(folder / "package.json"))
        scripts = {name: str(body) for name, body in package["scripts"].items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        return
    tool = "npm"
    for other, lock in (("yarn", "yarn.lock"), ("pnpm", "pnpm-lock.yaml")):
        if (folder / lock).is_file() or str(package.get("packageManager")).startswith(f"{other}@"):
            tool = other
    for name in _SCRIPTS:
        if not _NOT_A_CHECK.search(scripts.get(name, "")):
            # Without CI, several test runners wait for changes instead of exiting.
            command = f"CI=true {tool} run {name}{_FAILURE_IS_ONE}"
            called = rf"\b(npm|pnpm|yarn)\b( run| -\S+)* {name}(?![\w:-])"
            body = f"{scripts.get(f'pre{name}', '')}\n{scripts[name]}"
            yield Candidate(f"{tool}-{name}", command, rf"(?m){called}|^{re.escape(scripts[name])}$", body)


def _make(folder: Path) -> Iterator[Candidate]:
    text = _text(folder / "GNUmakefile") or _text(folder / "makefile") or _text(folder / "Makefile")
    needs: dict[str, list[str]] = {}
    recipes: dict[str, str] = {}
    for targets, prerequisites, recipe in _RULE.findall(text.replace("\r\n", "\n").replace("\\\n", " ")):
        for target in targets.split():
            needs.setdefault(target, []).extend(prerequisites.split())
            recipes[target] = recipes.get(target, "") + re.sub(r"(?m)^\s*#.*", "", recipe).strip()
    for target in _TARGETS:
        # A target that only gathers the others is left out, so that each of them gets its own tier.
        if recipes.get(target) or set(needs.get(target, [])) - set(_TARGETS):
            reached = _reached(target, needs)
            body = [recipes.get(name, "") for name in reached] + [f"make {name}" for name in reached - {target}]
            called = rf"(?i)\bmake[)}}]?( -\S+)* {target}(?![\w-])"
            yield Candidate(f"make-{target}", f"make {target}", called, "\n".join(body))


def _reached(target: str, needs: dict[str, list[str]]) -> set[str]:
    reached, waiting = set(), [target]
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += needs.get(name, [])
    return reached


def _text(path: Path) -> str:
    """A file that cannot be read offers no checks."""
    try:
        return (files.read(path) or "").removeprefix("\ufeff")
    except HqError:
        return ""
