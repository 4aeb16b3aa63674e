"""What the owner waits for in a terminal, and what an idle bot costs."""

import itertools
import shutil
import sys
import time

import psutil

from tests.bench import chat
from tests.bench.measure import against, command, python_baseline, report, seconds
from tests.rigs.world import HQBOT, question

IDLE_SECONDS = 60


def projects(world, count, *, questions):
    """Verified projects of 20 files each."""
    files = {f"src/module{n}.py": f"value = {n}\n" for n in range(20)}
    asked = [question(f"Is variant {n} right?") for n in range(questions)]
    first = world.project("project0", questions=asked, files=files)
    for n in range(1, count):
        shutil.copytree(first.path, world.root / f"project{n}")
        world.policy(f'[[projects]]\npath = "{world.root / f"project{n}"}"')
    world.hqbot("verify", "--all")
    time.sleep(2)


def few(world):
    projects(world, 5, questions=8)
    python = python_baseline(world)
    against(python, "`status`, 5 projects, no bot", command(world, HQBOT, "status"), samples=9)
    libraries = command(world, sys.executable, "-c", "import pydantic_settings, typer, rich.console")
    against(python, "Importing pydantic-settings, typer and rich alone", libraries, samples=9)
    world.start()
    ids = (f"project{project}#{number}" for project, number in itertools.product(range(5), range(1, 9)))
    against(python, "`todo --all`, 5 projects", command(world, HQBOT, "todo", "--all"), target=3)
    against(python, "`status`, 5 projects", command(world, HQBOT, "status"), target=3)
    against(python, "`ok`, 5 projects", lambda: command(world, HQBOT, "ok", next(ids))(), target=3)
    for arguments in (["brief"], ["log"], ["stats"], ["task"], ["handoff"], ["explain", "ls"], ["verify", "project0"]):
        against(python, f"`{arguments[0]}`, 5 projects", command(world, HQBOT, *arguments), samples=9)


def many(world):
    projects(world, 200, questions=2)
    python = python_baseline(world)
    report("The bot starts, 200 projects", seconds(world.start), "s")
    time.sleep(5)
    against(python, "`status`, 200 projects", command(world, HQBOT, "status"), target=15, samples=15)
    against(python, "`brief`, 200 projects", command(world, HQBOT, "brief"), target=15, samples=15)
    against(python, "`todo --all`, 200 projects", command(world, HQBOT, "todo", "--all"), samples=15)
    chat.replies(world, "200 projects", "/status", "/brief")
    bot = psutil.Process(world.bot.pid)
    time.sleep(5)
    before = sum(bot.cpu_times()[:4])
    time.sleep(IDLE_SECONDS)
    report("Idle with 200 projects, one core", (sum(bot.cpu_times()[:4]) - before) / IDLE_SECONDS * 100, "%", 0.5)
    report("Idle with 200 projects, resident memory", bot.memory_info().rss / 1e6, "MB", 100)
