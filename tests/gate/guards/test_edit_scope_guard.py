import json

from hqbot.gate import declared
from hqbot.gate.declared import Declared
from hqbot.gate.event import Moment, Tool
from hqbot.gate.guards import scope

LOCAL = ".claude/settings.local.json"


def refused(bench, names, cwd=None):
    return [name for name in names if bench.edit(name, cwd)]


def test_with_no_scope_only_git_the_hooks_and_hqbots_home_are_refused(bench):
    free = ["src/a.py", ".gitignore", ".github/ci.yml", ".claude/commands/x.md", "../other/a", "../user/.hqbot-notes"]
    kept = [".git/config", "src/../.git/hooks/pre-commit", "vendor/lib/.git/HEAD", ".GIT/config", "../other/.git/HEAD"]
    kept += [LOCAL, ".claude/settings.json", ".codex/hooks.json", ".codex/config.toml"]
    kept += [f"../user/{name}" for name in (".claude/settings.json", ".codex/hooks.json", ".codex/config.toml")]
    kept += ["../user/.hqbot/hq.toml", "../user/.hqbot/hqbot-hook"]
    assert refused(bench, free + kept) == kept


def test_a_scope_admits_its_globs_the_protocols_files_and_scratch_space(bench):
    bench.policy('scope = ["./src", "*.md", "!src/vendor/**"]', 'protect = ["src/keys/", "*.md"]')
    free = ["src/deep/a.py", "STATUS.md", "TASK.md", "_handoff/x/a.txt", "/tmp/scratch.py"]
    free += [str(bench.user / ".claude/plans/plan.md")]
    kept = ["setup.py", "src/../setup.py", "src2/a.py", "src/vendor/a.py", "src/keys/a.pem", "README.md"]
    kept += ["../beside.py", "/etc/hosts", str(bench.user / ".bashrc")]
    assert refused(bench, free + kept) == kept
    assert "setup.py is not yours to edit: it is outside the scope (./src, *.md" in bench.edit("setup.py")


def test_the_projects_scope_and_the_tasks_must_both_allow_a_path(bench):
    bench.policy('scope = ["src/**", "docs/**"]')
    declared.save(bench.folder, Declared(scope=["src/**", "tests/**"]))
    paths = ["src/a.py", "docs/a.md", "tests/a.py", "ACCEPTANCE.md", "DECISIONS.md"]
    assert scope.outside(bench.folder, paths) == refused(bench, paths) == ["docs/a.md", "tests/a.py"]


def test_globs_work_as_people_type_them(bench):
    bench.policy('scope = ["{src,lib}/**/*.{ts,tsx}", "app/[id]/", "v[12].txt"]')
    paths = ["src/a/b.tsx", "lib/c.ts", "app/[id]/page.js", "v1.txt", "lib/c.js", "v3.txt"]
    assert scope.outside(bench.folder, paths) == ["lib/c.js", "v3.txt"]


def test_a_malformed_glob_matches_nothing_and_leaves_the_others_in_force(bench):
    declared.save(bench.folder, Declared(scope=["!", "lib\\", "src/", "app/[user-id]/"]))
    assert refused(bench, ["src/a.py", "app/[user-id]/page.js", "lib/a.py"]) == ["lib/a.py"]


def test_a_link_is_judged_by_where_it_leads(bench):
    bench.policy('scope = ["src/**"]', 'protect = ["src/locked"]')
    links = {"up": "..", "git": "../.git", "away": bench.root, "dangling": "../new.py", "locked": "app.py"}
    for name, target in (links | {"alias": "app.py"}).items():
        (bench.path / "src" / name).symlink_to(target)
    kept = ["src/up/setup.py", "src/git/config", "src/away/a.py", "src/dangling", "src/locked", "src/git/../a.py"]
    assert refused(bench, ["src/alias", "src/up/src/a.py", *kept]) == kept


def test_hook_settings_that_are_a_link_into_dotfiles_are_protected_there_too(bench):
    (bench.user / ".claude").mkdir()
    (bench.user / ".claude/settings.json").symlink_to(bench.user / "dotfiles/claude.json")
    assert "configures the hooks" in bench.edit(bench.user / "dotfiles/claude.json")


def test_a_worktree_has_the_same_scope_and_its_git_records_are_protected(bench):
    bench.policy('scope = ["src/**"]')
    twin = bench.path / ".claude/worktrees/twin"
    bench.git("worktree", "add", "-q", str(twin))
    kept = [".git", "setup.py", "../../../.git/worktrees/twin/HEAD", f"../../../{LOCAL}"]
    assert refused(bench, ["src/a.py", "STATUS.md", *kept], twin) == kept
    assert not bench.edit(twin / "src/a.py")


def test_shell_writes_and_deletions_are_caught_at_stop_until_undone(bench):
    bench.policy('scope = ["lib/**"]')
    bench.write("owners-draft.txt", "there before the turn")
    bench.begin_work()
    bench.write("lib/new.py", "")
    bench.write("setup.py", "")
    (bench.path / "src/app.py").unlink()

    named = [line.split()[0] for line in bench.stop().splitlines() if "changed in this turn" in line]
    assert named == ["setup.py", "src/app.py"]
    (bench.path / "setup.py").unlink()
    bench.git("restore", "src/app.py")
    assert bench.stop() == ""


def test_deleting_an_untracked_protected_file_is_caught(bench):
    bench.policy('protect = ["notes.txt"]')
    bench.write("notes.txt", "the owner's")
    bench.begin_work()
    (bench.path / "notes.txt").unlink()
    assert "notes.txt changed in this turn, but the owner has protected it" in bench.stop()


def test_what_a_merge_brings_is_not_the_agents_but_what_it_commits_is(bench):
    bench.policy('scope = ["lib/**"]')
    bench.git("switch", "-qc", "theirs")
    bench.write("docs/theirs.md", "")
    bench.write("tests/test_old.py", "def test_old():\n    assert True\n")
    (bench.path / "src/app.py").unlink()
    bench.commit("2020-02-01T00:00:00Z")
    bench.git("switch", "-q", "main")

    bench.begin_work()
    bench.git("merge", "-q", "--no-ff", "-m", "Merge", "theirs")
    assert bench.stop() == ""

    bench.begin_work()
    bench.write("docs/mine.md", "")
    bench.commit()
    assert "docs/mine.md changed" in bench.stop()


def test_hooks_removed_or_switched_off_in_a_turn_are_noticed_but_new_permissions_are_not(bench):
    settings = json.loads((bench.path / LOCAL).read_text())
    bench.begin_work()
    bench.write(LOCAL, json.dumps(settings | {"permissions": {"allow": ["Bash(make)"]}}))
    assert bench.stop() == ""

    without_one = {"hooks": settings["hooks"] | {"PreToolUse": []}}
    for name, text, mended in [
        (LOCAL, json.dumps(without_one), json.dumps(settings)),
        (LOCAL, json.dumps(settings | {"disableAllHooks": True}), json.dumps(settings)),
        (LOCAL, "{ broken", json.dumps(settings)),
        ("../user/.claude/settings.json", '{"disableAllHooks": true}', "{}"),
        ("../user/.codex/config.toml", "[features]\nhooks = false", ""),
    ]:
        bench.begin_work()
        bench.write(name, text)
        at_once = bench.event(Moment.AFTER_TOOL, Tool("Bash", {}, command=f"edit {name}")).refusal
        assert "hooks were removed or switched off" in at_once
        assert at_once in bench.stop()
        bench.write(name, mended)
        assert bench.stop() == ""


def test_warn_tells_without_refusing_and_the_gate_level_is_silent(bench):
    bench.policy('guards.edit_scope_guard = "warn"')
    assert bench.edit(".git/config") == ""
    assert len(bench.tickets("warn")) == 1
    bench.policy('level = "gate"')
    assert bench.edit(".git/config") == ""
    assert len(bench.tickets("warn")) == 1
