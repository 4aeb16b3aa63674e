"""The guards, the task line, hand-offs and permissions, each on a small and a large input."""

import itertools
import time

from tests.bench.hooks import project_of
from tests.bench.measure import against, hook, milliseconds, python_baseline
from tests.handoff import samples
from tests.relay.inhibitors import stand_in
from tests.rigs.world import OWNER, answer_of, until
from tests.tasks.samples import CODE, task_text


def guards(world):
    project, python = project_of(world, "demo", 200), python_baseline(world)
    world.start()
    agent, edits = project.agent(), itertools.count()
    agent.prompt()
    script = "\n".join(f"cd src/pkg{n} && grep -rn value . | sort > /tmp/out{n}.txt; cd -" for n in range(200))
    heredoc = "cat > data.sql <<'END'\n" + "INSERT INTO t VALUES (1, 'drop table');\n" * 25_000 + "END"
    for name, text in (("a 200-line script", script), ("a 1 MB heredoc", heredoc)):
        against(
            python, f"PreToolUse, {name}", hook(agent, "pre_tool_use_bash", tool_input={"command": text}), samples=9
        )
    for count in (10, 1000):

        def write_tests(count=count):
            edit = next(edits)
            agent.prompt()
            agent.write("test_app.py", "".join(f"def test_{n}():\n    assert f({n}) == {edit}\n" for n in range(count)))
            agent.report(f"Step {edit}.")

        name = f"Stop passed, {count:,} changed tests read"
        against(python, name, hook(agent, "stop"), before=write_tests, samples=9)


def tasks(world):
    project, python = project_of(world, "demo", 200, init=["--level", "tasks"]), python_baseline(world)
    world.start()
    agent, edits = project.agent(), itertools.count()
    agent.prompt()
    agent.write("TASK.md", task_text(finished=True))
    written = {"file_path": str(project.path / "app.py"), "content": CODE}
    against(python, "PreToolUse, edit, in a task", hook(agent, "pre_tool_use_write", tool_input=written))
    against(python, "PostToolUse, shell, in a task", hook(agent, "post_tool_use_bash"))

    def edit():
        agent.prompt()
        agent.write("app.py", f"{CODE}# {next(edits)}\n")
        agent.report(f"Step {next(edits)}.")

    against(python, "Stop that takes a task to review", hook(agent, "stop"), before=edit, samples=9)
    assert "HUMAN_REVIEW" in world.hqbot("task").stdout


def handoffs(world):
    project = world.project(files={"data/sales.csv": samples.SALES + "oct,0\n" * 2000})
    world.hqbot("handoff", "init", cwd=project.path)
    world.start()
    for count in (1, 1000):
        figures = "".join(f"- Row {n} is 0: `data/sales.csv:{n + 5}`, measured\n" for n in range(count - 1))
        manifest = samples.manifest(file="`data/sales.csv`").replace("## Figures\n\n", f"## Figures\n\n{figures}")
        waits = []
        for n in range(9):
            time.sleep(0.5)
            name = f"_handoff/out/r{count}-{n}"
            project.write(f"{name}.md", samples.result())
            project.write(f"{name}.manifest.md", manifest)
            started = time.time()
            project.write(f"{name}.DONE", "")
            while (project.path / f"{name}.DONE").exists():
                time.sleep(0.001)
            waits.append(time.time() - started)
        milliseconds(f"Hand-off signalled → checked, {count:,} cited", waits)
    assert world.hqbot("handoff").stdout.count("awaits its review") == 18


def permissions(world):
    agent = world.project().agent()
    world.start(PATH=stand_in(world.root))
    world.hqbot("away", "on")
    agent.prompt()
    to_card, to_agent = [], []
    for n in range(9):
        time.sleep(2.5)  # Telegram takes about one message a second, and the card is edited too
        started = time.time()
        request = agent.spawn("permission_request_bash", tool_input={"command": f"make target{n}"})
        card = until(lambda n=n: world.messages(f"target{n}"))[0]
        to_card.append(card.sent_at - started)
        tap = world.telegram.tap(OWNER, card, "Allow")
        assert answer_of(request)
        to_agent.append(time.time() - tap.at)
    milliseconds("Permission request → card sent", to_card)
    milliseconds("Allow tapped → hook answers", to_agent)
