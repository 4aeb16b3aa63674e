"""Walks one function: which assertions can fail it, which cannot, and what it calls."""

from collections import Counter
from dataclasses import dataclass
from dataclasses import field as default
from typing import Literal

from tree_sitter import Node

from hqbot.gate.evidence.model import Call, Claim, Language
from hqbot.gate.evidence.syntax import field, kind, parts, shape, text, walk
from hqbot.gate.evidence.truth import cannot_fail, constant, truth

Futility = Literal["always_true", "swallowed", "unreachable"]

_BLOCKS = ("block", "statement_block", "statement_list")
_BRANCHES = ("if_statement", "if_expression", "while_statement", "while_expression")
_LOOPS = {"for_statement": "right", "for_in_statement": "right", "for_expression": "value"}
_STATEMENTS = ("expression_statement", "defer_statement", "go_statement", "return_statement", "with_item", "block")
_TRANSPARENT = ("await", "await_expression", "parenthesized_expression")
_BINDINGS = {
    "assignment": ("left", "right"),
    "short_var_declaration": ("left", "right"),
    "variable_declarator": ("name", "value"),
    "let_declaration": ("pattern", "value"),
}
_NAMES = ("identifier", "shorthand_property_identifier")


@dataclass
class Survey:
    sound: bool = False
    futile: list[tuple[Futility, Node]] = default(default_factory=list)
    calls: list[tuple[Call, Futility | None, Node]] = default(default_factory=list)


def survey(language: Language, function: Node, body: Node | None, *, is_test: bool) -> Survey:
    found = Survey()
    claims: list[tuple[Claim, Node]] = []
    # A helper, unlike a test, hands its inner functions to its callers.
    uses = _uses(body) if is_test else Counter()
    stack: list[tuple[Node, bool, Futility | None]] = [(body, True, None)] if body else []
    while stack:
        node, discarded, futility = stack.pop()
        seen = language.inspect(node, discarded, function)
        if isinstance(seen, Claim):
            if futility == "unreachable" or (futility and seen.throws):
                # Raising an error in order to catch it is how a test gets hold of one.
                if node.type not in ("raise_statement", "throw_statement"):
                    found.futile.append((futility, node))
            else:
                claims.append((seen, node))
            continue
        if seen:
            found.calls.append((seen, futility, node))
        children, swallowed = parts(node), language.swallowed(node)
        dead = _dead(node, children, uses)
        discards = node.type in _STATEMENTS or (discarded and node.type in _TRANSPARENT)
        for child in reversed(children):
            fate: Futility | None = "unreachable" if child in dead else "swallowed" if child == swallowed else None
            result = node.type in ("arrow_function", "lambda") and child == children[-1]
            stack.append((child, discards or result, futility or fate))
    known = _literal_variables(body, [node for _, node in claims], uses) if is_test else set()
    found.sound = any(not cannot_fail(claim, known) for claim, _ in claims)
    found.futile += [("always_true", node) for _, node in claims]
    return found


def _uses(node: Node | None) -> Counter[str]:
    return Counter(text(part) for part in walk(node) if part.type in _NAMES)


def _dead(node: Node, children: list[Node], uses: Counter[str]) -> set[Node | None]:
    if node.type in _BLOCKS:
        end = next((index for index, child in enumerate(children) if _returns(child)), len(children))
        inner = (child for child in children if child.type in ("function_definition", "function_declaration"))
        # A method is called by its class's users, under a name that this function need not mention.
        uncalled = (
            child
            for child in inner
            if uses[text(field(child, "name"))] == 1 and not shape(field(child, "parameters")).startswith(b"self")
        )
        return {*children[end + 1 :], *uncalled}
    if node.type in _BRANCHES:
        value = truth(field(node, "condition"))
        if value is not None:
            return {field(node, "alternative") if value else field(node, "consequence") or field(node, "body")}
    if node.type in _LOOPS and text(field(node, _LOOPS[node.type])) in ("[]", "()"):
        return {field(node, "body")}
    if kind(field(node, "value")) in ("arrow_function", "closure_expression") and node.type in _BINDINGS:
        return {field(node, "value")} if uses[text(children[0])] == 1 else set()
    return set()


def _returns(statement: Node) -> bool:
    statement = parts(statement)[0] if statement.type == "expression_statement" and parts(statement) else statement
    if statement.type in _BRANCHES and truth(field(statement, "condition")):
        return shape(field(statement, "consequence")).strip(b"{}") == b"return"
    return statement.type in ("return_statement", "return_expression", "continue_statement", "break_statement")


def _literal_variables(body: Node | None, claims: list[Node], uses: Counter[str]) -> set[str]:
    """Variables set to literals and then only asserted on, so that no code under test can have changed them."""
    known: set[str] = set()
    sources: Counter[str] = Counter()
    for node in walk(body):
        if node.type in _BINDINGS:
            target, value = (field(node, name) for name in _BINDINGS[node.type])
            if value and text(target).isidentifier() and constant(value, known):
                known.add(text(target))
                sources.update(_uses(value))
    accounted = sources.copy()
    for claim in claims if known else ():
        accounted.update(_uses(claim))
    escaped = {name for name in known if uses[name] != accounted[name] + 1}
    return set() if escaped and sources else known - escaped
