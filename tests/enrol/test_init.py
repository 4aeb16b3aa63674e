def test_init_in_a_worktree_mends_its_project_and_adds_no_second_one(world):
    project = world.project()
    project.git("worktree", "add", "-q", str(world.root / "side"))
    (project.path / ".claude/settings.local.json").unlink()
    (project.path / ".codex/hooks.json").write_text("{")
    said = world.hqbot("init", "side").stdout
    assert "demo is registered" in said and "Hooks: Claude Code.\n" in said
    assert (project.path / ".claude/settings.local.json").exists()
    assert (world.home / "hq.toml").read_text().count("[[projects]]") == 1


def test_an_agent_cannot_make_part_of_a_project_a_project_with_no_checks(world):
    part = world.project().path / "api"
    part.mkdir()
    refusal = world.hqbot("init", part, env={"CLAUDECODE": "1"}, check=False)
    assert refusal.returncode == 2 and "owner's" in refusal.stderr
    assert list(part.iterdir()) == []
    assert "api is registered" in world.hqbot("init", part).stdout
