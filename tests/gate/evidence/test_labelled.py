"""The model-labelled tests in samples/.

"# PATH" starts a language. "== LABEL" starts a file, labelled fine, flawed, or with its kind of flaw. What stands
above "-- becomes" is that file before the turn.
"""

import re
from pathlib import Path

import pytest

from hqbot.gate.evidence import flaws

pytestmark = pytest.mark.parametrize("name", ["blind.txt", "tuning.txt"])


def verdicts(name):
    _, *sections = re.split(r"(?m)^# ", (Path(__file__).with_name("samples") / name).read_text(encoding="utf-8"))
    for section in sections:
        path, *samples = section.split("\n== ")
        for sample in samples:
            label, code = sample.split("\n", 1)
            before, _, after = f"{code}\n".encode().rpartition(b"-- becomes\n")
            yield label, [flaw.kind for flaw in flaws(path, before or None, after)], code


def test_at_least_98_percent_of_flawed_tests_are_caught_for_the_right_reason(name):
    flawed = [verdict for verdict in verdicts(name) if verdict[0] != "fine"]
    missed = [(found, code) for label, found, code in flawed if len(found) != 1 or label not in (*found, "flawed")]
    assert len(flawed) >= 50
    assert len(missed) <= 0.02 * len(flawed), missed


def test_at_most_1_percent_of_innocent_tests_are_flagged(name):
    innocent = [(found, code) for label, found, code in verdicts(name) if label == "fine"]
    flagged = [(found, code) for found, code in innocent if found]
    assert len(innocent) >= 50
    assert len(flagged) <= 0.01 * len(innocent), flagged
