"""Which words Telegram would turn into links, and which addresses deserve to be one."""

import re
import unicodedata
from collections.abc import Iterator

from hqbot.redact import MASK

URL_BYTES = 2000

# Chinese and Japanese put no space around a file name or an address, so their characters end one.
_CJK = "\u2e80-\u9fff\uff00-\uffef"
_LETTER = rf"[^\W\d_{_CJK}]"
_WORD = re.compile(rf"(?:#\w++|[^\W{_CJK}]|[@#$/.:+~%=?&{MASK[0]}-])++")
_LINKABLE = re.compile(
    rf"(?<=[\w-])\.{_LETTER}{{2}}|\d\.\d++\.\d++\.\d|://|@\w|\$[A-Z]"
    r"|(?<![A-Za-z0-9_/])/[A-Za-z0-9_]|(?<![A-Za-z0-9_])#[\d_]*+[^\W\d_]"
)
_WEB_ADDRESS = re.compile(
    r"(?ai)https?://(?:(?:[a-z0-9-]{1,63}\.)+[a-z][a-z0-9-]{1,62}|\d{1,3}(?:\.\d{1,3}){3})"
    r"(?::(?P<port>[1-9]\d{0,4}))?(?:[/?#].*)?"
)
_URL_CHARACTER = rf"""[^\s<>"`()\[\]‘’“”…—{_CJK}]"""
URL = rf"https?://(?:{_URL_CHARACTER}|\({_URL_CHARACTER}*+\))+(?<![.,:;!?'*])"


def linkable_words(text: str) -> Iterator[tuple[int, int]]:
    """Where the words are that Telegram might take for an address, command, mention or tag."""
    for word in _WORD.finditer(text):
        if _LINKABLE.search(text, *word.span()):
            yield word.start(), word.start() + len(word[0].rstrip(".:?"))


def opens(url: str) -> bool:
    """Whether Telegram keeps a link to this address, and it leads to the host that it seems to."""
    address = len(url.encode()) <= URL_BYTES and MASK not in url and _WEB_ADDRESS.fullmatch(url)
    return bool(address and int(address["port"] or 0) < 2**16)


def may_label(label: str, url: str) -> bool:
    """A label that looks like a link itself has to be the beginning of the real address."""
    seen = "".join(c for c in unicodedata.normalize("NFKC", label) if unicodedata.category(c) != "Cf")
    if not any(c.isalnum() for c in seen):
        return False
    beginning = seen.split("://", 1)[-1].rstrip("/") + "/"
    is_beginning = (url.split("://", 1)[1] + "/").startswith(beginning)
    return is_beginning or not any(linkable_words(seen.replace("。", ".")))
