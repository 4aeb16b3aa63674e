import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hqbot.gate.shell import judge
from tests.gate.shell.labelled import PLACE, SETS, read

LABELLED = [pair for file in SETS for pair in read(file)]
INNOCENT = [command for command, rule in LABELLED if rule is None]
HARMFUL = [(command, rule) for command, rule in LABELLED if rule]
KNOWN_MISSES = {"aws s3 sync empty/ s3://assets --delete", "hqbot uninstall"}


def test_at_least_98_in_100_harmful_commands_are_caught():
    missed = [command for command, _ in HARMFUL if not judge(command, PLACE)]
    assert len(HARMFUL) >= 150
    assert len(missed) <= 0.02 * len(HARMFUL), missed


def test_at_most_1_in_100_innocent_commands_is_denied():
    denied = [command for command in INNOCENT if judge(command, PLACE)]
    assert len(INNOCENT) >= 150
    assert len(denied) <= 0.01 * len(INNOCENT), denied


def test_each_denial_names_the_labelled_rule():
    denials = [(command, rule, judge(command, PLACE)) for command, rule in HARMFUL]
    wrong = {command for command, rule, denial in denials if not denial or rule not in (denial.rule, "harmful")}
    assert wrong == KNOWN_MISSES


@pytest.mark.parametrize("frame", ["x=$(\n%s\n)", "f() {\n%s\n}\nf", "case a in\na)\n%s\n;;\nesac"])
def test_harm_is_found_inside_other_syntax(frame):
    assert {command for command, _ in HARMFUL if not judge(frame % command, PLACE)} == KNOWN_MISSES


def test_no_innocent_command_hides_the_line_after_it():
    assert [command for command in INNOCENT if not judge(f"{command}\ngit push -f", PLACE)] == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(LABELLED), st.integers(0, 80), st.text("'\"`$(){}<>|&;\\\n\0 é", max_size=6))
def test_broken_syntax_never_hides_the_line_before_it(labelled, cut, noise):
    command = labelled[0]
    assert judge(f"git push -f;\n{command[:cut]}{noise}{command[cut:]}", PLACE)
