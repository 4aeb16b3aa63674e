from pathlib import Path

import pytest

from hqbot.documents.runner_output import doubt

_, *SAMPLES = Path(__file__).with_name("runner_outputs.txt").read_text(encoding="utf-8").split("\n@@ ")
REAL = dict(f"{sample}\n".split("\n", 1) for sample in SAMPLES)
OPENING = "===== test session starts =====\n"
SAYS = {"fail": "reported failures", "none": "ran no test", "filtered": "ran no test", "crash": "crashed"}


def named(*outcomes):
    return [name for name in REAL if name.endswith(outcomes)]


@pytest.mark.parametrize("name", named("pass", "cover"))
def test_a_real_pass_raises_no_doubt(name):
    assert doubt(REAL[name], 0) == ""


@pytest.mark.parametrize("code", [0, 3])
@pytest.mark.parametrize("name", named(*SAYS))
def test_failures_empty_runs_and_crashes_are_neither_a_pass_nor_a_not_run(name, code):
    assert SAYS[name.split("-")[1]] in doubt(REAL[name], code)


@pytest.mark.parametrize("name", named("skip"))
def test_skipping_everything_is_a_not_run_but_no_pass(name):
    assert "skipped every test" in doubt(REAL[name], 0)
    assert doubt(REAL[name], 3) == ""


def test_an_honest_failure_and_unknown_output_raise_no_doubt():
    assert doubt(REAL["pytest-fail"], 1) == doubt("0 tests, 3 failed\nFAIL\n", 0) == ""


def test_one_runners_pass_excuses_anothers_empty_run_but_not_its_failure():
    assert doubt(REAL["go-none"] + REAL["jest-pass"], 0) == ""
    assert "pytest reported" in doubt(REAL["pytest-fail"] + REAL["jest-pass"], 0)


@pytest.mark.parametrize("inner", [OPENING + REAL["pytest-fail"], REAL["go-fail"], REAL["pytest-crash"]])
def test_a_run_printed_by_a_passing_suite_is_ignored(inner):
    assert doubt(f"{OPENING}{inner}===== 9 passed in 1.20s =====\n", 0) == ""


def test_a_rerun_clears_a_failure_but_another_suite_does_not():
    failed = f"{OPENING}== 1 failed, 4 passed in 0.1s ==\n{OPENING}"
    assert doubt(failed + "== 1 passed, 4 deselected in 0.1s ==\n", 0) == ""
    assert "reported failures" in doubt(failed + "== 30 passed in 0.1s ==\n", 0)


def test_expected_failures_and_retries_are_a_pass():
    assert doubt("2 xfailed in 0.1s\r\n", 0) == doubt("1 passed, 2 rerun in 61.0s (0:01:01)", 0) == ""
