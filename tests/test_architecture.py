import ast
import re
from collections import Counter
from pathlib import Path

import hqbot
from hqbot.store import facts

PACKAGE = Path(hqbot.__file__).parent
LAYERS = [
    {"__main__"},
    {"cli"},
    {"care"},
    {"daemon"},
    {"telegram", "server"},
    {"desk"},
    {"tasks"},
    {"handoff", "relay"},
    {"gate"},
    {"asks"},
    {"enrol"},
    {"projects"},
    {"store", "settings", "logs", "news"},
    {"documents"},
    {"files", "redact", "assets", "hook"},
    {"locales", "errors", "limits", "project_files", "__init__", "__version__"},
]
DEPTH = {name: depth for depth, layer in enumerate(LAYERS) for name in layer}
DOOR_LIBRARIES = {"telegram", "aiohttp", "typer", "rich"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def edges():
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        yield from ((path.name, part, name) for name in imports(path))


def test_imports_point_down():
    upward = [
        (part, file, name[1])
        for file, part, name in edges()
        if name[0] == "hqbot" and name[1] != part and DEPTH[name[1]] <= DEPTH[part]
    ]
    assert upward == []


def test_decisions_know_nothing_of_telegram_http_or_the_terminal():
    leaks = [(part, file) for file, part, name in edges() if name[0] in DOOR_LIBRARIES and DEPTH[part] >= DEPTH["desk"]]
    assert leaks == []


def test_the_hook_imports_only_built_in_modules():
    assert {name[0] for name in imports(PACKAGE / "hook.py")} == {"_socket", "posix", "sys", "time"}


def test_only_projects_reaches_into_the_parts_behind_snapshots():
    assert {part for _, part, name in edges() if name[:3] == ["hqbot", "projects", "content"]} == {"projects"}


def test_a_remembered_value_is_spelled_in_one_module():
    """One that several need is named in store/facts.py."""
    literal = re.compile(r'\b(?:recall|remember)(?:\(|, )"(\w+)"')
    texts = (path.read_text() for path in PACKAGE.rglob("*.py"))
    modules = Counter(name for text in texts for name in set(literal.findall(text)))
    modules.update(value for name, value in vars(facts).items() if name.isupper())
    assert [name for name, count in modules.items() if count > 1] == []
