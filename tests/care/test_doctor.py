import json
import shutil
import signal
import socket
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.rigs.agents import BINARIES, drive, launch
from tests.rigs.world import HOOK_FILES, HQBOT, question, until


def report(done):
    """What is not ok, by check. Every such line must bring a fix, and a failure must show in the exit code."""
    troubles = [symptom for symptom in json.loads(done.stdout) if symptom["state"] != "ok"]
    assert all(symptom["fix"] for symptom in troubles)
    assert done.returncode == any(symptom["state"] == "fail" for symptom in troubles)
    return {one["check"]: f"{one['state']}: {one['text']} → {one['fix']}" for one in troubles}


def doctor(world, **env):
    done = world.hqbot("doctor", "--json", env=env, check=False)
    assert world.telegram.token not in done.stdout
    return report(done)


def change_json(project, name, **values):
    project.write(name, json.dumps(json.loads(project.read(name)) | values))


def test_a_healthy_machine_passes_and_the_round_trip_leaves_no_trace(world):
    project = world.project(questions=[question("First?")])
    world.hqbot("service", "install")
    world.tap(world.message("First?"), "Approve")

    assert doctor(world, HQBOT_NESTED="1") == {}
    assert "与 bot 往返一次" in world.hqbot("doctor", env={"HQBOT_LANGUAGE": "zh"}).stdout

    with closing(sqlite3.connect(world.home / "hqbot.db")) as db:
        assert db.execute("SELECT * FROM sessions").fetchall() == []
    assert "approved" in project.agent().prompt()


def test_a_bot_that_is_down_frozen_or_cut_off_from_its_hook_is_named(world):
    world.project()
    assert "hqbot run" in doctor(world)["bot"]

    world.start()
    launcher = world.home / "hqbot-hook"
    launcher.write_text("#!/bin/sh\nexec /moved/python\n")
    assert doctor(world).keys() == {"hook", "service"}
    world.bot.send_signal(signal.SIGSTOP)
    assert "does not answer" in doctor(world)["socket"]
    assert not (world.home / "missed-hooks").exists()


def test_telegrams_faults_are_told_apart(world):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        trouble = doctor(world, HQBOT_PROXY=f"http://mei:sesame@{address}")["proxy"]
        blocked = doctor(world, HQBOT_TELEGRAM_API_URL=f"http://{address}")["telegram"]
    assert "cannot be reached" in blocked and "Telegram: " not in blocked
    assert address in trouble and "sesame" not in trouble
    assert "refused" in doctor(world, HQBOT_TELEGRAM_TOKEN="1:WRONG")["telegram"]
    assert "no owner" in doctor(world, HQBOT_OWNER_ID="")["telegram"]
    assert doctor(world, HQBOT_TELEGRAM_TOKEN="")["telegram"].startswith("warn")

    world.telegram.fail_next("getUpdates", 409, n=1000)
    world.start()
    until(lambda: "409" in world.output)
    assert "409 conflict" in doctor(world)["poll"]
    world.stop()
    world.telegram.calls.clear()


def test_broken_settings_and_a_broken_registry_do_not_hide_the_rest(world):
    project = world.project()
    project.write("ACCEPTANCE.md", "```hq-checks\nquik unit true\n```\n")
    (world.home / ".env").write_text("\nHQBOT_PROXXY=x\n")
    world.policy("level = ")

    troubles = doctor(world)

    assert "line 2" in troubles["settings"] and "hq.toml" in troubles["projects"]
    assert "ACCEPTANCE.md" in troubles["files"]
    shutil.rmtree(project.path)
    assert "hqbot remove demo" in doctor(world)["files"]


def test_hooks_that_a_client_would_not_run_are_found(world):
    project, claude, codex = world.project(), *HOOK_FILES.values()
    settings = world.root / "user/.claude/settings.json"
    settings.parent.mkdir()
    settings.write_text('{"disableAllHooks": true}')
    change_json(project, codex, version=1)
    troubles = doctor(world)
    assert str(settings) in troubles["claude"] and "`version`" in troubles["codex"]

    change_json(project, claude, disableAllHooks=False)
    hooks = json.loads(project.read(codex))["hooks"] | {"SubagentStop": [{"hooks": [{"type": "http"}]}]}
    project.write(codex, json.dumps({"hooks": hooks}))
    troubles = doctor(world)
    assert "claude" not in troubles and "http" in troubles["codex"]

    project.write(claude, project.read(claude).replace("3600", "5"))
    project.write(codex, "{")
    troubles = doctor(world)
    assert "hqbot init" in troubles["claude"] and "not valid JSON" in troubles["codex"]


def test_a_codex_that_cannot_be_asked_is_a_warning(world):
    world.project()
    (world.root / "bin/codex").write_text("#!/bin/sh\necho unknown subcommand\n")
    (world.root / "bin/codex").chmod(0o755)
    assert doctor(world)["codex"].startswith("warn")


@pytest.mark.agents
def test_the_real_codexs_trust_is_read(world):
    project, config = world.project(), world.root / "home/.codex/config.toml"
    path = f"{BINARIES}:{launch.SYSTEM_PATH}:{Path(shutil.which('node')).parent}"
    env = world.env | {"PATH": f"{world.root / 'bin'}:{path}", "CODEX_HOME": str(config.parent)}
    del env["HQBOT_TELEGRAM_TOKEN"]

    def codex_trouble():
        command = launch._isolated([HQBOT, "doctor", "--json"], 60)
        return report(subprocess.run(command, cwd=world.root, env=env, capture_output=True, text=True)).get("codex")

    drive("codex", project.path, [{"say": "Hello."}], scratch=world.root)
    trusting = config.read_text()
    assert codex_trouble() is None
    config.write_text(trusting.replace('trusted_hash = "sha256:', 'trusted_hash = "sha256:0', 1))
    assert "skips 1 of the" in codex_trouble()
    config.write_text(trusting.replace("trusted_hash", "enabled = false\ntrusted_hash", 2))
    assert "skips 2 of the" in codex_trouble()
    config.write_text(f"features.hooks = false\n{trusting}")
    assert "sees none" in codex_trouble()
    config.write_text(trusting.partition("[projects.")[0])
    assert "sees none" in codex_trouble()
