import ast
import re
import string
from pathlib import Path

import hqbot
from hqbot import locales

PACKAGE = Path(hqbot.__file__).parent
AREAS = sorted(path.stem for path in (PACKAGE / "locales").glob("*.toml"))
NODES = [node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text()))]
STRINGS = {node.value for node in NODES if isinstance(node, ast.Constant) and isinstance(node.value, str)}
CALLS = [node for node in NODES if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "t"]
# Sentences for the options that typer adds.
NAMED_BY_LIBRARIES = {"usage.install_completion", "usage.show_completion"}


def placeholders(sentence):
    return {name for _, name, _, _ in string.Formatter().parse(sentence) if name}


def sentences():
    return {f"{area}.{name}": forms for area in AREAS for name, forms in locales.catalogue(area).items()}


def pattern_of(f_string):
    return "".join(re.escape(part.value) if isinstance(part, ast.Constant) else r"(\w+)" for part in f_string.values)


def spellings():
    """Whatever can fill the gap in t(f"area.{gap}"): a string, or the name of a function, keyword, field or member."""
    names = {node.name for node in NODES if isinstance(node, ast.FunctionDef)}
    names |= {node.arg for node in NODES if isinstance(node, ast.keyword) and node.arg}
    bodies = [statement for node in NODES if isinstance(node, ast.ClassDef) for statement in node.body]
    names |= {node.target.id for node in bodies if isinstance(node, ast.AnnAssign)}
    names |= {ast.unparse(node.targets[0]) for node in bodies if isinstance(node, ast.Assign)}
    return {form.lower() for word in names | STRINGS for form in (word.replace("-", "_"), word.rpartition("-")[2])}


def test_every_sentence_stands_in_both_languages_with_the_same_values():
    for key, forms in sentences().items():
        assert set(forms) - {"one"} == set(locales.LANGUAGES), key
        assert placeholders(forms["en"]) == placeholders(forms["zh"]), key


def test_every_sentence_that_the_code_names_exists_and_is_given_its_values():
    known, named = sentences(), [call for call in CALLS if isinstance(call.args[0], ast.Constant)]
    assert named
    for call in named:
        given = {keyword.arg for keyword in call.keywords}
        assert None in given or placeholders(known[call.args[0].value]["en"]) <= given, ast.unparse(call)


def test_every_sentence_is_used():
    patterns = {pattern_of(call.args[0]) for call in CALLS if isinstance(call.args[0], ast.JoinedStr)}
    fillings = spellings()

    def is_composed(key):
        return any((found := re.fullmatch(pattern, key)) and fillings >= set(found.groups()) for pattern in patterns)

    assert [key for key in sentences().keys() - STRINGS - NAMED_BY_LIBRARIES if not is_composed(key)] == []
