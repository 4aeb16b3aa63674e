"""Whether two titles ask the same thing, judged by their words alone.

A false match puts a wrong answer one tap away, so one title may add a little to the other but swap nothing.
"""

import re
from functools import lru_cache
from unicodedata import normalize

_LEAST_SHARED = 0.85
_TERM = re.compile(r"[\u4e00-\u9fff]|\d+(?:\.\d+)*|[^\W\d_\u4e00-\u9fff]+[+#]*")
_SERIAL = re.compile(r"^q\d+\b")
_FILLER = re.compile(
    r"['’](?:s|t|re|ll)\b|\b(?:a|an|the|we|i|you|it|its|our|my|this|that|is|are|be|been|do|does|don|should|shall|can|could"
    r"|may|will|would|to|of|in|into|on|for|at|by|as|with|from|and|or|ok|okay|fine|still|also|now|again|please|want|not|no"
    r"|never|whether|just|really|let|go ahead)\b"
    r"|(.)不\1(?=.)|是否|可以|应该|需要|我们|现在|仍然|还是|继续|一下|这个|[吗呢吧的了把要不还再也都里在请将就到]",
    re.ASCII,
)
_SYNONYMS = {
    "drop": r"\b(?:delet|remov)(?:e|es|ed|ing)\b",
    "add": r"\b(?:put|include[sd]?)\b",
    "show": r"\bdisplay\b",
    "switch": r"\b(?:move|migrate|change)\b",
    "enable": r"\bturn on\b",
    "disable": r"\bturn off\b",
    "删": "删除|删掉|移除|去掉",
    "加": "添加|加上|增加|加入",
    "用": "使用|采用",
    "换": "换成|改成|改为|改用|切换|迁移",
    "开": "开启|启用|打开",
    "显示": "展示",
}
_DIRECTION = re.compile(r"\b(?:from|over|instead|than|before|after|replace|switch|rename|into|to)\b|[从到换代替前后比]")


def resemblance(first: str, second: str) -> float:
    """From 0, different questions, to 1, the same words."""
    (one, directed), (other, also_directed) = _terms(first), _terms(second)
    fewer, more = sorted((one, other), key=len)
    if not fewer or not fewer.keys() <= more.keys():
        return 0
    if any(term[0].isnumeric() or term in "两半" for term in more.keys() - fewer.keys()):
        return 0
    if (directed or also_directed) and _order(fewer, more) != _order(more, fewer):
        return 0  # from A to B is not from B to A
    share = len(fewer) / len(more)
    return share if share >= _LEAST_SHARED else 0


def _order(terms: dict[str, None], shared_with: dict[str, None]) -> list[str]:
    return [term for term in terms if term in shared_with]


@lru_cache(maxsize=4096)
def _terms(title: str) -> tuple[dict[str, None], bool]:
    """English stems and Chinese characters in order of appearance, and whether that order matters."""
    text = _SERIAL.sub("", normalize("NFKC", title).casefold())
    for word, synonyms in _SYNONYMS.items():
        text = re.sub(synonyms, word, text, flags=re.ASCII)
    terms = _TERM.findall(_FILLER.sub(lambda filler: filler[1] if filler[1] not in (None, "要") else " ", text))
    return dict.fromkeys(map(_stem, terms)), bool(_DIRECTION.search(text))


def _stem(word: str) -> str:
    if len(word) < 4 or not word.isalpha() or word == "https":
        return word
    stem = re.sub(r"(?<=...)(?:ing|ed|es|(?<!s)s|e)$", "", re.sub(r"ie[sd]$", "y", word))
    return re.sub(r"(.)\1$", r"\1", stem) if len(stem) > 3 else stem
