import os
import sys

import pytest

from hqbot.enrol import proposals
from hqbot.enrol.proposals import Proposal, Trial
from hqbot.projects import process
from tests.enrol.projects import put

ENV = {"PATH": os.defpath}
PYTEST = {"tests/unit/test_a.py": ""}


def package(**scripts):
    return {"package.json": {"scripts": scripts}}


@pytest.mark.parametrize(
    ("contents", "ids"),
    [
        ({"tests/notes.txt": "", "pyproject.toml": ""}, []),
        (PYTEST, ["pytest"]),
        ({"Cargo.toml": "", "go.mod": ""}, ["cargo-test", "go-vet", "go-test"]),
        (package(test="jest", lint="eslint .", build="tsc"), ["npm-lint", "npm-test"]),
        (package(test="jest") | {"pnpm-lock.yaml": ""}, ["pnpm-test"]),
        (package(test="jest") | {"yarn.lock": ""}, ["yarn-test"]),
        (package(test='echo "Error: no test specified" && exit 1', check="echo ok"), []),
        (package(test="jest --watch", lint="eslint --fix ."), []),
        ({"package.json": "{"}, []),
        ({"package.json": {"scripts": None}}, []),
        ({"Makefile": ".PHONY: test\ntest := 1\ncheck:\nlint: ## style\r\n\truff .\r\n"}, ["make-lint"]),
    ],
)
def test_only_real_checks_are_proposed(folder, contents, ids):
    assert found_in(folder, contents) == ids


@pytest.mark.parametrize(
    ("contents", "ids"),
    [
        (PYTEST | {"Makefile": "test: unit\n\nunit:\n\n\t$(PYTEST) -q\n"}, ["make-test"]),
        (PYTEST | {"Makefile": "lint: env\n\truff .\nenv:\n\tpip install pytest\n"}, ["make-lint", "pytest"]),
        ({"Makefile": "check: lint test\nlint:\n\ta\ntest:\n\tb\n"}, ["make-lint", "make-test"]),
        ({"Makefile": "lint:\n\ta\ntest: lint\n\tb\n"}, ["make-test"]),
        ({"Makefile": "test: ; cargo test\n", "Cargo.toml": "", "go.mod": ""}, ["make-test", "go-vet", "go-test"]),
        (package(test="npm run lint && jest", lint="eslint .") | {"Makefile": "test:\n\tnpm test\n"}, ["make-test"]),
        (package(check="tsc", typecheck="tsc"), ["npm-check"]),
    ],
)
def test_no_proposal_repeats_another(folder, contents, ids):
    assert found_in(folder, contents) == ids


def found_in(folder, contents):
    for name, content in contents.items():
        put(folder, name, content)
    return [proposal.id for proposal in proposals.find(folder)]


@pytest.mark.parametrize("tool", ["uv", "poetry"])
def test_pytest_runs_through_the_projects_package_manager(folder, tmp_path, monkeypatch, tool):
    put(tmp_path, f"bin/{tool}").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    found_in(folder, PYTEST | {f"{tool}.lock": ""})
    assert proposals.find(folder)[0].command.startswith(f"{tool} run ")


def test_pytest_runs_in_the_projects_environment_and_its_crash_is_a_failure(folder):
    (folder / ".venv").symlink_to(sys.prefix)
    put(folder, "test_a.py", "def test_a(): pass")
    (proposal,) = proposals.find(folder)
    assert process.run(proposal.command, cwd=folder, env=ENV, timeout=120, log=None).exit_code == 0
    put(folder, "conftest.py", "def pytest_collection_modifyitems(): raise RuntimeError")
    crash = process.run(proposal.command, cwd=folder, env=ENV, timeout=120, log=None)
    assert "INTERNALERROR" in crash.output
    assert crash.exit_code == 1


def test_a_worktree_without_the_environment_is_not_run_rather_than_failed(folder, tmp_path):
    (folder / ".venv").symlink_to(sys.prefix)
    put(folder, "test_a.py", "def test_a(): pass")
    (proposal,) = proposals.find(folder)
    worktree = put(tmp_path, "worktree/test_a.py", "def test_a(): pass").parent
    outcome = process.run(proposal.command, cwd=worktree, env=ENV, timeout=120, log=None)
    assert (outcome.exit_code, outcome.tail().strip()) == (3, "No .venv here")


def test_a_red_trial_keeps_the_end_of_its_output(folder):
    assert "no such module" in proposals.try_once(Proposal("a", "echo no such module; false"), folder, ENV).tail


@pytest.mark.parametrize(
    ("command", "limits", "state"),
    [
        ("true", {}, "quick"),
        ("true", {"QUICK_SECONDS": 0}, "slow"),
        ("exit 3", {}, "red"),
        ("sleep 60", {"TRIAL_SECONDS": 0.1}, "untried"),
    ],
)
def test_a_trial_sorts_a_check_by_result_and_time(folder, monkeypatch, command, limits, state):
    for name, seconds in limits.items():
        monkeypatch.setattr(proposals, name, seconds)
    assert proposals.try_once(Proposal("a", command), folder, ENV).state == state


def test_only_a_check_seen_to_pass_is_switched_on():
    results = [("quick", 1), ("slow", 90), ("red", 1), ("untried", 0), ("untried", 300)]
    trials = [Trial(Proposal(name, "run"), *result) for name, result in zip("abcde", results, strict=True)]
    assert proposals.fence_lines(trials) == [
        "quick a  run",
        "full  b  run",
        "# c failed when it was tried. Once it passes, remove the # below.",
        "# quick c  run",
        "# d has not been tried. If it passes, remove the # below.",
        "# quick d  run",
        "# e was stopped after 300 s. If it passes given more time, remove the # below.",
        "# full  e  run",
    ]
