"""Every sentence that a person or an agent reads.

The key "gate.passed" names `passed.en` and `passed.zh` in gate.toml. `passed.one` is the English for n == 1.
"""

import tomllib
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
_language = "en"


def use(language: str) -> None:
    global _language
    _language = language


def language() -> str:
    return _language


@cache
def catalogue(area: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name(f"{area}.toml").read_text(encoding="utf-8"))


def t(key: str, /, **values: object) -> str:
    area, name = key.split(".")
    forms = catalogue(area)[name]
    singular = _language == "en" and values.get("n") == 1 and "one" in forms
    return forms["one" if singular else _language].format(**values)
