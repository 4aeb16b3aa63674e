"""The files that a line of text cites, with their lines and hashes."""

import re
from dataclasses import dataclass, replace

from hqbot.documents.inline import WIDE

_URL = re.compile(r"(?<![a-z])[a-z]{2,10}://[^\s)）`]*+", re.IGNORECASE)
_LINK = re.compile(r"\[[^\[\]]*+\]\(<?([^()<>]*+)>?\)")
_WORD = re.compile(r"""[^\s`'"“”‘’()（）\[\]【】《》<>|,，、;；:：。=#·—→]++""")
_RANGE = r"\d{1,9}(?!\d)(?: ?(?:[-–~～至到]|to) ?L?\d{1,9}(?!\d))?"
_LINES = re.compile(
    # In Chinese, “sales.csv：1250” gives a figure rather than a line.
    r"`?(?::L?|：(?:L|(?=\d++-\d))|#L|[ ,，(（·]*+(?:lines? |L(?=\d)|第 ?(?=[\d\s\-–~～至到、]++行)))"
    rf"({_RANGE}(?:[,、]{_RANGE})*+)",
    re.IGNORECASE,
)
_LINES_BEFORE = re.compile(rf"\blines? ({_RANGE}) (?:of|in) `?$", re.IGNORECASE)
_FILE = re.compile(r"((?:.*[^./]|(?<=[)）\]]))\.[A-Za-z][A-Za-z0-9]{0,9})(?:\.*$|(?=[\u4e00-\u9fff]))")
# Without a folder or a line, `df.amount` and `Node.js` look like files too.
_USUAL_ENDING = re.compile(r"\.(?:[ct]sv|jsonl?|md|txt|log|xlsx?|parquet|py|sql|ya?ml|toml|db|sqlite3?|pdf|ipynb)$")
# With a line but no folder, so do `db.prod:5432` and `Node.js:18`.
_SOURCE_NAME = re.compile(
    r"(?!(?:Node|Next|Nuxt|Vue)\.js).*\.(?:[cm]?[jt]sx?|go|rs|java|kt|swift|[ch](?:pp)?|cc|cs|rb|php|sh|[rR]|vue"
    r"|html|s?css|xml|ini|cfg|conf|rst|tex)|\..*"
)
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|cn|dev|local|internal)(?:/|$)")
_HASH = re.compile(
    r"(?:sha-?256(?: is)?|(?<!commit )(?<!git )(?<!md5 )\bhash(?=[:：])|哈希值?为?)\W{0,6}+(?!sha)"
    r"((?=[a-f]*\d)[0-9a-f]++|[a-f]{8,}+)(?![0-9a-z])"
    r"|(?<![\w/.-])([0-9a-f]{41,}+)(?![\w/-]|\.\w)",
    re.IGNORECASE,
)
_LEADING_CHINESE = re.compile(rf"^[{WIDE}]+")
_LONGEST_PATH = 500


@dataclass(frozen=True)
class Citation:
    spellings: tuple[str, ...]  # a name may hold spaces or touch other words, so the first that exists is meant
    last_line: int = 0
    sha256: str = ""  # perhaps only its start


def find(text: str, *, is_file_list: bool = False) -> list[Citation]:
    """In a list of files, an entry's first word needs no folder or usual ending to count as one."""
    text = _LINK.sub(lambda link: f"`{link[1].replace('%20', ' ')}`", _URL.sub(" ", text)).replace("\\_", "_")
    found: list[tuple[int, Citation]] = []
    for index, word in enumerate(_WORD.finditer(text)):
        file = _FILE.match(text, *word.span()) if len(word[0]) <= _LONGEST_PATH else None
        leads = is_file_list and index == 0
        is_whole_span = text[word.start() - 1 : word.start()] == "`" and text[word.end() : word.end() + 1] in "`:#"
        is_bare_name = leads and (is_whole_span or word[0].endswith("/") or word[0].startswith(("/", "../")))
        path = file[1] if file else word[0]
        lines = _LINES.match(text, word.start() + len(path))
        is_file = file and (leads or _is_usual(path, bool(lines))) and not _HOST.match(path)
        if (is_file or is_bare_name) and not _HASH.fullmatch(path) and path.lower() not in ("e.g", "i.e"):
            lines = lines or _LINES_BEFORE.search(text, max(word.start() - _LONGEST_PATH, 0), word.start())
            last_line = max(map(int, re.findall(r"\d+", lines[1]))) if lines else 0
            found.append((word.start(), Citation(_spellings(text, word.start(), path), last_line)))
    return _with_hashes(text, found, is_file_list)


def without_paths(text: str) -> str:
    return _WORD.sub(lambda word: " " if _USUAL_ENDING.search(word[0]) else word[0], text)


def _is_usual(path: str, has_lines: bool) -> bool:
    return bool("/" in path or _USUAL_ENDING.search(path) or (has_lines and _SOURCE_NAME.fullmatch(path)))


def _spellings(text: str, start: int, path: str) -> tuple[str, ...]:
    before = re.split(r"[`\"“:：·]", text[max(start - _LONGEST_PATH, 0) : start])[-1].split(" ")
    longer = (" ".join(before[-count:]) + path for count in range(2, min(len(before), 6) + 1))
    chinese = len(path) - len(_LEADING_CHINESE.sub("", path))
    shorter = (path[cut:] for cut in range(1, min(chinese, 8) + 1) if path[cut:][:1] not in "/.")
    # What touches the word, as in `app/[id]/page.tsx` or `year=2026/sales.csv`, is likelier to be part of the name.
    is_tail = path.startswith(".") or ("/" in before[-1] and "." not in before[-1])
    own = (before[-1] + path, path) if is_tail else (path, before[-1] + path)
    return tuple(dict.fromkeys((*own, *longer, *shorter)))


def _with_hashes(text: str, found: list[tuple[int, Citation]], is_file_list: bool) -> list[Citation]:
    """A hash belongs to the file before it or, as sha256sum prints them, to the one after."""
    hashes = list(_HASH.finditer(text))
    if hashes and not found and is_file_list and (word := _WORD.search(_HASH.sub(" ", text))):
        found = [(word.start(), Citation((word[0],)))]
    citations = [citation for _, citation in found]
    index, hash_comes_first = 0, bool(hashes and found) and hashes[0].start() < found[0][0]
    for digest in hashes if found else ():
        while index + 1 < len(found) and found[index + (not hash_comes_first)][0] < digest.start():
            index += 1
        citations[index] = replace(citations[index], sha256=(digest[1] or digest[2]).lower())
    return citations
