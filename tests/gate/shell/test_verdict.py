from dataclasses import replace
from pathlib import Path

import pytest

from hqbot import locales
from hqbot.cli.app import command as cli
from hqbot.desk import task_decisions
from hqbot.gate.shell import judge
from tests.gate.shell.labelled import PLACE


def rule_of(command, **changes):
    denial = judge(command, replace(PLACE, **changes))
    return denial and denial.rule


def test_a_denial_names_the_simple_command_and_what_to_do_instead():
    denial = judge("make && sudo git reset --hard | cat", PLACE)
    assert (denial.rule, denial.command, denial.catastrophic) == ("git_discard", "git reset --hard", False)
    assert "uncommitted" in denial.why
    assert "git stash" in denial.instead


def test_a_denial_is_in_the_owners_language(monkeypatch):
    monkeypatch.setattr(locales, "_language", "zh")
    assert "强制推送" in judge("git push -f", PLACE).why


def test_the_worst_denial_is_the_one_given():
    assert rule_of("git push -f; rm -rf . ~") == "delete_home"


@pytest.mark.parametrize("command", ["rm -rf /", "rm -rf ~", "dd of=/dev/sda", "chmod -R 0 /", "hqbot ok 1"])
def test_wipes_and_the_owners_commands_are_catastrophic_and_cannot_be_allowed(command):
    assert judge(command, replace(PLACE, allow=["*"])).catastrophic


def test_an_allow_pattern_lifts_only_the_command_that_it_matches():
    allow = ["git reset --hard*"]
    assert rule_of("timeout 5 /usr/bin/git reset --hard HEAD", allow=allow) is None
    assert rule_of("git reset --hard && git push -f", allow=allow) == "git_force_push"


def test_allowing_a_wrapper_does_not_allow_what_it_runs():
    assert rule_of("bash -c 'git push -f'", allow=["bash *"]) == "git_force_push"


def test_a_deny_pattern_wins_and_sees_through_wrappers_but_not_into_data():
    rules = {"deny": ["npm publish*"], "allow": ["npm *"]}
    assert rule_of("env A=1 sh -c 'npm publish --tag x'", **rules) == "project_rule"
    assert rule_of("echo npm publish", **rules) is None


def test_a_deny_pattern_may_name_a_wrapper():
    assert rule_of("sudo ls", deny=["sudo *"]) == "project_rule"


def test_paths_are_read_from_the_current_folder():
    assert rule_of("rm -rf *", cwd=PLACE.project / "build") is None
    assert rule_of("rm -rf ..", cwd=PLACE.project / "build") == "delete_project"


@pytest.mark.parametrize("folder", ["/tmp/app", "/home/dev/my [new] app", "/home/dev/.hqbot/demo", "/opt/app"])
def test_a_project_is_kept_and_its_subfolders_are_free_wherever_it_lies(folder):
    place = {"cwd": Path(folder), "project": Path(folder)}
    assert rule_of('rm -rf "$PWD"', **place) == "delete_project"
    assert rule_of("rm -rf src/old", **place) is None


def test_a_trailing_help_option_does_not_excuse_rm():
    assert rule_of("rm -rf ~ --help") == "delete_home"


@pytest.mark.parametrize("line", ["rm -rf / $x\n", "a $x "])
def test_a_megabyte_of_heredoc_is_data_and_what_follows_it_is_judged(line):
    body = line * (2**20 // len(line))
    assert rule_of(f"cat > f <<E\n{body}\nE\ngit push -f") == "git_force_push"


@pytest.mark.parametrize("opening", ['"$(', "(", "{ ", "sudo ", "a|", "if a; then "])
def test_nesting_past_the_limit_is_refused_in_a_few_words(opening):
    denial = judge(opening * 3000 + "ls", PLACE)
    assert (denial.rule, denial.catastrophic) == ("too_complex", False)
    assert len(denial.command) < 600


def test_a_long_list_is_judged_to_its_end():
    assert rule_of("true > log && " * 2000 + "rm -rf ~") == "delete_home"


@pytest.mark.parametrize(
    "command",
    [
        "shutdown() { kill $server; }; shutdown",
        "./bin/shutdown --graceful",
        "echo AT > $SERIAL_DEV",
        "python - <<'E'\ndef drop_all(tables):\n    pass\nE",
        'curl -s https://example.com/list | while read name; do bash -c "$(echo ls)"; done',
    ],
)
def test_a_name_that_only_resembles_a_harmful_one_passes(command):
    assert judge(command, PLACE) is None


def test_an_agent_may_look_at_its_task_but_not_rule_on_it():
    looks, rulings = ["", "show", "template", "-p end diff"], [*task_decisions.ACTIONS, "--project demo approve"]
    assert [words for words in looks + rulings if judge(f"hqbot task {words}", PLACE)] == rulings


def test_every_hqbot_command_is_the_owners_or_known_to_be_for_anyone():
    free = {name for name in cli.commands if not judge(f"hqbot {name}", PLACE)}
    reports = {"status", "todo", "brief", "log", "stats", "doctor", "service", "task", "handoff"}
    assert free == reports | {"demo", "explain", "protocol", "verify"}
