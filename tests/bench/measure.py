"""Times whole processes, each sample beside its baseline so that both see the same load."""

import statistics
import subprocess
import sys
import time

SAMPLES = 31


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def command(world, *arguments, cwd=None):
    def run():
        subprocess.run(arguments, cwd=cwd or world.root, env=world.env, stdout=subprocess.DEVNULL, check=True)

    return run


def python_baseline(world):
    return "P", command(world, sys.executable, "-c", "pass")


def git_baseline(project):
    return "G", command(project.world, "git", "status", "--porcelain", cwd=project.path)


def hook(agent, sample, *, expect="", **fields):
    """One call of the installed hook, whose answer must hold `expect`, or be empty."""

    def call():
        process = agent.spawn(sample, **fields)
        out = process.communicate()[0]
        elapsed = time.perf_counter() - process.started_at
        assert expect in out if expect else not out, out
        return elapsed

    return call


def against(baseline, name, action, *, target=None, before=None, samples=SAMPLES):
    """`action` may return its own time, to leave its preparation out."""
    unit, base = baseline
    own, bases = [], []
    for _ in range(samples + 1):
        if before:
            before()
        bases.append(seconds(base))
        started = time.perf_counter()
        own.append(action() or time.perf_counter() - started)
    median, base_median = statistics.median(own[1:]), statistics.median(bases[1:])
    note = f"{median * 1000:.1f} ms; {unit} = {base_median * 1000:.1f} ms"
    report(name, median / base_median, unit, target, note)


def milliseconds(name, samples, target=None):
    report(name, statistics.median(samples) * 1000, "ms", target)


def report(name, value, unit, target=None, note=""):
    verdict = "" if target is None else f"≤ {target} {unit}: {'met' if value <= target else 'MISSED'}"
    print(f"| {name} | {value:.{0 if value >= 20 or unit == 'ms' else 2}f} {unit} | {verdict} | {note} |", flush=True)
