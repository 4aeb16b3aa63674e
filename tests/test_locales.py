import re
import string
from pathlib import Path

import pytest

import hqbot
from hqbot import locales

PACKAGE = Path(hqbot.__file__).parent
AREAS = sorted(path.stem for path in (PACKAGE / "locales").glob("*.toml"))
SOURCE = "\n".join(path.read_text() for path in PACKAGE.rglob("*.py"))


def placeholders(sentence):
    return {name for _, name, _, _ in string.Formatter().parse(sentence) if name}


@pytest.mark.parametrize("area", AREAS)
def test_every_sentence_stands_in_both_languages_with_the_same_values(area):
    for name, forms in locales.catalogue(area).items():
        assert set(forms) - {"one"} == set(locales.LANGUAGES), name
        assert placeholders(forms["en"]) == placeholders(forms["zh"]), name


def test_every_sentence_that_the_code_names_exists():
    named = set(re.findall(r'\bt\(\s*"(\w+)\.(\w+)"', SOURCE))
    assert named
    assert [(area, name) for area, name in named if name not in locales.catalogue(area)] == []
