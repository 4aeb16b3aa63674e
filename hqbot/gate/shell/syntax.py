"""Flattens tree-sitter's syntax tree into statements.

The tree says what is a word, an operator, a comment, a pattern or a function. Its nesting is not kept: it hangs a
redirection on a whole list, sometimes joins two lines, and is missing around a syntax error.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_BASH = Language(tree_sitter_bash.language())
_WORDS = frozenset(
    {"array", "arithmetic_expansion", "brace_expression", "command_name", "command_substitution", "concatenation"}
    | {"expansion", "process_substitution", "simple_expansion", "string", "translated_string", "variable_assignment"}
)
_SEPARATORS = frozenset({";", "&", "&&", "||", "|", "|&", ";;", ";&", ";;&", "(", ")"})
_REDIRECTIONS = frozenset({"<", ">", ">>", ">|", "&>", "&>>", ">&", "<&", "<<<"})
# The grammar reads `!(keep)` as a subshell. It means nearly everything, as `*` does.
_EXTENDED_GLOB = re.compile(r"(?:(?<=\w )|(?<=/))(?<!if )!\([\w.*|-]+\)(?=\s|;|$)")
_CLOSED_TEST = re.compile(rb"\s\]\]?[\s;&|]")
_LINE_BREAK = re.compile(rb"(?<!\\)\n")


@dataclass(slots=True)
class Statement:
    """Words as typed, up to the separator `end`. It may start with keywords such as `do` or `{`."""

    words: list[str] = field(default_factory=list)
    redirections: list[tuple[str, str]] = field(default_factory=list)
    end: str = ";"
    conditions: list[str] = field(default_factory=list)
    function: tuple[str, str] | None = None


def statements(script: str) -> Iterator[Statement]:
    current, redirection = Statement(), ""
    for kind, text in _tokens(_EXTENDED_GLOB.sub("*", script).encode(errors="replace")):
        if kind == "word" and redirection:
            current.redirections.append((redirection, text))
        elif kind == "word":
            current.words.append(text)
        elif kind == "condition":
            current.conditions.append(text)
        elif kind == "function":
            name, _, body = text.partition(" ")
            current.function = name, body
        elif kind in _SEPARATORS:
            current.end = kind
            yield current
            current = Statement()
        redirection = kind if kind in _REDIRECTIONS else ""
    yield current


def _tokens(source: bytes) -> list[tuple[str, str]]:
    tokens: list[tuple[str, list[bytes]]] = []
    previous_end = 0
    for kind, start, end, text in _leaves(source):
        if kind == "word" and text[:1].isspace():
            start, text = end - len(text.lstrip()), text.lstrip()
        gap, last = source[previous_end:start], tokens[-1][0] if tokens else ""
        previous_end = end
        if kind == last == "word" and gap in (b"", b"\\\n"):
            tokens[-1][1].append(text)
            continue
        if last not in _SEPARATORS and _LINE_BREAK.search(gap):
            tokens.append((";", []))
        if kind != "comment":
            tokens.append((kind, [text]))
    return [(kind, b"".join(parts).decode(errors="replace")) for kind, parts in tokens]


def _leaves(source: bytes) -> Iterator[tuple[str, int, int, bytes]]:
    # An explicit stack, since a list of n commands is a tree n deep.
    stack = [Parser(_BASH).parse(source).root_node]
    while stack:
        node = stack.pop()
        kind, start, end = node.type, node.start_byte, node.end_byte
        text = b""
        if start == end:
            continue
        if kind == "function_definition" and len(parts := _function_parts(node)) == 2:
            kind, text = "function", b" ".join(source[part.start_byte : part.end_byte] for part in parts)
        elif _is_condition(node, source):
            kind = "condition"
        elif kind not in _WORDS and node.child_count:
            stack.extend(reversed(_after_pattern(node) if kind == "case_item" else node.children))
            continue
        elif kind not in _SEPARATORS and kind not in _REDIRECTIONS and kind not in ("comment", "file_descriptor"):
            kind = "word"
        yield kind, start, end, text or source[start:end]
        if kind == "word" and node.type == "in":
            parent = node.parent
            if parent and parent.type == "case_statement":
                yield ";", end, end, b""


def _is_condition(node: Node, source: bytes) -> bool:
    if node.type == "test_command":
        # In `[ -d ~ ] && a` the grammar takes `~` for an operator and runs on past the bracket.
        return not node.has_error and not _CLOSED_TEST.search(source, node.start_byte, node.end_byte - 2)
    return node.type == "compound_statement" and source.startswith(b"((", node.start_byte)


def _function_parts(definition: Node) -> list[Node]:
    return [part for name in ("name", "body") if (part := definition.child_by_field_name(name))]


def _after_pattern(case_item: Node) -> list[Node]:
    children = case_item.children
    return children[next((index + 1 for index, child in enumerate(children) if child.type == ")"), 0) :]
