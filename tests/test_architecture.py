import ast
from pathlib import Path

import hqbot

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
