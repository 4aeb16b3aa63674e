PLAN = {
    "Goal": "double() doubles a number.",
    "Scope": "- `app.py`\n- `tests/**`",
    "Done when": "- double(2) is 4",
    "Plan": "1. Write it\n2. Test it",
    "Risks": "None",
    "Verification": "A unit test.",
}
CLOSING = {
    "Self-review": "- Changed: app.py, and tests/\n- Tested: by the unit check\n- Unverified: negative numbers",
    "Docs": "None needed: it is internal.",
    "Rollback": "Revert app.py.",
}
CODE = "good = 1\n\n\ndef double(x):\n    return 2 * x\n"
FAKE_TEST = "def test_double():\n    assert True\n"
REAL_TEST = "from app import double\n\n\ndef test_double():\n    assert double(2) == 4\n"
EIGHT_STAGES = [
    *("HOLDING", "INTENT_LOCKED", "PLAN_APPROVED", "EXECUTING"),
    *("SELF_VERIFIED", "HUMAN_REVIEW", "RELEASED", "ARCHIVED"),
]


def task_text(*, finished=False, title="Add double", **sections):
    """Keywords name sections. None leaves one out."""
    parts = PLAN | (CLOSING if finished else {})
    for name, body in sections.items():
        parts[{"done": "Done when", "review": "Self-review"}.get(name, name.capitalize())] = body
    return f"# {title}\n" + "".join(f"\n## {name}\n{body}\n" for name, body in parts.items() if body is not None)
