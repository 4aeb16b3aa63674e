"""pytest and unittest."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from tree_sitter import Node

from hqbot.gate.evidence.model import Call, Case, Claim, Form, Import, Language, Skip, named_claim, sounds_like_a_check
from hqbot.gate.evidence.syntax import field, kind, parts, text, walk
from hqbot.gate.evidence.truth import truth

_DEFINITIONS = ("function_definition", "class_definition", "decorated_definition")
_PLAIN_STATEMENTS = ("expression_statement", "raise_statement")
_NOT_A_TEST = re.compile(r"fixture|abstractmethod|property|overload|\.(route|get|post|command|task)$")
_CATCHES_ASSERTIONS = re.compile(r"\b(AssertionError|Exception|BaseException)\b")
_RAISING = re.compile(r"raises|warns|deprecated_call|RaisesGroup|assert(Raises|Warns)(Regex)?")
_CHECKER = re.compile(r"(check|(np\.)?testing)$|expect(\.soft)?\(")
_THROWING = re.compile(r"raise_for_status|check_(call|output|returncode)|(re_match|n?o?_?fnmatch)_lines?|benchmark")


def _cases(root: Node) -> Iterator[Case]:
    scopes: list[tuple[Node | None, str, Skip | None]] = [(root, "", None)]
    for scope, group, inherited in scopes:
        inherited = inherited or _marked(scope)
        for node in walk(scope, skipping=_DEFINITIONS):
            if node.type not in _DEFINITIONS:
                continue
            definition = field(node, "definition") or node
            name, body = text(field(definition, "name")), field(definition, "body")
            decorators = [mark for part in parts(node) if part.type == "decorator" for mark in parts(part)]
            skip = next(filter(None, map(_skip, decorators)), inherited)
            names = [text(field(decorator, "function") or decorator) for decorator in decorators]
            if definition.type == "class_definition":
                if "Test" in name or "Test" in text(field(definition, "superclasses")):
                    scopes.append((body, name, skip))
            elif name.startswith("test") and not any(map(_NOT_A_TEST.search, names)) and not _computes(definition):
                statements = [part for s in parts(body) if s.type in _PLAIN_STATEMENTS for part in parts(s)]
                skip = skip or next(filter(None, map(_skip, statements)), None)
                vouched = any(re.search(r"assert|raises|compar|check|snapshot|benchmark", name) for name in names)
                docstring = text(statements[0]) if statements and statements[0].type == "string" else ""
                yield Case(name, node, body, group, skip, vouched, docstring)


def _computes(function: Node) -> bool:
    """`def test_odd(n) -> bool` is a predicate that happens to be named like a test."""
    return text(field(function, "return_type")) not in ("", "None") and bool(_parameters(function) - {"self"})


def _marked(scope: Node | None) -> Skip | None:
    for node in (part for statement in parts(scope) for part in parts(statement)):
        if node.type == "assignment" and text(field(node, "left")) == "pytestmark" and (value := field(node, "right")):
            return next(filter(None, map(_skip, parts(value) if value.type == "list" else [value])), None)
    return None


def _skip(node: Node) -> Skip | None:
    """A skip under a real condition is none: the test still runs where it can."""
    callee = field(node, "function") or node
    name = text(field(callee, "attribute") or callee)
    if name not in ("skip", "skipTest", "SkipTest", "xfail", "expectedFailure", "skipif", "skipIf", "skipUnless"):
        return None
    if text(field(callee, "object")).rpartition(".")[2] not in ("", "pytest", "mark", "unittest", "self"):
        return None
    arguments = parts(field(node, "arguments"))
    named = {text(field(a, "name")): field(a, "value") for a in arguments if a.type == "keyword_argument"}
    positional = [argument for argument in arguments if argument.type != "keyword_argument"]
    conditional = name.lower() in ("skipif", "skipunless") or (name == "xfail" and "mark" in text(callee))
    if conditional and (condition := positional.pop(0) if positional else named.get("condition")):
        always = condition.type != "string" and truth(condition) is (name != "skipUnless")
        if not always:
            return None
    return Skip(node, text(positional[0] if positional else named.get("reason") or named.get("raises")))


def _inspect(node: Node, discarded: bool, function: Node) -> Claim | Call | None:
    if node.type == "assert_statement":
        return Claim(Form.TRUE, parts(node)[:1])
    if node.type == "raise_statement":
        return None if "Skip" in text(node) else Claim(Form.REAL)
    if node.type == "expression_statement" and _forgets_with(parts(node)):
        return Claim(Form.IDLE)
    if node.type == "identifier":
        name = text(node)
        return None if name in _parameters(function) else Call(name)
    if node.type != "call":
        return None
    callee, arguments = field(node, "function"), parts(field(node, "arguments"))
    name, receiver = text(field(callee, "attribute") or callee), text(field(callee, "object"))
    if name == "fail" and receiver == "pytest":
        return Claim(Form.REAL, throws=False)
    if _RAISING.fullmatch(name) or _THROWING.fullmatch(name) or "check=True" in map(text, arguments):
        return Claim(Form.REAL)
    if re.match("assert[A-Z]", name) and (claim := named_claim(name, arguments)).form is not Form.REAL:
        return claim
    inherited = receiver in ("self", "cls") or receiver.startswith("super(")
    handed_in = (not receiver and name in _parameters(function)) or "self" in map(text, arguments)
    opaque = (inherited and not re.match("setUp|tearDown|subTest|addCleanup|skipTest", name)) or handed_in
    checks = sounds_like_a_check(name, discarded) or bool(_CHECKER.match(receiver))
    return Call(name, receiver, checks or (opaque and discarded), discarded)


def _forgets_with(expressions: list[Node]) -> bool:
    return any(
        _RAISING.fullmatch(text(field(call, "function", "attribute"))) and len(parts(field(call, "arguments"))) == 1
        for call in expressions
    )


def _parameters(function: Node) -> set[str]:
    parameters = parts(field(field(function, "definition") or function, "parameters"))
    return {text(parts(parameter)[0] if parts(parameter) else parameter) for parameter in parameters}


def _swallowed(node: Node) -> Node | None:
    if node.type == "with_statement":
        suppressing = re.search(r"\bsuppress\((.*)", text(parts(node)[0]))
        return field(node, "body") if suppressing and _CATCHES_ASSERTIONS.search(suppressing[1]) else None
    for handler in parts(node) if node.type == "try_statement" else ():
        caught = parts(handler)[:-1]
        if handler.type == "except_clause" and (not caught or _CATCHES_ASSERTIONS.search(text(caught[0]))):
            return None if any(part.type == "raise_statement" for part in walk(handler)) else field(node, "body")
    return None


def _helpers(root: Node) -> Iterator[tuple[str, Node]]:
    for node in walk(root):
        if node.type == "function_definition":
            yield text(field(node, "name")), node
        elif node.type == "assignment" and (value := field(node, "right")) and kind(value) == "lambda":
            yield text(field(node, "left")), value


def _imports(root: Node, path: str) -> dict[str, Import]:
    found = {}
    for node in walk(root):
        if node.type not in ("import_from_statement", "import_statement"):
            continue
        for item in node.children_by_field_name("name"):
            name = text(field(item, "name") or item)
            module = text(field(node, "module_name")) or name
            dots = len(module) - len(module.lstrip("."))
            base = posixpath.join(posixpath.dirname(path), *[".."] * (dots - 1)) if dots else ""
            stem = posixpath.normpath(posixpath.join(base, module[dots:].replace(".", "/")))
            files = [f"{stem}.py", f"{stem}/__init__.py", f"{stem}/{name}.py"]
            if not dots and re.fullmatch(r"_?(\w*utils?|common|base|shared)", module):
                files.append(posixpath.join(posixpath.dirname(path), f"{module}.py"))
            found[text(field(item, "alias")) or name] = Import(name, files)
    return found


LANGUAGE = Language(
    test_files=re.compile(r"(^|/)(test_[^/]*|[^/]*_tests?|tests?|tests?/(.*/)?(?!conftest)[^/]*)\.py$"),
    grammars={".py": "python"},
    cases=_cases,
    helpers=_helpers,
    inspect=_inspect,
    swallowed=_swallowed,
    imports=_imports,
    implicit_files=lambda path: [str(folder / "conftest.py") for folder in PurePosixPath(path).parents],
)
