"""Go's testing package, testify and their kin."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from hqbot.gate.evidence.model import Call, Case, Claim, Form, Language, Skip, named_claim, sounds_like_a_check
from hqbot.gate.evidence.syntax import field, kind, parts, text, walk

_FUNCTIONS = ("function_declaration", "method_declaration")
_FAILING = re.compile(r"(Error|Fatal|Panic)(f|ln)?|Fail(Now)?")
_HANDLE = re.compile(r"(\w+\.)?(t|tb|T|T\(\))")
_CHORES = re.compile(r"Logf?|Skip(f|Now)?|Run|Parallel|Helper|Cleanup|TempDir|Setenv|Chdir|Name|Context|T")


def _cases(root: Node) -> Iterator[Case]:
    for node in parts(root):
        name, body = text(field(node, "name")), field(node, "body")
        if node.type in _FUNCTIONS and re.match("Test(?![a-z])", name):
            parameters, suite = text(field(node, "parameters")), text(field(node, "receiver"))
            if (parameters == "()" and "suite" in suite.lower()) or re.search(r"\*(\w+\.)?[TC]\b", parameters):
                skip = next(filter(None, map(_skip, _statements(body))), None)
                yield Case(name, node, body, suite.rpartition(" ")[2], skip)


def _statements(block: Node | None) -> list[Node]:
    statements = [statement for statements in parts(block) for statement in parts(statements)]
    return [parts(s)[0] if s.type == "expression_statement" else s for s in statements]


def _skip(statement: Node) -> Skip | None:
    skips = text(field(statement, "function", "field")) in ("Skip", "Skipf", "SkipNow")
    on_test = re.fullmatch(r"\w|.*\.T\(\)", text(field(statement, "function", "operand")))
    return Skip(statement, text(field(statement, "arguments"))) if skips and on_test else None


def _inspect(node: Node, discarded: bool, function: Node) -> Claim | Call | None:
    if node.type == "if_statement" and not field(node, "initializer") and not field(node, "alternative"):
        condition, statements = field(node, "condition"), _statements(field(node, "consequence"))
        return Claim(Form.FALSE, [condition]) if condition and statements and _fails(statements[0]) else None
    if node.type == "identifier":
        return Call(text(node))
    if node.type == "literal_element" and node.end_byte - node.start_byte < 4 and _HANDLE.fullmatch(text(node)):
        return Claim(Form.REAL)
    if node.type == "var_spec" and text(field(node, "name")) == "_" and field(node, "type"):
        return Claim(Form.REAL)
    if node.type != "call_expression":
        return None
    if _fails(node):
        return Claim(Form.REAL)
    callee, arguments = field(node, "function"), parts(field(node, "arguments"))
    name, receiver = text(field(callee, "field") or callee), text(field(callee, "operand"))
    own = {text(field(p, "name")) for p in parts(field(function, "parameters")) if "testing." in text(p)}
    rest = [a for a in arguments if text(a) not in own and not _HANDLE.fullmatch(text(a))]
    suite = [text(field(parameter, "name")) for parameter in parts(field(function, "receiver"))]
    if re.fullmatch(r"assert|require|is|.*\.(Require|Assert)\(\)", receiver):
        return None if name == "New" else named_claim(name, rest)
    if receiver in suite and (claim := named_claim(name, rest)).form is not Form.REAL:
        return claim
    handed_on = len(rest) < len(arguments) or (receiver in suite and not _CHORES.fullmatch(name))
    subtest = name == "Run" and len(arguments) == 2 and kind(arguments[1]) != "func_literal"
    presumed = handed_on or subtest or name in ("Expect", "EXPECT") or sounds_like_a_check(name, discarded)
    return Call(name, receiver, presumed, discarded)


def _fails(call: Node) -> bool:
    """`err.Error()` and `fmt.Errorf(…)` only make values."""
    callee = field(call, "function")
    name, receiver = text(field(callee, "field")), text(field(callee, "operand"))
    reports = _FAILING.fullmatch(name) and (parts(field(call, "arguments")) or name.startswith("Fail"))
    logs = name.startswith("Error") and re.search(r"(?i)fmt|errors|status|http|log", receiver)
    return text(callee) == "panic" or bool(reports and not logs)


def _helpers(root: Node) -> Iterator[tuple[str, Node]]:
    for node in walk(root, skipping=_FUNCTIONS):
        if node.type in _FUNCTIONS:
            yield text(field(node, "name")), node
        elif node.type == "var_spec" and (value := field(node, "value")):
            yield text(field(node, "name")), value


LANGUAGE = Language(
    test_files=re.compile(r"_test\.go$"), grammars={".go": "go"}, cases=_cases, helpers=_helpers, inspect=_inspect
)
