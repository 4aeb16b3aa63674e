"""hqbot as users get it: built, installed in a fresh environment, and far from this checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.care import standin
from tests.rigs import world as rig

pytestmark = [pytest.mark.install, pytest.mark.timeout(900)]
CHECKOUT = Path(__file__).parents[2]


def run(*command, cwd=None):
    env = os.environ | {"PIP_CONSTRAINT": str(CHECKOUT / "constraints.txt")}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit(source):
    run("git", "add", "-A", cwd=source)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Release", cwd=source)


def install(venv, what):
    if not venv.exists():
        run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/python", "-m", "pip", "install", "--quiet", "--no-compile", "--upgrade", what)
    return str(venv / "bin/hqbot")


@pytest.fixture
def source(world):
    """A repository that holds the checkout as it stands, committed or not."""
    folder = world.root / "source"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT).split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    run("git", "init", "-q", cwd=folder)
    commit(folder)
    return folder


def does_its_main_job(world, project):
    world.hqbot("service", "install")
    agent = project.agent()
    agent.prompt()
    agent.write("app.py", "bad = 1\n")
    assert "❌ unit" in agent.stop()
    agent.write("app.py", f"good = '{agent.session}'\n")
    agent.report(f"Mended in {agent.session}.", rig.question(agent.session))
    assert agent.stop() == ""
    world.message(f"· {agent.session}")
    assert {symptom["state"] for symptom in json.loads(world.hqbot("doctor", "--json").stdout)} == {"ok"}


def test_a_wheel_and_a_git_url_both_work_and_neither_a_move_nor_an_upgrade_changes_the_hooks(
    world, source, monkeypatch
):
    # `build` makes the wheel from the source archive, so that is tested too.
    run(sys.executable, "-m", "build", "--outdir", world.root / "dist", source)
    [wheel] = (world.root / "dist").glob("*.whl")
    first, second = world.root / "wheel env", world.root / "git-env"
    monkeypatch.setattr(rig, "HQBOT", install(first, wheel))
    project = world.project()
    hooks = {name: project.read(name) for name in rig.HOOK_FILES.values()}
    does_its_main_job(world, project)
    ships_its_files(world, first)

    monkeypatch.setattr(rig, "HQBOT", install(second, f"git+file://{source}"))
    standin.stop(world.root / "user")
    shutil.rmtree(first)
    does_its_main_job(world, project)
    ships_its_files(world, second)

    (source / "hqbot/__init__.py").write_text('__version__ = "99.0"\n')
    commit(source)
    install(second, f"git+file://{source}")
    shutil.rmtree(source)
    assert world.hqbot("--version").stdout == "hqbot 99.0\n"
    does_its_main_job(world, project)
    world.hqbot("init", project.path)
    assert {name: project.read(name) for name in hooks} == hooks


def ships_its_files(world, venv):
    for language, name in (("en", "PROTOCOL.md"), ("zh", "PROTOCOL.zh.md")):
        printed = world.hqbot("protocol", env={"HQBOT_LANGUAGE": language}).stdout
        assert printed == (CHECKOUT / "protocol" / name).read_text()
    assert (world.root / "demo/DECISIONS.md").read_text().startswith("# ")
    assert str(venv) in (world.home / "hqbot-hook").read_text()
    assert standin.read_unit(world.root / "user/.config/systemd/user/hqbot.service")[0][0].startswith(str(venv))
    [plist] = venv.glob("lib/*/site-packages/hqbot/shipped/deploy/hqbot.plist")
    assert plist.read_text() == (CHECKOUT / "deploy/hqbot.plist").read_text()
