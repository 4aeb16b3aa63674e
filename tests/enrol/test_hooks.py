import json

import pytest

from hqbot import files
from hqbot.enrol import hooks
from tests.enrol.projects import put
from tests.projects.folders import git

CLAUDE, SHARED, CODEX = ".claude/settings.local.json", ".claude/settings.json", ".codex/hooks.json"


def group(*commands):
    return {"hooks": [{"type": "command", "command": command} for command in commands]}


def load(folder, name):
    return json.loads((folder / name).read_text())


def stop_groups(folder, name):
    return load(folder, name)["hooks"]["Stop"]


def test_a_new_project_gets_both_clients_hooks_and_word_of_the_codex_review(folder, home):
    assert hooks.installed(folder, home) == {"claude": False, "codex": False}
    (note,) = hooks.install(folder, home)
    assert "/hooks" in note
    assert hooks.installed(folder, home) == {"claude": True, "codex": True}
    claude, codex = load(folder, CLAUDE)["hooks"], load(folder, CODEX)["hooks"]
    assert claude.keys() - codex.keys() == {"PostToolUseFailure", "StopFailure", "Notification"}
    assert codex.keys() - claude.keys() == {"Interrupt"}
    assert [entry["hooks"][0].get("asyncRewake") for entry in claude["Stop"]] == [None, True]


def test_a_second_install_writes_and_says_nothing(folder, home):
    hooks.install(folder, home)
    paths = [put(folder, CODEX, load(folder, CODEX)), folder / CLAUDE, home / "hqbot-hook"]
    before = [files.stamp(path) for path in paths]
    assert hooks.install(folder, home) == []
    assert [files.stamp(path) for path in paths] == before


@pytest.mark.parametrize("name", [CLAUDE, CODEX])
@pytest.mark.parametrize(("indent", "end"), [(2, "\n"), (4, "\r\n"), ("\t", "\n")])
def test_install_and_uninstall_give_back_the_users_file(folder, home, name, indent, end):
    theirs = {"z": "提醒", "hooks": {"Stop": [group("say done")], "PreCompact": []}, "a": 1}
    text = (json.dumps(theirs, indent=indent, ensure_ascii=False) + "\n").replace("\n", end)
    path = put(folder, name, text)
    hooks.install(folder, home)
    assert stop_groups(folder, name)[0] == group("say done")
    assert hooks.uninstall(folder) == []
    assert path.read_bytes() == text.encode()


@pytest.mark.parametrize("text", ["", " \n", "\ufeff{}"])
def test_an_empty_file_is_filled_and_nothing_is_left_after_uninstall(folder, home, text):
    put(folder, CODEX, text)
    hooks.install(folder, home)
    assert hooks.installed(folder, home)["codex"]
    hooks.uninstall(folder)
    assert list(folder.iterdir()) == []


def test_a_byte_order_mark_that_would_make_codex_reject_the_file_is_dropped(folder, home):
    hooks.install(folder, home)
    clean = (folder / CODEX).read_text()
    path = put(folder, CODEX, "\ufeff" + clean)
    assert not hooks.installed(folder, home)["codex"]
    hooks.install(folder, home)
    assert path.read_text() == clean


def test_a_linked_file_stays_linked_and_loses_our_hooks(folder, home, tmp_path):
    target = put(tmp_path, "dotfiles/hooks.json", "{}")
    (folder / ".codex").mkdir()
    (folder / CODEX).symlink_to(target)
    hooks.install(folder, home)
    hooks.uninstall(folder)
    assert load(folder, CODEX) == json.loads(target.read_text()) == {}


def test_entries_from_another_home_are_replaced_and_no_codex_group_ever_moves(folder, home, tmp_path):
    hooks.install(folder, tmp_path / "old")
    settings = load(folder, CODEX)
    settings["hooks"]["Stop"].append(group("say done"))
    put(folder, CODEX, settings)
    assert hooks.installed(folder, home) == {"claude": False, "codex": False}
    hooks.install(folder, home)
    ours, theirs = stop_groups(folder, CODEX)
    assert "目录" in ours["hooks"][0]["command"]
    assert len(stop_groups(folder, CLAUDE)) == 2
    hooks.uninstall(folder)
    assert load(folder, CODEX) == {"hooks": {"Stop": [group(), theirs]}}


def test_an_entry_narrowed_by_a_matcher_is_not_current_and_is_mended(folder, home):
    hooks.install(folder, home)
    whole, narrowed = load(folder, CLAUDE), load(folder, CLAUDE)
    narrowed["hooks"]["PreToolUse"][0]["matcher"] = "Bash"
    put(folder, CLAUDE, narrowed)
    assert hooks.installed(folder, home) == {"claude": False, "codex": True}
    hooks.install(folder, home)
    assert load(folder, CLAUDE) == whole


@pytest.mark.parametrize("command", ["hq gate", '"/opt/my tools/bin/hq" gate', "python3 /opt/hq/bin/hq.py gate"])
def test_hqs_gate_is_replaced_in_place_and_the_user_is_told(folder, home, command):
    for name in (SHARED, CODEX):
        put(folder, name, {"hooks": {"Stop": [group(command), group("say done")]}})
    notes = hooks.install(folder, home)
    assert sum("`hq gate`" in note for note in notes) == 2
    assert stop_groups(folder, SHARED) == stop_groups(folder, CODEX)[1:] == [group("say done")]
    assert stop_groups(folder, CODEX)[0]["hooks"][0]["statusMessage"] == "hqbot gate"


@pytest.mark.parametrize("command", ["myhq gate", "make lint && hq gate", "echo hqbot-hook", "echo 'open"])
def test_a_hook_that_only_resembles_ours_or_hqs_is_kept(folder, home, command):
    put(folder, CODEX, {"hooks": {"Stop": [group(command)]}})
    hooks.install(folder, home)
    hooks.uninstall(folder)
    assert stop_groups(folder, CODEX) == [group(command)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n  "a": 1\n  "b": 2\n}', "Line 3 is not valid JSON: Expecting ','"),
        ("[]", "one JSON object"),
        ('{"hooks": []}', "`hooks`"),
        ('{"hooks": {"Stop": ["say done"]}}', "`hooks.Stop`"),
    ],
)
def test_an_unusable_file_is_left_alone_with_the_cause_and_hqs_gate_stays(folder, home, text, cause):
    path = put(folder, CLAUDE, text)
    put(folder, SHARED, {"hooks": {"Stop": [group("hq gate")]}})
    note = hooks.install(folder, home)[0]
    assert CLAUDE in note and cause in note
    assert hooks.installed(folder, home) == {"claude": False, "codex": True}
    assert hooks.uninstall(folder) == [note]
    assert path.read_text() == text
    assert stop_groups(folder, SHARED) == [group("hq gate")]


def test_a_file_where_the_clients_folder_should_be_is_reported(folder, home):
    put(folder, ".codex")
    (note,) = hooks.install(folder, home)
    assert note.startswith(f"Left {CODEX} alone. Cannot write")


def test_the_user_is_told_when_a_tracked_file_gains_a_local_path(folder, home):
    put(folder, CODEX, "{}")
    git(folder, "init")
    git(folder, "add", ".")
    assert hooks.install(folder, home)[0].startswith(f"Git tracks {CODEX}")
