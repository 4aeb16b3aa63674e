"""A running bot carries out the daily commands for the terminal."""

import signal
import subprocess

import psutil

from tests.rigs.world import HQBOT, until


def test_verify_runs_in_the_bot_with_the_callers_environment_but_an_agents_stays_with_the_agent(world):
    project = world.project(checks=["quick who echo $PPID $FLAVOUR > .hq/who; exit 1"])
    world.start()

    done = world.hqbot("verify", env={"FLAVOUR": "mint"}, check=False)
    assert (done.returncode, done.stdout.count("❌ who")) == (1, 1)
    assert project.read(".hq/who").split() == [str(world.bot.pid), "mint"]

    assert world.hqbot("verify", env={"CLAUDECODE": "1"}, check=False).returncode == 1
    assert int(project.read(".hq/who")) != world.bot.pid


def test_ctrl_c_ends_the_check_in_the_bot_and_records_no_failure(world):
    project = world.project(checks=["quick slow echo $$ > .hq/pid; sleep 100"])
    world.start()
    terminal = subprocess.Popen([HQBOT, "verify"], cwd=project.path, env=world.env, stderr=subprocess.PIPE)
    pid = int(until(lambda: (project.path / ".hq/pid").exists() and project.read(".hq/pid")))

    terminal.send_signal(signal.SIGINT)

    assert (terminal.communicate(timeout=20)[1], terminal.returncode) == (b"", 130)
    until(lambda: not psutil.pid_exists(pid))
    assert "not run yet" in world.hqbot("status").stdout
