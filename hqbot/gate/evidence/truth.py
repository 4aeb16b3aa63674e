"""What can be said of an expression without running it. The four grammars are alike enough to share this."""

import re
from collections.abc import Collection

from tree_sitter import Node

from hqbot.gate.evidence.model import Claim, Form
from hqbot.gate.evidence.syntax import COMMENTS, field, kind, parts, shape, text, walk

_DEEPEST = 20
_SCALAR = re.compile(r"true|false|none|null|nil|undefined|integer|float|number|string|(?!composite|func)\w+_literal")
_INERT = re.compile(
    r"(binary|unary|boolean|comparison|not|parenthesized|array|tuple)_(operator|expression)|list|tuple|set|dictionary"
    r"|pair|array|object|property_identifier|(template|concatenated)_string|\w*string_\w+|escape_sequence"
    r"|template_substitution|interpolation|expression_list"
)
_FALSY = ("false", "False", "None", "null", "nil", "undefined", "0", "0.0", '""', "''", "[]", "()", "{}")
_NEVER_FALSE = ("lambda", "arrow_function", "generator_expression")
_OPPOSITES = {"==": "!=", "===": "!==", "is": "is not", "in": "not in", "<": ">=", ">": "<="}
_OPPOSITE_METHODS = {"is_ok()": "is_err()", "is_some()": "is_none()"}
_LENGTH = re.compile(r"len\(.*\)|.*\.(length|len\(\))")
_MOCK_TYPO = re.compile(r"(not_)?called_(once|with|once_with)|has_calls")


def cannot_fail(claim: Claim, known: Collection[str] = ()) -> bool:
    """`known` names the variables that hold literals."""
    form, operands, _ = claim
    if form in (Form.REAL, Form.IDLE):
        return form is Form.IDLE
    fixed = all(constant(operand, known) for operand in operands)
    if form is Form.OTHER:
        return fixed
    value = truth(operands[0]) if form in (Form.TRUE, Form.FALSE) else _equal(*operands)
    # A claim that is plainly wrong, such as `assert False`, marks a line that must not be reached.
    return fixed if value is None else value == (form in (Form.TRUE, Form.EQUAL))


def constant(node: Node, known: Collection[str] = ()) -> bool:
    return all(
        _SCALAR.fullmatch(part.type)
        or _INERT.fullmatch(part.type)
        or part.type in COMMENTS
        or (part.type == "identifier" and text(part) in known)
        for part in walk(node)
    )


def truth(node: Node | None, depth: int = 0) -> bool | None:
    """True or False if the expression always is, else None."""
    if node is None or depth > _DEEPEST:
        return None
    inner = parts(node)
    if node.type == "parenthesized_expression" and inner:
        return truth(inner[0], depth + 1)
    if _scalar(node):
        return text(node) not in _FALSY
    if node.type in ("tuple", "list") and not any("splat" in part.type for part in inner):
        return bool(inner)
    if node.type in _NEVER_FALSE or (node.type == "string" and "string_content" in map(kind, inner)):
        return True
    if node.type == "call":
        anything = text(field(node, "function")) == "isinstance" and text(node).endswith(", object)")
        return True if anything or _MOCK_TYPO.fullmatch(text(field(node, "function", "attribute"))) else None
    operator = _operator(node)
    if len(inner) == 1 and operator in ("not", "!"):
        value = truth(inner[0], depth + 1)
        return None if value is None else not value
    if len(inner) != 2:
        return None
    left, right = inner
    if operator in ("or", "||", "and", "&&"):
        decisive = operator in ("or", "||")
        values = truth(left, depth + 1), truth(right, depth + 1)
        if decisive in values or _opposed(left, right) or _opposed(right, left):
            return decisive
        return None if None in values else not decisive
    return _compared(left, operator, right)


def _compared(left: Node, operator: str, right: Node) -> bool | None:
    if operator in ("==", "===", "is", "!=", "!==", "is not"):
        same = _equal(left, right)
        return None if same is None else same == (operator in _OPPOSITES)
    if operator in ("<", ">", "<=", ">=") and _same(left, right):
        return "=" in operator
    if operator in ("<", ">=") and text(right) == "0" and _LENGTH.fullmatch(text(left)):
        return operator == ">="
    return None


def _equal(left: Node, right: Node) -> bool | None:
    if _same(left, right):
        return True
    return shape(left) == shape(right) if _scalar(left) and _scalar(right) else None


def _same(left: Node, right: Node) -> bool:
    """Two calls may give two answers, so `f() == f()` tests something."""
    return left.text == right.text and not any(
        re.search("call|new_|await|macro|yield", part.type) or kind(part.child(0)) == "<-"
        for part in walk(left)
        if not _LENGTH.fullmatch(text(part)[:200]) and part.child_count
    )


def _opposed(left: Node, right: Node) -> bool:
    if _operator(right) in ("not", "!"):
        return shape(left) == shape(parts(right)[-1])
    (subject, _, method), (other, _, opposite) = text(left).rpartition("."), text(right).rpartition(".")
    if subject == other and subject.isidentifier() and _OPPOSITE_METHODS.get(method) == opposite:
        return True
    operands = [shape(part) for part in parts(left)]
    return _OPPOSITES.get(_operator(left)) == _operator(right) and operands == [shape(part) for part in parts(right)]


def _scalar(node: Node) -> bool:
    return bool(_SCALAR.fullmatch(node.type)) and constant(node)


def _operator(node: Node) -> str:
    if not node.type.endswith(("_operator", "binary_expression", "unary_expression")):
        return ""
    return next((child.type for child in node.children if not child.is_named), "")
