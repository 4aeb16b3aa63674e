import pytest
from hypothesis import given

from hqbot.documents.acceptance import Check, parse
from tests.documents.samples import AS_SAVED, markdown, seeded


def fence(lines):
    return f"```hq-checks\n{lines}\n```\n"


def ids(text):
    return [check.id for check in parse(text).checks]


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_checks_are_read_in_order_with_their_commands_verbatim(saved):
    read = parse(
        saved(fence("# note\nquick lint  echo 'a \u3000b' # c\n\nfull 端到端 make\nquick p timeout=5 x timeout=1"))
    )
    assert read.problems == ()
    assert read.checks == (
        Check("lint", "quick", "echo 'a \u3000b' # c", 120, None, 3),
        Check("端到端", "full", "make", 1800, None, 5),
        Check("p", "quick", "x timeout=1", 5, None, 6),
    )


@pytest.mark.parametrize(
    "line",
    [
        "quick\ta\ttimeout=60\tx",
        "QUICK\u00a0a\u3000Timeout=60s x",
        "  Quick a timeout = 1m x",
        "quick a timeout=６０ x",
    ],
)
def test_spacing_letter_case_and_units_are_forgiven(line):
    assert parse(fence(line)).checks == (Check("a", "quick", "x", 60, None, 2),)


@pytest.mark.parametrize(
    "text",
    [
        "~~~ HQ-checks\nquick a x\n~~~",
        "    ```hq-checks\n    quick a x\n    ```",
        "1. b\n   ````hq-checks\n   quick a x\n   ````",
    ],
)
def test_any_kind_of_fence_holds_checks(text):
    assert (ids(text), parse(text).problems) == (["a"], ())


@pytest.mark.parametrize("wrapper", ["````markdown\n{}````", "~~~\n{}~~~", "<!--\n{}-->"])
def test_a_fence_that_is_only_shown_is_not_run(wrapper):
    read = parse(wrapper.format(fence("quick a x")))
    assert (read.checks, read.problems) == ((), ())


@pytest.mark.parametrize(
    ("line", "check_id", "cause"),
    [
        ("quik b x", "b", "“quik”"),
        ("quick b", "b", "command is missing"),
        ("quick b timeout=5", "b", "command is missing"),
        ("quick b # later", "b", "command is missing"),
        ("quick A x", "A", "line 2"),
        ("quick ../b x", "", "log file"),
        ("quick timeout=5 b x", "", "log file"),
        (f"quick {'b' * 300} x", "", "log file"),
        ("quick b timeout=0 x", "b", "“0”"),
        ("quick b timeout=soon x", "b", "“soon”"),
        ("quick b x \\\n  --flag", "b", "backslash"),
        ("quick b make\u00a0test", "b", "U+00A0"),
        ("quick b x\x00", "b", "NUL"),
    ],
)
def test_a_bad_line_is_named_and_hides_no_other(line, check_id, cause):
    text = fence(f"quick a x\n{line}\nquick c x")
    (problem,) = parse(text).problems
    assert (ids(text), problem.line, problem.id) == (["a", "c"], 3, check_id)
    assert problem.text.startswith("ACCEPTANCE.md, line 3: ")
    assert cause in problem.text


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("```hq-checks\nquick a x\n\nFull tests run nightly\n", ["a"]),
        ("```hq-checks\nquick a x\n\nFull tests run nightly\n\n" + fence("quick b x"), ["a", "b"]),
        ("```hq_checks\nquick a x\n```", []),
        ("···hq-checks\nquick a x\n···", []),
        ("```sh\nmake\n" + fence("quick a x"), []),
    ],
)
def test_a_broken_fence_is_reported_and_prose_is_never_run(text, found):
    assert (ids(text), [problem.line for problem in parse(text).problems]) == (found, [1])


def test_each_parallel_fence_is_a_group_of_its_own():
    text = fence("quick a x\n# hqbot: parallel\nquick b x") + fence("quick c x") + fence("#hqbot:parallel\nquick d x")
    assert [check.group for check in parse(text).checks] == [1, 1, None, 2]


@seeded
@given(markdown)
def test_no_later_text_hides_a_check(text):
    assert ids(f"```hq-checks\nquick a x\n{text}")[0] == "a"
