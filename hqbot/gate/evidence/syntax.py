"""Tree-sitter helpers. None recurses, so depth of nesting is no danger."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

COMMENTS = ("comment", "line_comment", "block_comment")
# The Python grammar overruns a buffer and kills the process at some 400 levels of indentation. Python allows 100.
_MOST_INDENTS = 300
_INDENT = re.compile(rb"[\r\n](?:[ \t\f]|\\\r?\n)*")


@cache
def _grammar(name: str) -> Language:
    package, _, dialect = name.partition(":")
    return Language(getattr(import_module(f"tree_sitter_{package}"), dialect or "language")())


def parse(grammar: str, content: bytes) -> Node:
    if grammar == "python" and len(set(_INDENT.findall(content))) > _MOST_INDENTS:
        content = b""
    return Parser(_grammar(grammar)).parse(content).root_node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node | None, *names: str) -> Node | None:
    for name in names:
        node = node.child_by_field_name(name) if node else None
    return node


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type not in COMMENTS] if node else []


def kind(node: Node | None) -> str:
    return node.type if node else ""


def line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else row


def walk(root: Node | None, skipping: Collection[str] = ()) -> Iterator[Node]:
    """Named nodes in source order, without the insides of those whose type is in `skipping`."""
    stack = [root] if root else []
    while stack:
        node = stack.pop()
        yield node
        if node.type not in skipping:
            stack.extend(reversed(node.named_children))


def shape(node: Node | None) -> bytes:
    """The text without what a formatter changes."""
    return (node.text or b"").translate(None, b" \t\r\n'\"`,;()\\") if node else b""


def words(name: str) -> str:
    """`TestDoesNot_panic` becomes `test does not panic`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_+", " ", name).lower().strip()
