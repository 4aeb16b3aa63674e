"""The registered commands, run by a real shell as the clients run them."""

import json
import subprocess
import sys

import pytest

from hqbot.enrol import entries, hooks
from tests.enrol.projects import put


@pytest.fixture
def script(tmp_path, home, monkeypatch):
    """The hook of an hqbot installed under an awkward path, with the launcher pointing at it."""
    package = tmp_path / "it's here" / "hqbot"
    monkeypatch.setattr(hooks, "__file__", str(package / "enrol" / "hooks.py"))
    hooks.write_launcher(home)
    return put(package, "hook.py")


def run(handler):
    return subprocess.run(["sh", "-c", handler["command"]], input="payload", capture_output=True, text=True, env={})


def test_the_hook_gets_the_home_the_client_the_event_and_the_payload(home, script):
    script.write_text("import json, sys; print(json.dumps([*sys.argv[1:], input()])); sys.exit('noise')")
    result = run(entries.wanted("codex", home)["Stop"][0])
    assert json.loads(result.stdout) == [str(home), "codex", "Stop", "payload"]
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(("code", "seen"), [(75, 2), (0, 0), (1, 0), (2, 0)])
def test_only_the_private_exit_code_wakes_claude(home, script, code, seen):
    script.write_text(f"import sys; sys.stderr.write(sys.argv[3]); sys.exit({code})")
    result = run(entries.wanted("claude", home)["Stop"][1])
    assert (result.returncode, result.stderr) == (seen, "Wake")


@pytest.mark.parametrize("missing", ["launcher", "script", "python"])
def test_an_uninstalled_hqbot_blocks_and_wakes_nothing(home, script, missing, monkeypatch):
    if missing == "python":
        monkeypatch.setattr(sys, "executable", str(home / "gone"))
        hooks.write_launcher(home)
    else:
        (script if missing == "script" else home / entries.LAUNCHER).unlink()
    events = [handlers for client in entries.FILES for handlers in entries.wanted(client, home).values()]
    results = [run(handler) for handlers in events for handler in handlers]
    assert {(result.returncode, result.stdout) for result in results} == {(0, "")}


def test_an_upgrade_rewrites_the_launcher_and_not_the_entries(folder, home, monkeypatch):
    hooks.install(folder, home)
    monkeypatch.setattr(sys, "executable", "/opt/new/python")
    assert hooks.install(folder, home) == []
    assert (home / entries.LAUNCHER).read_text().startswith("#!/bin/sh\nexec /opt/new/python -I -S ")
