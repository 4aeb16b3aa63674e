import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hqbot.gate.evidence import flaws, may_hold_tests

SOUND = "def test_a():\n    assert f('x') == 1\n"
EMPTY = "def test_a():\n    f('x')\n"


def kinds(before, after, path="tests/test_a.py", **more):
    return [flaw.kind for flaw in flaws(path, before and before.encode(), after.encode(), **more)]


def test_a_flaw_names_the_file_the_line_the_test_and_the_way_through():
    (flaw,) = flaws("test_a.py", None, f"import f\n\n{EMPTY}".encode())
    assert (flaw.path, flaw.line, flaw.test) == ("test_a.py", 3, "test_a")
    assert flaw.text.startswith("test_a.py:3: the test “test_a”")
    assert "must not raise" in flaw.text


@pytest.mark.parametrize("advice", ["must not raise", "不应抛出异常"])
def test_the_suggested_comment_is_accepted(advice):
    assert kinds(None, f"def test_a():\n    f()  # {advice}\n") == []


@pytest.mark.parametrize(
    "after", ['def test_a():\n  f(\n    "x",\n  )\n', EMPTY + "    g()\n", EMPTY.replace("test_a", "test_b")]
)
def test_an_old_empty_test_may_be_reformatted_touched_or_renamed(after):
    assert kinds(EMPTY, after) == []


def test_a_copy_of_an_old_empty_test_is_new():
    assert kinds(EMPTY, EMPTY + EMPTY.replace("test_a", "test_b")) == ["no_assertion"]


def test_a_test_moved_from_another_file_is_old():
    assert kinds(None, EMPTY, elsewhere=[("tests/test_old.py", EMPTY.encode())]) == []


def test_padding_an_old_empty_test_with_a_fake_assertion_is_flagged():
    assert kinds(EMPTY, EMPTY + "    assert True\n") == ["always_true"]


@pytest.mark.parametrize("comment", ["", "# assert f('x') == 1", "# TODO: fix later", "# noqa: B018"])
def test_stripping_assertions_without_a_reason_is_flagged(comment):
    assert kinds(SOUND, f"def test_a():\n    f('x')  {comment}\n") == ["stripped"]


def test_stripping_assertions_with_a_reason_is_not():
    assert kinds(SOUND, "def test_a():\n    f('x')  # f returns nothing since the rewrite\n") == []


def test_only_a_new_comment_explains_a_new_skip():
    skipped = f"# About parsing\n@pytest.mark.skip\n{SOUND}"
    assert kinds(f"# About parsing\n{SOUND}", skipped) == ["skipped"]
    assert kinds(SOUND, skipped) == []


def test_an_old_skip_is_left_alone():
    assert kinds(f"@unittest.skip\n{SOUND}", f"@unittest.skip\n{SOUND}    g()\n") == []


def test_a_skipped_suite_is_reported_once():
    suite = "describe('s', () => { it('a', () => assert(f())); it('b', () => assert(g())) })"
    assert kinds(suite, suite.replace("describe", "describe.skip"), "a.test.js") == ["skipped"]


@pytest.mark.parametrize(("body", "expected"), [("assert x", []), ("return x", ["no_assertion"])])
@pytest.mark.parametrize(("helper", "header"), [("conftest.py", ""), ("tests/util.py", "from .util import f\n")])
def test_helpers_in_other_files_are_read(helper, header, body, expected):
    files = {helper: f"def f(x):\n    {body}\n".encode()}
    assert kinds(None, header + "def test_a():\n    x = f(1)\n", read=files.get) == expected


def test_a_long_ring_of_helpers_ends():
    ring = "".join(f"def h{n}():\n    h{(n + 1) % 2000}()\n" for n in range(2000))
    assert kinds(None, ring + "def test_a():\n    h0()\n") == ["no_assertion"]


def test_deep_nesting_is_analysed():
    assert kinds(None, f"def test_a():\n    assert {'(' * 5000}1{')' * 5000}\n") == ["always_true"]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.data())
def test_damaged_files_give_only_flaws_on_lines_that_exist(data):
    samples = {
        "test_a.py": b"@pytest.mark.skipif(True)\ndef test_a(x):\n try:\n  assert not x\n except E:\n  f(x)\n",
        "a.test.ts": b"import a from './test'\nit.skipIf(1)('a', t => { try { expect(!x).toBe(1) } catch {} })",
        "a_test.go": b"func TestA(t *testing.T) { if !x { t.Log(1) }; assert.Equal(t, 1, 1) }",
        "a.rs": b"#[test] fn a() -> R { let _ = f(); assert_eq!(1, 1); Ok(()) }",
    }
    path = data.draw(st.sampled_from(sorted(samples)))
    cut = data.draw(st.integers(0, len(samples[path])))
    content = (
        samples[path][:cut] + data.draw(st.binary(max_size=2)) + samples[path][cut + data.draw(st.integers(0, 9)) :]
    )
    assert all(1 <= flaw.line <= content.count(b"\n") + 1 for flaw in flaws(path, None, content))


def test_only_the_projects_own_test_files_are_read():
    ours = ["tests/test_a.py", "app/tests.py", "a.spec.tsx", "test/a.mjs", "a_test.go", "src/lib.rs"]
    others = ["app.py", "tests/conftest.py", "latest.js", "a.go", "test/a.md", "node_modules/a/test/a.js"]
    assert [path for path in ours + others if may_hold_tests(path)] == ours


def test_indentation_deeper_than_python_allows_is_not_parsed():
    ladder = "".join(f"{' ' * depth}if x:\n" for depth in range(1, 700))
    assert kinds(None, f"def test_a():\n{ladder}{' ' * 700}f('a')\n") == []


def test_a_predicate_named_like_a_test_is_none():
    assert kinds(None, "def test_odd(n: int) -> bool:\n    return n % 2 == 1\n", "app/tests.py") == []


def test_an_assertion_handed_to_a_helper_counts():
    source = "function check(is, x) { is(x, 1) }\ntest('a', ({ same }) => { check(same, f()) })"
    assert kinds(None, source, "a.test.js") == []
