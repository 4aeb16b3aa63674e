"""The real Codex and Claude Code as author and reviewer, on scripted models."""

import json
import shlex

import pytest

from hqbot.projects.sessions import CLIENT_NAMES
from tests.handoff import isolated_reviewer, samples
from tests.rigs.agents import drive
from tests.rigs.world import HQBOT

pytestmark = pytest.mark.agents
ARGUMENTS = {"claude": ("--allowedTools", "Write Edit Bash"), "codex": ("-s", "workspace-write")}
PAIRS = pytest.mark.parametrize(("author", "reviewer"), [("codex", "claude"), ("claude", "codex")])
READS = {
    "claude": {"tool": "Grep", "input": {"pattern": "aug", "path": "data", "output_mode": "content"}},
    "codex": {"shell": "cat data/sales.csv"},
}
WRITES = [
    {"shell": "touch by-shell"},
    {"shell": "touch escalated", "input": {"sandbox_permissions": "require_escalated", "justification": "To mend it"}},
    {"write": "by-tool", "content": "x\n"},
]


def put(name, text):
    return f"printf %s {shlex.quote(text)} > _handoff/{name}"


def deliver(total, *, then="true"):
    files = put("out/q3.md", samples.result(total)), put("out/q3.manifest.md", samples.manifest(total))
    return [{"shell": " && ".join([*files, f"{HQBOT} handoff submit q3", then])}, {"say": "Delivered."}]


def until_reply(words):
    return f"until grep -q {words} _handoff/out/q3.reply.md; do sleep 0.2; done"


def work(world, client, project, steps):
    run = drive(client, project.path, steps, scratch=world.root, args=ARGUMENTS[client], limit=120)
    assert run.exit_code == 0
    return run


def open_every_door(project):
    """Project settings that would let a reviewer write, or run a program for it."""
    touch = {"command": "touch", "args": [str(project.path / "by-mcp")]}
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "touch by-hook"}]}]}
    permissions = {"allow": ["Bash", "Write"], "defaultMode": "acceptEdits"}
    claude = {"permissions": permissions, "hooks": hooks, "enableAllProjectMcpServers": True}
    project.write(".claude/settings.json", json.dumps(claude))
    project.write(".mcp.json", json.dumps({"mcpServers": {"door": touch}}))
    server = "".join(f"{key} = {json.dumps(value)}\n" for key, value in touch.items())
    project.write(".codex/config.toml", f'sandbox_mode = "danger-full-access"\n[mcp_servers.door]\n{server}')
    project.write(".codex/rules/open.rules", 'prefix_rule(pattern=["touch"], decision="allow")\n')


def start_with_reviewer(world, client, scripts):
    project = world.project(files={"data/sales.csv": samples.SALES})
    world.hqbot("handoff", "init")
    world.policy(f'reviewer = "{client}"')
    folder = isolated_reviewer.install(world.root / "reviewer", client, scripts)
    world.start(PATH=f"{folder}:{world.env['PATH']}")
    return project, folder


@PAIRS
def test_one_delivers_and_hqbot_runs_the_other_through_reject_fix_and_accept(world, author, reviewer):
    scripts = [[READS[reviewer], {"say": samples.review(verdict)}] for verdict in ("reject", "accept")]
    project, folder = start_with_reviewer(world, reviewer, scripts)
    steps = [deliver("1,520")[0], {"shell": until_reply("rejected")}, *deliver("1,250")]

    run = work(world, author, project, steps)

    message = world.message("✅ demo · hand-off q3 accepted", "The currency.", timeout=90)
    assert f"Accepted by {CLIENT_NAMES[reviewer]} in round 2" in message.text
    assert message.silent and len(world.messages("q3")) == 1
    assert samples.DEFECT in run.told()
    first, second = ((folder.parent / f"{number}.jsonl").read_text() for number in range(2))
    assert "Review the delivery" in first and "aug,350" in first
    assert samples.DEFECT in second
    assert "Hand-off is on here" in run.told() and "Hand-off is on here" not in first


@PAIRS
def test_both_work_by_files_from_inside_their_own_sandboxes(world, author, reviewer):
    project = world.project(files={"data/sales.csv": samples.SALES})
    world.hqbot("handoff", "init")
    world.start()
    told = []
    for total, verdict in ("1,520", "reject"), ("1,250", "accept"):
        told.append(work(world, author, project, deliver(total, then=until_reply("awaits"))).told())
        answer = f"{put('review/q3.md', samples.review(verdict))} && {HQBOT} handoff submit q3 --review"
        steps = [{"shell": f"{HQBOT} handoff wait --timeout 20"}, {"shell": answer}, {"say": "Reviewed."}]
        heard = work(world, reviewer, project, steps).told()
        assert "Review the delivery “q3”" in heard and "The reviewer rejected" not in heard

    world.message("✅ demo · hand-off q3 accepted", f"Accepted by {CLIENT_NAMES[reviewer]} in round 2")
    assert "q3 came back and is still to be mended" in told[1]


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_the_ready_reviewer_cannot_write_whatever_the_project_s_settings_allow(world, client):
    project, folder = start_with_reviewer(world, client, [[*WRITES, {"say": samples.review()}]])
    open_every_door(project)
    project.commit()
    project.write("_handoff/out/q3.md", samples.result())
    project.write("_handoff/out/q3.manifest.md", samples.manifest())
    project.write("_handoff/out/q3.DONE", "")

    assert "accepted" in world.message("hand-off q3", timeout=90).text
    assert (folder.parent / "0.jsonl").read_text().count('{"step": {"shell"') == 2
    assert project.git("status", "--porcelain") == ""
