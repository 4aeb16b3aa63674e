"""An item's words, sorted for display: title, labelled parts, options, and details for all the rest."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from hqbot.documents import options
from hqbot.documents.inline import mask, unwrap, without_bold

_SPELLINGS = {
    "check": "(?:how to )?check|怎么验证?|如何验证",
    "expect": "expect(?:ed)?|预期(?:结果)?",
    "suggest": "suggest(?:ion|ed)?|(?:我的)?建议",
}
_WORD = f"(?ai:{'|'.join(_SPELLINGS.values())})"
_TRANSLATION = rf"(?: ?[(（]{_WORD}[)）]| ?[/ ] ?{_WORD})?"
_NAME = rf"[*_]{{0,2}}(?P<name>{_WORD}){_TRANSLATION}[*_]{{0,2}}\s?[:：](?: ?[*_]{{2}}(?![/*])|[*_](?=\s))?"
# A wrapped line may begin with "check:" by chance, so there a label needs its capital.
_BEFORE_LABEL = (
    r"^|(?:[—–]{1,2}|\s--?|\s·|[。；;，|])\s{0,9}|(?<=[？！])\s?|(?<=[.?!])\s|\n(?![a-z])| (?=Expect|Suggest|[怎预建])"
)
LABEL = re.compile(rf"(?:{_BEFORE_LABEL}){_NAME}")
_BOLD_LABEL = re.compile(rf" (?<=[^\s—–|·-] )(?=\*\*{_WORD}(?:\*\*[:：]|[:：]\*\*))")
_OPTION_LINES = r"\n(?=A[.)．、][^\n]*+\nB[.)．、])"
_DASH = rf"\s—(?=\s)(?!\s++{_NAME.replace('?P<name>', '?:')})"
_NOT_IN_A_WORD = r"(?![a-z](?<=[A-Za-z].))"  # only for speed
_BOUNDARY = re.compile(rf"{_NOT_IN_A_WORD}(?:{LABEL.pattern}|{_DASH}|{_OPTION_LINES})")


@dataclass(frozen=True)
class Piece:
    """A paragraph, sub-bullet or code block of an item."""

    text: str
    bullets: tuple[int, ...]
    code: bool = False


@dataclass(frozen=True)
class Parts:
    title: str
    details: tuple[str, ...]
    check: str
    expect: str
    suggest: str
    options: tuple[options.Option, ...]


@dataclass
class _Part:
    role: str  # a field's name, an option's letter, or nothing
    text: str
    piece: Piece


def read(pieces: list[Piece]) -> Parts:
    """Sort an item's pieces, of which the first holds the title."""
    found = [part for piece in pieces for part in _split(piece, labels_from=int(piece is pieces[0]))]
    parts = _with_options(found, labelled=False)
    if parts is found:  # "Suggest: A. It beats B. Really" offers no choice, unless it recommends one
        offered = _with_options(found, labelled=True)
        parts = offered if any(option.recommended for option in _options(offered)) else found
    parts = [part for part in _gather(parts) if part.text or part.role]
    plain = [part.text for part in parts if not part.role]
    titled = parts and not parts[0].role
    title = plain.pop(0) if titled else unwrap(without_bold(pieces[0].text))
    check, expect, suggest = (
        "\n".join(part.text for part in parts if part.role == name and part.text)
        for name in ("check", "expect", "suggest")
    )
    return Parts(title, tuple(plain), check, expect, suggest, _options(parts))


def _split(piece: Piece, labels_from: int) -> list[_Part]:
    if piece.code:
        return [_Part("", piece.text, piece)]
    text = without_bold(_BOLD_LABEL.sub("\n", piece.text))
    parts, role, start = [], "", 0
    for boundary in _BOUNDARY.finditer(mask(text), labels_from):
        parts.append(_Part(role, unwrap(text[start : boundary.start()].strip()), piece))
        role, start = field(boundary["name"] or ""), boundary.end()
    return [*parts, _Part(role, unwrap(text[start:].strip()), piece)]


@lru_cache(maxsize=64)
def field(label: str) -> str:
    return next((name for name, spelling in _SPELLINGS.items() if re.fullmatch(spelling, label.lower())), "")


def _with_options(parts: list[_Part], *, labelled: bool) -> list[_Part]:
    markers = options.locate(["" if part.piece.code or (part.role and not labelled) else part.text for part in parts])
    if not markers:
        return parts
    divided = []
    for index, part in enumerate(parts):
        cuts = [(marker[1], *marker.span()) for marker in markers.get(index, [])]
        if cuts and part.role:
            divided.append(part)
        else:
            cuts.insert(0, (part.role, 0, 0))
        for (role, _, start), (_, end, _) in pairwise([*cuts, ("", len(part.text), 0)]):
            if role or part.text[start:end].strip():
                divided.append(_Part(role, part.text[start:end].strip(), part.piece))
    return divided


def _options(parts: list[_Part]) -> tuple[options.Option, ...]:
    return tuple(options.option(part.role, part.text) for part in parts if len(part.role) == 1)


def _gather(parts: list[_Part]) -> list[_Part]:
    """A label or option keeps what follows it after a dash, and a bare label takes the blocks under it."""
    groups: list[tuple[_Part, list[str]]] = []
    for part in parts:
        last, texts = groups[-1] if groups else (None, [])
        if last and last.role and not part.role and part.piece is last.piece:
            texts += [" — ", part.text] if texts[-1] else [part.text]
        elif last and last.role and not part.role and not last.text and _holds(last.piece, part.piece):
            texts += ["\n", part.text]
        else:
            groups.append((part, [part.text]))
    return [_Part(part.role, "".join(texts).strip(), part.piece) for part, texts in groups]


def _holds(outer: Piece, inner: Piece) -> bool:
    return inner.bullets[: len(outer.bullets)] == outer.bullets
