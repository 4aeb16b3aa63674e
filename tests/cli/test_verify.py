"""hqbot verify, as a person or a sandboxed agent runs it."""

import json
import shutil
import signal
import subprocess

import pytest

from tests.rigs.agents import drive
from tests.rigs.world import HQBOT, acceptance_text, until


def test_the_exit_code_tells_passed_from_failed_from_not_run(world):
    demo = world.project(checks=["quick unit true", "full printer exit 3"])
    red = world.project("red", checks=["quick printer exit 3", "quick unit echo it broke; exit 2"])

    assert world.hqbot("verify", cwd=demo.path).stdout.startswith("✅ demo · quick · 1/1 passed")
    assert world.hqbot("verify", "./demo", "--tier", "full", check=False).returncode == 3
    failed = world.hqbot("verify", "red", check=False)
    assert failed.returncode == 1
    assert "it broke" in failed.stdout
    assert "| unit | quick | ❌ exit 2 |" in red.read()

    shutil.rmtree(red.path)
    everywhere = world.hqbot("verify", "--all", "--json", check=False)
    assert everywhere.returncode == 3
    assert [bool(report["problems"]) for report in json.loads(everywhere.stdout)] == [False, True]

    unknown = world.hqbot("verify", "nothing", check=False)
    assert (unknown.returncode, unknown.stderr.count("\n")) == (2, 1)


@pytest.mark.parametrize("home", ["ACCEPTANCE.md/not-a-folder", "../hidden"])
def test_an_agent_that_cannot_reach_the_home_still_gets_its_results(world, home):
    project = world.project(checks=["quick unit echo it broke; false"], files={"src/x.py": ""})
    sandbox = {"HQBOT_HOME": str(project.path / home), "CODEX_SANDBOX": "seatbelt"}

    done = world.hqbot("verify", "demo", cwd=project.path / "src", env=sandbox, check=False)
    assert done.returncode == 1
    assert all(part in done.stdout for part in ("❌ unit", "it broke", "not recorded"))
    assert "current folder" in world.hqbot("verify", "other", cwd=project.path, env=sandbox, check=False).stderr


def test_ctrl_c_ends_a_parallel_run_and_records_nothing(world):
    text = acceptance_text("# hqbot: parallel", "quick a touch ../a; sleep 600", "quick b touch ../b; sleep 600")
    project = world.project(files={"ACCEPTANCE.md": text})
    running = subprocess.Popen(
        [HQBOT, "verify"],
        cwd=project.path,
        env=world.env,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    until(lambda: (world.root / "a").exists() and (world.root / "b").exists(), 60)
    running.send_signal(signal.SIGINT)

    assert b"Traceback" not in running.communicate(timeout=30)[1]
    assert running.returncode != 0
    assert "❌" not in project.read()


@pytest.mark.agents
def test_the_real_codex_gets_its_results_inside_its_sandbox(world):
    project = world.project(checks=["quick unit echo it $((6 * 7)); false"])
    world.start()
    steps = [{"shell": f"HQBOT_HOME={world.home} {HQBOT} verify; echo code=$?"}, {"say": "Seen."}]
    # The scratch home lies in the temporary folder, which the sandbox would otherwise leave open.
    closed = [f"-csandbox_workspace_write.{name}=true" for name in ("exclude_slash_tmp", "exclude_tmpdir_env_var")]

    run = drive("codex", project.path, steps, scratch=world.root, args=("-s", "workspace-write", *closed))

    assert all(part in run.told() for part in ("❌ unit · exit 1", "it 42", "not recorded", "code=1")), run.told()[
        -2000:
    ]
