"""The brief as a Markdown file, in which the owner may tick an ask or write ——a comment after it."""

import re
from dataclasses import dataclass, field

from hqbot.documents.blocks import LINE_END
from hqbot.documents.grouping import BOX
from hqbot.documents.inline import inert_line, unwrap
from hqbot.documents.notes import clean_comment

_TOKEN = re.compile(r"<!--\s*+ask:(\S+?)\s*+-->")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,9}[.)])(?:\s++|(?=\[))")
_DASH = re.compile(r"[—―]{2,}+|－－|(?<!\S)(?:--|[—–])(?=\s|$)")
_SIGNIFICANT = re.compile(r"[^\s*_\\]")  # a formatter changes white space, emphasis and escapes
_LEADING_DASH = re.compile(r"[—―–－]++|--(?![->])")


@dataclass(frozen=True)
class BriefMark:
    token: str | None  # None: written where it answers no ask
    ticked: bool
    comment: str
    line: int
    text: str


@dataclass
class _Entry:
    """A line of the brief, with the lines that wrapping or the owner added to it."""

    line: int
    ticked: bool
    lines: list[str] = field(default_factory=list)
    tokens: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return unwrap(_TOKEN.sub("", "\n".join(self.lines)).strip())


def ask_line(token: str, text: str) -> str:
    return f"- [ ] {inert_line(text)} <!-- ask:{token} -->"


def marks(original: str, edited: str) -> list[BriefMark]:
    """What the owner has ticked and written since we wrote `original`."""
    written = _entries(original)
    asks = {entry.tokens[0]: entry for entry in written if entry.tokens}
    unchanged = {(entry.ticked, _squeezed(entry.text)) for entry in written}
    all_words = "".join(_squeezed(entry.text) for entry in written)
    found = []
    for entry in _entries(edited):
        ask = asks.get(entry.tokens[0]) if len(entry.tokens) == 1 else None
        if ask:
            found += _on_ask(ask, entry)
        elif (entry.ticked, _squeezed(entry.text)) not in unchanged:
            comment = _new_comment(entry.text, all_words)
            found.append(BriefMark(None, entry.ticked, comment, entry.line, entry.text))
    return [mark for mark in found if mark.ticked or mark.comment]


def _entries(text: str) -> list[_Entry]:
    entries: list[_Entry] = []
    after_gap = True
    for number, raw in enumerate(LINE_END.split(text.removeprefix("\ufeff")), 1):
        line = raw.strip()
        bullet = _BULLET.match(line)
        line = line[bullet.end() :] if bullet else line
        box, tokens = BOX.match(line), _TOKEN.findall(line)
        if line:
            under_ask = entries and entries[-1].tokens and not (box or tokens)
            belongs = under_ask and (_LEADING_DASH.match(line) or raw[0].isspace())
            if not belongs and (after_gap or bullet or box or re.match(r"#+\s", line)):
                entries.append(_Entry(number, bool(box and box[1])))
            entries[-1].lines.append(line[box.end() :].strip() if box else line)
            entries[-1].tokens += tokens
        after_gap = not line
    return entries


def _on_ask(ask: _Entry, entry: _Entry) -> list[BriefMark]:
    added = _inserted(ask.text, entry.text)
    dash = _LEADING_DASH.match(added) or _DASH.search(added)
    comment = clean_comment(added[dash.end() :]) if dash else ""
    found = [BriefMark(ask.tokens[0], entry.ticked, comment, entry.line, ask.text)]
    if added and not dash:  # words without the dash may or may not be an answer: have them reported
        found.append(BriefMark(None, False, added, entry.line, ask.text))
    return found


def _inserted(before: str, after: str) -> str:
    """The words put into `before`, formatting aside."""
    old, new = _squeezed(before), _squeezed(after)
    head = _shared_start(old, new)
    if head < len(old):  # a comment put before a dash of the line's own begins like that dash
        head = len(old[:head].rstrip("—-"))
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    offsets = [character.start() for character in _SIGNIFICANT.finditer(after)] + [len(after)]
    changed = after[offsets[head] : offsets[len(new) - tail]].strip()
    if head + tail == len(old):
        return changed
    # The line's own words were edited too, so only a dash that is new can start a comment.
    return next((changed[dash.start() :] for dash in _DASH.finditer(changed) if _is_new(changed, dash, old)), "")


def _shared_start(one: str, other: str) -> int:
    shorter = min(len(one), len(other))
    return next((index for index in range(shorter) if one[index] != other[index]), shorter)


def _new_comment(text: str, old_words: str) -> str:
    dash = next((dash for dash in _DASH.finditer(text) if _is_new(text, dash, old_words)), None)
    return clean_comment(text[dash.end() :]) if dash else ""


def _is_new(text: str, dash: re.Match[str], old_words: str) -> bool:
    """A dash is known by the few characters that follow it, up to the next dash."""
    following = _DASH.split(text[dash.end() : dash.end() + 40])[0]
    return dash[0] + _squeezed(following)[:8] not in old_words


def _squeezed(text: str) -> str:
    return "".join(_SIGNIFICANT.findall(text))
