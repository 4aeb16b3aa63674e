"""What an agent waits for."""

import itertools
import time

from tests.bench.measure import against, command, git_baseline, hook, python_baseline, report, seconds
from tests.rigs.world import HQBOT, acceptance_text

COMMAND = {"command": "cd src && pytest -q tests/test_api.py 2>&1 | tail -20"}
CHECK = ["quick unit true"]


def project_of(world, name, count, **options):
    files = {f"src/pkg{n // 100}/module{n % 100}.py": f"value = {n}\n" * 20 for n in range(count)}
    project = world.project(name, checks=CHECK, files=files, **options)
    time.sleep(2)  # git rereads files that are as young as its index
    project.git("status")
    return project


def after_a_tool(agent):
    return lambda: (agent.prompt(), agent.shell("true"))


def small(world):
    project, python = project_of(world, "demo", 200), python_baseline(world)
    agent, edits = project.agent(), itertools.count()

    def edit():
        agent.prompt()
        agent.write("app.py", f"good = {next(edits)}\n# edited\n")

    against(python, "Any hook, bot down", hook(agent, "pre_tool_use_bash"), target=1.3)
    world.start()
    stop = hook(agent, "stop")
    against(python, "Stop, a tool ran but nothing changed, 200 files", stop, target=2, before=after_a_tool(agent))
    before_shell = hook(agent, "pre_tool_use_bash", tool_input=COMMAND)
    against(python, "PreToolUse, shell, default guards", before_shell, target=1.5, before=agent.prompt)
    written = {"file_path": str(project.path / "app.py"), "content": "x = 1\n" * 200}
    against(
        python, "PreToolUse, edit, default guards", hook(agent, "pre_tool_use_write", tool_input=written), target=1.5
    )
    denied = hook(agent, "pre_tool_use_bash", expect="deny", tool_input={"command": "git reset --hard"})
    against(python, "PreToolUse, denied", denied)
    against(python, "PostToolUse", hook(agent, "post_tool_use_bash"))
    agent.stop()
    against(python, "UserPromptSubmit, 200 files", hook(agent, "user_prompt_submit"))
    against(python, "SessionStart", hook(agent, "session_start", expect="STATUS.md"))
    rejected = hook(agent, "stop", expect="block")
    against(python, "Stop rejected after an edit, one trivial check, 200 files", rejected, target=3.9, before=edit)


def large(world):
    project = project_of(world, "demo", 50_000)
    world.start()
    agent, python, git, edits = project.agent(), python_baseline(world), git_baseline(project), itertools.count()
    stop = hook(agent, "stop")

    def edit():
        agent.prompt()
        agent.write("app.py", f"good = {next(edits)}\n# edited\n")

    against(git, "Stop, a tool ran but nothing changed, 50,000 files", stop, target=1.0, before=after_a_tool(agent))
    against(python, "Stop after a turn that only talked, 50,000 files", stop, target=1.5, before=agent.prompt)
    against(git, "UserPromptSubmit, 50,000 files", hook(agent, "user_prompt_submit"))
    against(
        git, "Stop rejected after an edit, 50,000 files", hook(agent, "stop", expect="block"), before=edit, samples=9
    )
    against(git, "`status`, 50,000 files", command(world, HQBOT, "status"), samples=9)
    twin = project.path.with_name("twin")
    project.git("clone", "-q", ".", str(twin))
    report("`init`, a fresh clone of 50,000 files", seconds(command(world, HQBOT, "init", twin)), "s")


def parallel(world):
    fence = acceptance_text("# hqbot: parallel", *(f"quick wait{n} sleep 1" for n in range(3)))
    project = world.project(files={"ACCEPTANCE.md": fence})
    world.start()
    agent, stops = project.agent(), []
    for n in range(5):
        agent.prompt()
        agent.write("app.py", f"good = {n}\n# edited\n")
        agent.report(f"Step {n}.")
        stops.append(hook(agent, "stop")())
    report("Three 1 s checks in a parallel fence, at Stop", sorted(stops)[2], "s", 1.2)
    runs = sorted(seconds(lambda: world.hqbot("verify")) for _ in range(5))
    report("Three 1 s checks in a parallel fence, `verify`", runs[2], "s", 1.2)
