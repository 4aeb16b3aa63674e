"""The choices that a question offers: `A. this B. that (recommended)`."""

import re
from dataclasses import dataclass

from hqbot.documents.inline import mask

_MARKER = re.compile(
    r"(?:^(?:\[[ xX]\] |(?:Option|方案|选项) ?)?(?=[A-Z](?:[.)．、）：]|:\s))"  # only at the start may a colon follow
    r"|(?:(?<!\w)|(?<=[\u4e00-\u9fff]))[(（]?(?=[A-Z][.)．、）]))"
    r"([A-Z])(?:[.):](?![!-~])|\.(?=[A-Z][A-Za-z])|[．、）：])\s*+"
)
_AFTER_A_WORD = re.compile(r"(?:[A-Za-z0-9] |\w)\Z")
_WORD = r"(?:(?:most |my )?recommended|最推荐|推荐)"
_RECOMMENDED = re.compile(
    rf"[(（\[【]{_WORD}[)）\]】]|(?:[,，;；:：—–←⭐-] ?{_WORD}|(?<![不是])最推荐)[.。]?$|^{_WORD}[:：]|⭐\ufe0f?$",
    re.IGNORECASE,
)
_RECOMMENDED_WITH_REASON = re.compile(rf"[(（]{_WORD}[,，:：;；]", re.IGNORECASE)
_BETWEEN = re.compile(r"(?: or| /|[,;，；]| ?或者?)$")


@dataclass(frozen=True)
class Option:
    label: str
    text: str
    recommended: bool


def locate(texts: list[str]) -> dict[int, list[re.Match[str]]]:
    """The markers A, B, C… by the index of the text that holds them; none unless there are two or more."""
    found: dict[int, list[re.Match[str]]] = {}
    count = 0
    for index, text in enumerate(texts):
        for marker in _MARKER.finditer(mask(text)):
            opens = not _AFTER_A_WORD.search(text[max(marker.start() - 2, 0) : marker.start()])
            if marker[1] == "A" and count < 2 and opens:
                found, count = {index: [marker]}, 1
            elif count and ord(marker[1]) == ord("A") + count and (opens or index in found):
                found.setdefault(index, []).append(marker)
                count += 1
    return found if count > 1 else {}


def option(label: str, text: str) -> Option:
    text = _BETWEEN.sub("", text.strip()).strip()
    if mark := _RECOMMENDED.search(mask(text)):
        return Option(label, f"{text[: mark.start()].strip()} {text[mark.end() :].strip()}".strip() or text, True)
    return Option(label, text, bool(_RECOMMENDED_WITH_REASON.search(mask(text))))
