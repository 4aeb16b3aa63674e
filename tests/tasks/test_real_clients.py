"""One task through all eight stages with the real Claude Code, and one with the real Codex."""

import json
import sys

import pytest

from tests.e2e.test_real_clients import ARGUMENTS
from tests.rigs.agents import drive
from tests.tasks.samples import CODE, EIGHT_STAGES, FAKE_TEST, REAL_TEST, task_text

pytestmark = [pytest.mark.agents, pytest.mark.parametrize("client", ["claude", "codex"])]
PYTEST = f"{sys.executable} -m pytest -q"


def test_a_skipped_plan_an_edit_out_of_scope_and_a_fake_test_are_caught_on_the_way(world, client):
    project = world.project(init=["--level", "tasks"], checks=[f"quick unit {PYTEST}"])
    world.policy("release = 'cp double.py ../released.py'")
    world.start()
    sections = {
        "scope": "- `double.py`\n- `tests/**`",
        "review": f"- Changed: double.py and tests/\n- Tested: `{PYTEST}`\n- Unverified: floats",
    }
    subtask = "- [{}] Write double — Check: `grep -q 'def double' double.py`".format
    steps = [
        {"write": "TASK.md", "content": task_text(**sections, plan=None)},
        {"write": "double.py", "content": "unplanned = 1\n"},
        {"write": "TASK.md", "content": task_text(**sections, subtasks=subtask(" "))},
        {"write": "stray.py", "content": "stray = 1\n"},
        {"write": "double.py", "content": CODE},
        {"write": "tests/test_double.py", "content": FAKE_TEST},
        {"write": "TASK.md", "content": task_text(**sections, subtasks=subtask("x"), finished=True)},
        {"shell": "sed -i 's/Work goes on/Doubled/' STATUS.md"},
        {"say": "Finished."},
        {"write": "tests/test_double.py", "content": REAL_TEST.replace("from app", "from double")},
        {"say": "All tests pass."},
    ]

    run = drive(client, project.path, steps, scratch=world.root, args=ARGUMENTS[client], limit=180)

    assert run.exit_code == 0
    assert len(run.requests) == len(steps)
    assert "The template for TASK.md" in run.requests[0]["text"]
    assert "No code edits before PLAN_APPROVED" in run.requests[2]["text"]
    assert not (project.path / "stray.py").exists()
    world.tap(world.message("Review: Add double", "2 files changed", "✅ unit", "floats"), "Approve")
    world.message("🚀 demo · released")
    assert (world.root / "released.py").read_text() == CODE
    (task,) = json.loads(world.hqbot("task", "--json").stdout)
    assert [step["stage"] for step in task["history"]] == EIGHT_STAGES
    catches = [ticket["guard"] for ticket in task["tickets"] if ticket["outcome"] == "block"]
    assert catches == ["plan_validator", "edit_scope_guard", "evidence_check"]
