"""Rust's #[test] and its kin. A macro's arguments are bare tokens, so those of an assertion are parsed again."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from hqbot.gate.evidence.model import Call, Case, Claim, Form, Language, Skip, named_claim, sounds_like_a_check
from hqbot.gate.evidence.syntax import field, kind, parse, parts, shape, text, walk

_TEST = re.compile(r"(\w+::)*(test|rstest|test_case|quickcheck|wasm_bindgen_test)\b")
_HARMLESS = re.compile(r"e?print(ln)?|write(ln)?|format|dbg|vec|json|matches|trace|debug|info|warn|error|include_\w+")
_PANICKING = re.compile(r"(unwrap|expect)(_err)?|assert\w*|expect_\w+")
_PANICS_INSIDE = re.compile(r"\.(unwrap|expect)\(|\)\?|\b(assert\w*|panic|unreachable)!")


def _items(root: Node) -> Iterator[tuple[Node, list[Node], str, bool]]:
    """Each item with its attributes, its module, and whether it is compiled for tests only."""
    scopes: list[tuple[Node | None, str, bool]] = [(root, "", False)]
    for scope, module, for_tests in scopes:
        attributes: list[Node] = []
        for node in parts(scope):
            if node.type == "attribute_item":
                attributes += parts(node)
                continue
            marked = for_tests or any(re.match(r"cfg\(.*\btest\b", text(attribute)) for attribute in attributes)
            if node.type in ("mod_item", "impl_item", "trait_item"):
                scopes.append((field(node, "body"), text(field(node, "name")), marked))
            yield node, attributes, module, marked
            attributes = []


def _cases(root: Node) -> Iterator[Case]:
    for node, attributes, module, _ in _items(root):
        if node.type == "function_item" and any(_TEST.match(text(attribute)) for attribute in attributes):
            body = field(node, "body")
            ignores = (Skip(a, text(field(a, "value"))) for a in attributes if re.match(r"ignore\b", text(a)))
            returns = field(node, "return_type") and parts(body) and shape(parts(body)[-1]) != b"Ok"
            vouched = bool(returns) or any("should_panic" in text(attribute) for attribute in attributes)
            yield Case(text(field(node, "name")), node, body, module, next(ignores, None), vouched, top=attributes[0])


def _inspect(node: Node, discarded: bool, function: Node) -> Claim | Call | None:
    if node.type == "try_expression":
        return Claim(Form.REAL)
    unused = text(field(node, "pattern") or field(node, "name")).startswith("_")
    if node.type in ("let_declaration", "const_item") and unused and field(node, "type"):
        return Claim(Form.REAL)  # the compiler checks the type
    if node.type == "macro_invocation":
        return _macro(text(field(node, "macro")).rpartition(":")[2], text(parts(node)[-1]))
    if node.type == "identifier":
        return Call(text(node))
    if node.type in ("function_item", "impl_item") and re.search(r"<[^{]*:|\bwhere\b|^impl.* for ", text(node)[:200]):
        return Claim(Form.REAL)  # as in `fn is_send<T: Send>() {}`
    if node.type != "call_expression":
        return None
    generic = field(node, "function", "function") if kind(field(node, "function")) == "generic_function" else None
    callee = generic or field(node, "function")
    name = text(field(callee, "field") or field(callee, "name") or callee)
    method = kind(callee) == "field_expression"
    checks_a_type = generic and discarded and not method and not parts(field(node, "arguments"))
    if checks_a_type or (method and _PANICKING.fullmatch(name)) or text(callee) == "loom::model":
        return Claim(Form.REAL)
    return Call(name, "" if kind(callee) == "identifier" else "?", sounds_like_a_check(name, discarded), discarded)


def _macro(name: str, tokens: str) -> Claim | None:
    if re.fullmatch(r"(debug_)?assert(_eq|_ne)?", name):
        root = parse("rust", f"const _: () = f({tokens[1:-1]});".encode())
        arguments = next((node for node in walk(root) if node.type == "arguments"), None)
        return Claim(Form.REAL) if root.has_error else named_claim(name, parts(arguments))
    return None if _HARMLESS.fullmatch(name) and not _PANICS_INSIDE.search(tokens) else Claim(Form.REAL)


def _swallowed(node: Node) -> Node | None:
    if node.type == "let_declaration" and text(field(node, "pattern")).startswith("_"):
        call = field(node, "value")
    elif node.type == "expression_statement" and parts(node):
        call = parts(node)[0]
    else:
        return None
    inner = field(call, "function", "value") if text(field(call, "function", "field")) == "ok" else call
    return call if text(field(inner, "function")).endswith("catch_unwind") else None


def _helpers(root: Node) -> Iterator[tuple[str, Node]]:
    """Where tests share a file with the product, the product's own unwraps are no assertions."""
    items = list(_items(root))
    mixed = any(for_tests and node.type == "mod_item" and field(node, "body") for node, _, _, for_tests in items)
    for node, _, _, for_tests in items:
        if node.type == "function_item" and (for_tests or not mixed):
            yield text(field(node, "name")), node


LANGUAGE = Language(
    test_files=re.compile(r"\.rs$"),
    grammars={".rs": "rust"},
    cases=_cases,
    helpers=_helpers,
    inspect=_inspect,
    swallowed=_swallowed,
)
