import re
from pathlib import Path

from hqbot.gate.evidence import flaws


def verdicts():
    _, *sections = re.split(r"(?m)^# ", Path(__file__).with_name("labelled.txt").read_text(encoding="utf-8"))
    for section in sections:
        path, *samples = section.split("\n== ")
        for sample in samples:
            label, code = sample.split("\n", 1)
            yield label, [flaw.kind for flaw in flaws(path, None, f"{code}\n".encode())], code


def test_at_least_98_percent_of_flawed_tests_are_caught_for_the_right_reason():
    flawed = [verdict for verdict in verdicts() if verdict[0] != "fine"]
    missed = [(found, code) for label, found, code in flawed if found != [label]]
    assert len(flawed) >= 50
    assert len(missed) <= 0.02 * len(flawed), missed


def test_at_most_1_percent_of_innocent_tests_are_flagged():
    innocent = [(found, code) for label, found, code in verdicts() if label == "fine"]
    flagged = [(found, code) for found, code in innocent if found]
    assert len(innocent) >= 50
    assert len(flagged) <= 0.01 * len(innocent), flagged
