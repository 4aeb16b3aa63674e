"""Jest, Vitest, Mocha, node:test, tape, AVA and Playwright, in JavaScript or TypeScript."""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from hqbot.gate.evidence.model import Call, Case, Claim, Form, Import, Language, Skip, named_claim, sounds_like_a_check
from hqbot.gate.evidence.syntax import field, kind, parts, text, walk
from hqbot.gate.evidence.truth import truth

_LONGEST_CHAIN = 40
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_MODIFIERS = r"(\.(only|skip|todo|fixme|each|for|concurrent|sequential|serial|failing|fails|skipIf|runIf))*"
_TEST = re.compile(rf"((t|tap|Deno|QUnit)\.)?([xf]?it|x?test|x?specify){_MODIFIERS}")
_SUITE = re.compile(rf"(test\.)?([xf]?describe|x?context|suite){_MODIFIERS}")
_UNFINISHED = re.compile(r"to([A-Z]\w*)?|be|have|not|resolves|rejects|deep|expect|soft")
_CONTEXT_CHORES = re.compile(
    r"end|log|comment|diagnostic|skip|todo|teardown|after|before|timeout|mock|context|test|page"
)
_NODE_ASSERT = re.compile(r"ok|(not)?(deep)?(strict)?equal|throws|rejects|ifError|doesNot(Throw|Reject)", re.IGNORECASE)
_THROWING = re.compile(r"(get|find)(All)?By[A-Z]\w+|waitFor\w*|expect(TypeOf|Type|Error)?|should")
_GRAMMARS = {
    **dict.fromkeys((".ts", ".mts", ".cts"), "typescript:language_typescript"),
    ".tsx": "typescript:language_tsx",
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), "javascript"),
}


def _chain(node: Node | None) -> tuple[list[str], list[list[Node]]]:
    """`a(x).b.c(y)` gives the names a, b, c and the argument lists [x], [y]."""
    names: list[str] = []
    arguments: list[list[Node]] = []
    while node and node.type in ("call_expression", "member_expression") and len(names + arguments) < _LONGEST_CHAIN:
        if node.type == "call_expression":
            arguments.insert(0, parts(field(node, "arguments")))
        else:
            names.insert(0, text(field(node, "property")))
        node = field(node, "function") or field(node, "object")
    return [text(node) if kind(node) in ("identifier", "this") else "?", *names], arguments


def _cases(root: Node) -> Iterator[Case]:
    stack: list[tuple[Node, str, Skip | None]] = [(root, "", None)]
    while stack:
        node, group, skip = stack.pop()
        names, calls = _chain(node) if node.type == "call_expression" else ([], [])
        callee = ".".join(names)
        if (_TEST.fullmatch(callee) or _SUITE.fullmatch(callee)) and calls[-1] and calls[-1][0].type not in _FUNCTIONS:
            first, *rest = calls[-1]
            title = text(first).strip("'\"`")
            body = next((field(argument, "body") for argument in rest if argument.type in _FUNCTIONS), None)
            skip = _skip(node, names, calls, body) or skip
            if _SUITE.fullmatch(callee):
                group = title
            elif body or "string" in first.type:
                typed = "@ts-expect-error" in text(body)
                yield Case(title, node, body, group, skip, vouched=typed or bool(rest and not body))
                continue
        stack.extend((child, group, skip) for child in reversed(parts(node)))


def _skip(node: Node, names: list[str], calls: list[list[Node]], body: Node | None) -> Skip | None:
    forced = {"skipIf": True, "runIf": False}.get(names[-1], "") is truth(calls[0][0] if calls[0] else None)
    if forced or names[0].startswith("x") or {"skip", "fixme"} & set(names):
        title = text(calls[-1][0])
        return Skip(node, title if re.search(r"(?i)\b(because|until|flaky)\b|#\d", title) else "")
    for pair in (pair for argument in calls[-1] if argument.type == "object" for pair in parts(argument)):
        if text(field(pair, "key")) in ("skip", "todo") and truth(value := field(pair, "value")):
            return Skip(pair, text(value) if kind(value) == "string" else "")
    for call in (part for statement in parts(body) for part in parts(statement) if part.type == "call_expression"):
        if re.fullmatch(r"(this|t|ctx|context|test)\.skip|pending", text(field(call, "function"))):
            return Skip(call, " ".join(text(a) for a in parts(field(call, "arguments")) if a.type != "true"))
    return None


def _inspect(node: Node, discarded: bool, function: Node) -> Claim | Call | None:
    if node.type in ("throw_statement", "satisfies_expression"):
        return Claim(Form.REAL)
    if node.type == "variable_declarator" and field(node, "type") and text(field(node, "name")).startswith("_"):
        return Claim(Form.REAL)  # the compiler checks the type
    if node.type == "identifier":
        return Call(text(node))
    if node.type not in ("call_expression", "member_expression"):
        return None
    names, calls = _chain(node)
    names = names[1:] if names[0] == "chai" and names[1:] else names
    called, context = node.type == "call_expression", _context(function)
    if names[0] == "expect" and calls:
        return _expectation(names, calls, called, discarded)
    if "should" in names[1:]:
        return Claim(Form.REAL)
    if not called or names[0] == "console":
        return None
    name, arguments = names[-1], calls[-1]
    if "assert" in names[:2] or (len(names) == 1 and _NODE_ASSERT.fullmatch(name)):
        return named_claim(name, arguments)
    handles = {handle for handle in re.findall(r"\w+", context) if not _CONTEXT_CHORES.fullmatch(handle)}
    unpacked = context.startswith("{") and len(names) == 1 and name in handles
    if (unpacked or (names[0] in (context, "t") and len(names) == 2)) and not _CONTEXT_CHORES.fullmatch(name):
        return Claim(Form.IDLE) if name == "pass" else named_claim(name, arguments, throws=False)
    if _THROWING.fullmatch(name) or names[0] == "cy" or (names == ["reject"]):
        return Claim(Form.REAL)
    # `done` fails its test if it gets an error, or if the callback that holds it is never run.
    handed_on = any(text(argument) in handles for argument in arguments if argument.type == "identifier")
    if handed_on and context.startswith("{") and sounds_like_a_check(name, discarded):
        return Claim(Form.REAL)  # as in `check(equal, x)`, whose assertion is a parameter
    waits = handed_on or (names == [context] and bool(arguments)) or _ends_in(arguments, context)
    presumed = sounds_like_a_check(name, discarded) or (waits and name not in ("setTimeout", "test"))
    return Call(name, ".".join(names[:-1]), presumed, discarded)


def _expectation(names: list[str], calls: list[list[Node]], called: bool, discarded: bool) -> Claim | None:
    matcher = names[-1]
    if len(calls) == 1 and _UNFINISHED.fullmatch(matcher):
        return Claim(Form.IDLE if discarded else Form.REAL)
    if len(calls) == 1 and called:
        can_fail = matcher in ("assertions", "hasAssertions", "fail", "unreachable")
        return Claim(Form.REAL) if can_fail and list(map(text, calls[0])) != ["0"] else None
    operands = calls[0][:1] + (calls[-1] if called else [])
    if matcher == "toBeGreaterThanOrEqual" and re.fullmatch(r".*\.length 0", " ".join(map(text, operands))):
        return Claim(Form.IDLE)
    return named_claim(matcher, operands, negated="not" in names) if len(calls) <= 2 else Claim(Form.REAL)


def _context(function: Node) -> str:
    """A test's first parameter: `t`, `done` or `{ equal }`."""
    if function.type != "call_expression" or kind(field(function, "function")) == "call_expression":
        return "done"
    callback = next((part for part in parts(field(function, "arguments")) if part.type in _FUNCTIONS), None)
    first = next(iter(parts(field(callback, "parameters"))), field(callback, "parameter"))
    return text(field(first, "pattern") or first) or "done"


def _ends_in(arguments: list[Node], context: str) -> bool:
    bodies = (field(argument, "body") for argument in arguments if argument.type in _FUNCTIONS)
    return any(
        text(field(node, "function")) in (context, f"{context}.end")
        for body in bodies
        for node in walk(body, skipping=_FUNCTIONS)
    )


def _swallowed(node: Node) -> Node | None:
    if node.type == "try_statement":
        guarded, handler = field(node, "body"), field(node, "handler")
    elif node.type == "call_expression" and text(field(node, "function", "property")) == "catch":
        guarded, handler = field(node, "function"), field(node, "arguments")
    else:
        return None
    passes_it_on = re.search(r"\b(throw|reject|fail|done|next|cb|callback)\b(?!\(\))", text(handler))
    return guarded if handler and not passes_it_on else None


def _helpers(root: Node) -> Iterator[tuple[str, Node]]:
    for node in walk(root):
        value = field(node, "value") or field(node, "right")
        if node.type in ("function_declaration", "generator_function_declaration", "method_definition"):
            yield text(field(node, "name")), node
        elif value and value.type in _FUNCTIONS:
            yield text(parts(node)[0]).rpartition(".")[2], value


def _imports(root: Node, path: str) -> dict[str, Import]:
    found = {}
    for node in walk(root):
        required = node.type == "variable_declarator" and text(field(node, "value", "function")) == "require"
        if not required and node.type != "import_statement":
            continue
        module = text(field(node, "value", "arguments") if required else field(node, "source")).strip("()'\"")
        stem = posixpath.normpath(posixpath.join(posixpath.dirname(path), module)) if module[:1] == "." else module
        # Beside a test lies the code that it tests, whatever the folder is called.
        if posixpath.basename(stem).split(".")[0] == posixpath.basename(path).split(".")[0] or module[:1] != ".":
            continue
        files = [
            f"{re.sub(r'[.][cm]?[jt]sx?$', '', stem)}{index}{end}" for index in ("", "/index") for end in _GRAMMARS
        ]
        for name in (part for part in walk(parts(node)[0]) if "identifier" in part.type):
            found[text(name)] = Import(text(name), files)
    return found


LANGUAGE = Language(
    test_files=re.compile(r"(^|[/._-])(tests?|spec|cy|e2e)\.\w+$|(^|/)(test-[^/]*$|(__tests__|tests?|specs?|e2e)/)"),
    grammars=_GRAMMARS,
    cases=_cases,
    helpers=_helpers,
    inspect=_inspect,
    swallowed=_swallowed,
    imports=_imports,
)
