"""Tells a stated reason from a placeholder, a linter directive or code that was commented out."""

import re

from hqbot.gate.evidence.syntax import words

_HARM = (
    r"(rais|throw|panic|crash|fail|error|err\b|exception|hang|block|dead ?lock|leak|race|overflow|segfault|blow|explod"
    r"|reject|break|warn|abort|loop)"
)
_ONLY_RUNS = re.compile(
    rf"(\b(not|no|never|without|cannot|doesnt|dont|wont|shouldnt|used to|would)|n['’]t) (\w+ ){{0,2}}{_HARM}"
    r"|\b(smoke|compiles|compile (time|only|test|check)|type ?checks?|importable|no ?op|nopanic|noexcept|terminates)\b"
    r"|\b(races?|deadlocks?|benchmarks?|concurrent use|is (send|sync)|does nothing|nothing (happens|is raised))\b"
    r"|\b(raises|throws|panics) (\w+ )?(if|on|when|unless|otherwise)\b.*\b(wrong|fail|invalid)"
    r"|\bno assert\w*( needed| required|\s*[:,;—-]\s*\w| because)"
    r"|[不没未无别][会应能该有再要]{0,2}(抛|报错|出错|异常|崩溃|死锁|卡死| ?panic)|冒烟|[无不][需用]断言"
)
_ON_SELF_EQUALITY = re.compile(r"reflexiv|itself|\bcach(e|ed|es|ing)\b|memoi[sz]|singleton|\bnan\b|自反")
_CODE = re.compile(r"^\W*(assert\w*\b(?!ion)(?!.*[a-z]+ [a-z]+ [a-z]+ [a-z]+)|[\w.:!]+\(|.*[;{}]\s*$|.* (==|!=|:?=) )")
_DIRECTIVE = re.compile(r"^\W*(eslint|noqa|type:|pragma|pylint|nolint|prettier|biome|@ts-|istanbul|fmt:)")
_FILLER = re.compile(
    r"\b(todo|fixme|xxx|wip|tbd|skip\w*|ignored?|disabled?|removed?|fix|add|later|for|now|this|it|the|tests?"
    r"|temp\w*|assert\w*|arrange|act|given|when|then|setup|reason)\b|[\W_]"
)


def says_it_only_has_to_run(statement: str) -> bool:
    return bool(_ONLY_RUNS.search(words(statement)))


def says_it_tests_self_equality(statement: str) -> bool:
    return bool(_ON_SELF_EQUALITY.search(words(statement)))


def is_reason(statement: str) -> bool:
    return bool(_FILLER.sub("", statement.lower()))


def is_prose(comment: str) -> bool:
    return not _DIRECTIVE.match(comment[:200]) and not _CODE.match(comment[:200])
