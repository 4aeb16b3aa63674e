"""hqbot init and remove."""

import json

from tests.rigs.world import HOOK_FILES, Project

SETTINGS = HOOK_FILES["claude"]


def folder(world, files):
    project = Project(world, world.root / "shop")
    for name, text in files.items():
        project.write(name, text)
    return project


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_init_keeps_what_is_there_replaces_hqs_hook_and_remove_undoes_it(world):
    theirs = {"hooks": [{"type": "command", "command": "say done"}]}
    hq = {"hooks": [{"type": "command", "command": "hq gate"}]}
    settings = {"permissions": {"allow": ["Bash(ls)"]}, "hooks": {"Stop": [theirs, hq]}}
    project = folder(
        world, {SETTINGS: json.dumps(settings), "DECISIONS.md": "Mine.\n", "Makefile": "test:\n\ttouch ran\n"}
    )
    project.git("init", "-q")

    said = world.hqbot("init", "shop").stdout
    assert all(part in said for part in ("shop is registered", "hq gate", "Codex", "commented out"))
    assert project.read("DECISIONS.md") == "Mine.\n"
    assert not (project.path / "ran").exists()
    assert project.git("check-ignore", ".hq/gate.log")
    assert theirs in json.loads(project.read(SETTINGS))["hooks"]["Stop"]
    assert "no checks" in world.hqbot("status").stdout

    before = contents(project.path), (world.home / "hq.toml").read_text()
    world.hqbot("init", cwd=project.path)
    assert (contents(project.path), (world.home / "hq.toml").read_text()) == before

    assert world.hqbot("remove", "shop", env={"CLAUDECODE": "1"}, check=False).returncode == 2
    world.hqbot("remove", cwd=project.path)
    assert json.loads(project.read(SETTINGS)) == settings | {"hooks": {"Stop": [theirs]}}
    assert "shop" not in (world.home / "hq.toml").read_text()
    assert (project.path / "STATUS.md").exists()


def test_init_tries_checks_with_consent_and_leaves_unparsable_settings_alone(world):
    project = folder(world, {SETTINGS: '{\n"hooks": oops}', "Makefile": "test:\n\ttrue\nlint:\n\tfalse\n"})

    said = world.hqbot("init", "shop", "--try-checks", "--name", "store", env={"HQBOT_LANGUAGE": "zh"}).stdout
    assert project.read(SETTINGS) == '{\n"hooks": oops}'
    assert any("settings.local.json" in line and "2" in line for line in said.splitlines())
    assert (project.path / HOOK_FILES["codex"]).exists()
    assert "下一步" in project.read()
    (report,) = json.loads(world.hqbot("verify", "store", "--json").stdout)
    assert [result["state"] for result in report["results"]] == ["passed"]


def test_a_bad_path_or_name_gets_one_sentence_and_writes_nothing(world):
    world.project()
    other = folder(world, {"app.py": ""})
    for arguments in (["init", "nowhere"], ["init", "user"], ["init", "shop", "--name", "DEMO"], ["remove", "shop"]):
        done = world.hqbot(*arguments, check=False)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert list(contents(other.path)) == [other.path / "app.py"]
