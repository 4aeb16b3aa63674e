"""What each language tells the shared core."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from hqbot.gate.evidence.syntax import words


class Form(Enum):
    TRUE = auto()
    FALSE = auto()
    EQUAL = auto()
    UNEQUAL = auto()
    OTHER = auto()  # some other relation between the operands
    REAL = auto()  # can fail whatever its operands are
    IDLE = auto()  # looks like an assertion and does nothing


class Claim(NamedTuple):
    """An assertion. One that reports to the runner without throwing cannot be swallowed."""

    form: Form
    operands: Sequence[Node] = ()
    throws: bool = True


class Call(NamedTuple):
    """A use of something that may be a helper. `presumed` decides if its source is not found."""

    name: str
    receiver: str = ""
    presumed: bool = False
    discarded: bool = False


class Skip(NamedTuple):
    marker: Node
    reason: str = ""


class Import(NamedTuple):
    name: str
    files: Sequence[str]


@dataclass(frozen=True, eq=False)
class Case:
    """One test. `node` includes its decorators; `vouched` means that the checking is done outside its body."""

    title: str
    node: Node
    body: Node | None
    group: str = ""
    skip: Skip | None = None
    vouched: bool = False
    docstring: str = ""
    top: Node | None = None  # its first attribute, where attributes stand outside `node`


@dataclass(frozen=True)
class Language:
    test_files: re.Pattern[str]
    grammars: dict[str, str]
    cases: Callable[[Node], Iterable[Case]]
    helpers: Callable[[Node], Iterable[tuple[str, Node]]]
    # Takes a node, whether its value is thrown away, and the function that it is in.
    inspect: Callable[[Node, bool, Node], Claim | Call | None]
    swallowed: Callable[[Node], Node | None] = lambda node: None
    imports: Callable[[Node, str], dict[str, Import]] = lambda root, path: {}
    implicit_files: Callable[[str], Sequence[str]] = lambda path: ()


_ASSERTING = re.compile(r"\b(assert|expect(s|ed)?\b|should|must|fail(s|ed)?\b|raises|throws|snapshot\b)")
_CHECKING = re.compile(r"\b(check|verif(y|ies)|validate|ensure|compare|confirm|tests?|golden|round ?trip)\b")
_FORMS = {
    Form.TRUE: "|true|ok|truthy|be truthy|assert",
    Form.FALSE: "false|not ok|falsy|be falsy",
    Form.EQUAL: "(strict |deep |almost |loose |list |dict |count |sequence |multi line |set |tuple )*"
    "(eq|equals?|eql|same)( values)?|be|is|exactly|be close to|match object|be (greater|less) than or equal",
    Form.UNEQUAL: "ne|not|is not|not (strict |deep )*(equals?|same)",
    Form.OTHER: "(not )?(in|none|nil|null|defined|undefined|contains?|len|empty|zero|no error|have length|instance)"
    "|(greater|less).*",
}


def sounds_like_a_check(name: str, discarded: bool) -> bool:
    """`check(x)` alone on a line can only be there to throw; `ok = check(x)` is the code under test."""
    spoken = words(name)
    return bool(_ASSERTING.search(spoken) if discarded else spoken.startswith(("assert", "must"))) or (
        discarded and bool(_CHECKING.search(spoken))
    )


def named_claim(name: str, arguments: Sequence[Node], *, negated: bool = False, throws: bool = True) -> Claim:
    """Reads `assertEqual`, `assert_eq`, `toBe`, `strictEqual` and their kin, which all languages name alike."""
    spoken = re.sub(r"^(debug )?(assert|to)\b ?", "", words(name))
    spellings = (spoken, re.sub(r"^(is|be) ", "", spoken))
    form = next((form for form, names in _FORMS.items() if any(re.fullmatch(names, s) for s in spellings)), Form.REAL)
    if negated:
        opposites = {Form.TRUE: Form.FALSE, Form.FALSE: Form.TRUE, Form.EQUAL: Form.UNEQUAL, Form.UNEQUAL: Form.EQUAL}
        form = opposites.get(form, form)
    needed = 2 if form in (Form.EQUAL, Form.UNEQUAL) else 1
    return Claim(
        form if len(arguments) >= needed else Form.REAL, arguments[: 2 if form is Form.OTHER else needed], throws
    )
