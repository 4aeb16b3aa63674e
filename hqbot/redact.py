"""Masks secrets in text that is logged or sent.

Owners approve commands from the masked view, so a mask ends at the first piece of shell syntax, even inside quotes.
Every pattern starts at a boundary and never backtracks, which keeps the time linear.
"""

import re
from urllib.parse import quote

MASK = "•••"

_SHAPES = re.compile(
    r"""(?<=/bot)\d++(?::|%3[Aa])[\w-]++
    | (?<!\d)\d{5,16}(?::|%3[Aa])(?![0-9a-f-]++(?![\w-]))[\w-]{34,}+
    | (?<=hooks\.slack\.com/services/)[\w/]{20,}+
    | (?:(?<![\w-])|(?<=\\n))(?:
        sk-(?![a-z-]++(?![\w-]))[\w-]{20,}+ | [sr]k_(?:live|test)_\w{16,}+ | whsec_\w{24,}+
        | gh[pousr]_\w{30,}+ | github_pat_\w{30,}+ | glpat-[\w-]{20,}+ | (?:xox[a-z]|xapp)-\d[\w-]{10,}+
        | (?:AKIA|ASIA)[A-Z0-9]{16}\b | AIza[\w-]{35,}+ | ya29\.[\w-]{20,}+ | SG\.[\w-]{16,}+\.[\w-]{16,}+
        | (?:hf_|npm_|gsk_|xai-)[A-Za-z0-9]{30,}+ | pypi-Ag[\w-]{40,}+ | eyJ[\w-]{8,}+\.eyJ[\w-]++\.[\w-]*+
    )""",
    re.ASCII | re.VERBOSE,
)
_GAP = r"(?:\s|\\[nr])"
_KEY_BODY = re.compile(
    rf"(?P<begin>-----BEGIN [A-Z ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----(?:{_GAP}|[A-Za-z-]{{4,9}}: [\w,-]++)*+)?"
    rf"(?(begin)|(?<![\w+/=]))[\w+/=]{{40,}}+(?:{_GAP}++[\w+/=]{{40,}}+)*+"
    rf"(?:(?:{_GAP}++[\w+/=]{{1,39}}+){{0,2}}(?P<end>{_GAP}*+-----END [A-Z ]{{0,20}}PRIVATE KEY))?",
    re.ASCII,
)
_CREDENTIALS = re.compile(
    r"""(?i:authorization["']?[:=]\ ?["']?(?:bearer|basic|token)\ )([\w.~+/=-]++)
    | \b(?:Bearer|Basic)\ (?=[A-Za-z._-]*+[0-9=])([\w.~+/=-]{16,}+)
    | ://[^\s/:]*+:([^\s/"'`$;|&<>()\\]+)(?=@)
    | ://[^\s/:]*+:([^\s/"'`$;|&<>()\\]++)(?=[^\s/@"']*+@)
    | \bcurl\ [^\n]{0,200}?(?<=\ )(?:-u|--user)\ ["']?[\w.@-]{1,80}+:([\w.~+/=!@%^*-]++)""",
    re.ASCII | re.VERBOSE,
)

_NAMED = re.compile(
    r"(?<![\w.-])(?P<name>[\w.-]++)"
    r"""(?P<sign>(?:\\?["']\]?)?(?:=(?!=)| ++:?= ++|: *+)| ++)(?P<quote>\\?["'])?""",
    re.ASCII,
)
_SECRET_NAME = re.compile(
    r"(?:(?i:passw(?:or)?d|passphrase|secret|token|secret_key_base|(?:db|smtp|mysql)_(?:pass|pwd)"
    r"|(?:api|access|account|auth|encryption|license|master|private|secret|signing)[_-]?key)|_PASS)$"
)
_BARE_VALUE = re.compile(r"""[^\x00- "'`$;|&<>(){}\[\],\\\x7f-\U0010ffff]++""")
_QUOTED_VALUE = {
    '"': re.compile(r"""[^\n"`$;|&<>(){}\\]++"""),
    "'": re.compile(r"""(?:[^\n'`$;|&<>(){}\\]|\$(?![({]))++"""),
}
_STRING = re.compile(r"""\\.|'[^'\n]*+'|"(?:\\.|[^"\\\n])*+["]""")
_NO_SECRET = re.compile(
    r"(?i:true|false|none|null|nil|undefined|str|string|bytes|required|optional|flag|option|argument"
    r"|an?|and|as|for|i[fns]|o[nr]|the|to|with)[.?!:]?|[\W_]*|--?[a-z-]+|(?:~|\.\.?|/[a-z._-]+)(?:/.*)?"
)
_VARIABLE = re.compile(r"(?i)[a-z_]\w*+(?:\.[a-z_]\w*+)++|[a-z_]*(?:password|secret|token|key)[a-z_]*+")

_hidden: tuple[str, ...] = ()


def hide(secret: str) -> None:
    """Mask this very value from now on, whatever its shape."""
    global _hidden
    if secret.strip():
        _hidden = tuple(sorted({*_hidden, secret, quote(secret, safe="")}, key=len, reverse=True))


def redact(text: str) -> str:
    for secret in _hidden:
        text = text.replace(secret, MASK)
    text = _KEY_BODY.sub(_mask_key_body, text)
    text = _SHAPES.sub(MASK, text)
    text = _CREDENTIALS.sub(lambda found: found[0].removesuffix(found[found.lastindex or 0]) + MASK, text)
    return _mask_named_values(text)


def _mask_key_body(found: re.Match[str]) -> str:
    """Either marker is enough, because the head or tail of a log can cut the other off."""
    begin, end = found["begin"] or "", found["end"] or ""
    return begin + MASK + end if begin or end else found[0]


def _mask_named_values(text: str) -> str:
    string_starts = {string.start() for string in _STRING.finditer(text)}
    pieces, copied, read = [], 0, 0
    for named in _NAMED.finditer(text):
        if named.start() < read or not (_SECRET_NAME.search(named["name"]) or named["name"].endswith("_KEY")):
            continue
        # A quote that closes an earlier string is followed by the rest of the command, not by a value.
        opens_string = named.start("quote") in string_starts
        value = (_QUOTED_VALUE[named["quote"]] if opens_string else _BARE_VALUE).match(text, named.end())
        if value and (named["sign"].strip() or named["name"].startswith("-")):
            read = value.end()
            if _is_secret(named, value):
                pieces += [text[copied : value.start()], MASK]
                copied = value.end()
    return "".join(pieces) + text[copied:]


def _is_secret(named: re.Match[str], found: re.Match[str]) -> bool:
    name, value = named["name"], found[0]
    following = found.string[found.end() : found.end() + 1]
    if _NO_SECRET.fullmatch(value) or re.fullmatch(r"\$\w+", value):
        return False
    looks_random = len(value) >= 6 and bool(re.search(r"[0-9@#%^+]", value))
    if not _SECRET_NAME.search(name):
        return looks_random and len(value) >= 16
    if named["quote"]:
        return True
    if following in ("(", "["):
        return False
    if name.startswith("-") or (name.isupper() and named["sign"] == "="):
        return True
    if len(value) <= 60 and _VARIABLE.fullmatch(value):
        return False
    ends_yaml_line = ":" in named["sign"] and following in ("", "\r", "\n") and "pass" in name.lower()
    return looks_random or named["sign"] == "=" or ends_yaml_line
