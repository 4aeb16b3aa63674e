"""Hand-off through the real bot process, the terminal, the installed hooks and the fake Telegram."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.handoff import samples
from tests.rigs.world import until


@pytest.fixture
def project(world):
    return world.project(files={"data/sales.csv": samples.SALES})


def write_delivery(writer, total="1,250"):
    writer.write("_handoff/out/q3.md", samples.result(total))
    writer.write("_handoff/out/q3.manifest.md", samples.manifest(total))


def sandboxed(world, project, *arguments, **options):
    no_home = {"HQBOT_HOME": str(project.path / "app.py" / "home")}
    return world.hqbot("handoff", *arguments, cwd=project.path / "data", env=no_home, **options)


def test_two_agents_go_from_reject_to_accept_by_files_alone(world, project):
    world.start()
    author, reviewer = project.agent("codex"), project.agent("claude")
    assert "_handoff" not in reviewer.begin()
    world.hqbot("handoff", "init", cwd=project.path)
    assert "hqbot handoff submit" in author.begin()

    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(sandboxed, world, project, "wait", "--timeout", 60)
        author.prompt()
        write_delivery(author, "1,520")
        sandboxed(world, project, "submit", "q3")
        assert "Review the delivery “q3”" in waiting.result().stdout
    assert author.stop() == ""
    assert "hand-off q3: awaits its review" in world.hqbot("brief").stdout

    def review(verdict):
        reviewer.prompt()
        reviewer.write("_handoff/review/q3.md", samples.review(verdict))
        reviewer.shell("touch _handoff/review/q3.DONE")
        until(lambda: not (project.path / "_handoff/review/q3.DONE").exists())
        assert reviewer.stop() == ""

    review("reject")
    assert samples.DEFECT not in reviewer.prompt()
    assert reviewer.stop() == ""
    assert samples.DEFECT in author.prompt()
    write_delivery(author)
    author.shell("touch _handoff/out/q3.DONE")
    assert samples.DEFECT in sandboxed(world, project, "wait").stdout
    assert author.stop() == ""
    review("accept")

    message = world.message("✅ demo · hand-off q3 accepted", "Claude Code in round 2", "Not verified\n- The currency.")
    assert message.silent and len(world.messages("q3")) == 1
    [listed] = json.loads(world.hqbot("handoff", "--json").stdout)
    assert (listed["state"], listed["author"], listed["reviewer"]) == ("accepted", "Codex", "Claude Code")

    project.write("_handoff/inbox/basis.md", "Gross or net?")
    world.say("net", reply_to=world.message("📨 demo#1 · Gross or net?"))
    until((project.path / "_handoff/inbox/basis.ruling.md").exists)
    assert "Gross or net?”): net" in author.prompt()


def test_the_file_route_works_with_the_bot_down_and_counts_at_its_start(world, project):
    world.hqbot("handoff", "init")
    project.write("_handoff/out/q3.md", samples.result())
    refused = sandboxed(world, project, "submit", "q3", check=False)
    assert refused.returncode == 1 and "q3.manifest.md is missing" in refused.stderr
    assert sandboxed(world, project, "wait", "--timeout", 0, check=False).returncode == 1

    write_delivery(project)
    sandboxed(world, project, "submit", "_handoff/out/q3.md")
    assert "Review the delivery" in sandboxed(world, project, "wait").stdout
    project.write("_handoff/review/q3.md", samples.review())
    sandboxed(world, project, "submit", "q3", "--review")

    world.start().message("q3 accepted", "the reviewer may be the author")


@pytest.mark.parametrize("kills", [1, 2])
def test_a_review_cut_off_by_kill_9_is_run_again_but_not_endlessly(world, project, kills):
    runs = world.root / "runs"
    runs.touch()
    (world.root / "review").write_text(samples.review())
    world.policy(f'reviewer = "echo >> ../runs; [ $(wc -l < ../runs) -gt {kills} ] || sleep 600; cat ../review"')
    world.hqbot("handoff", "init")
    write_delivery(project)
    project.write("_handoff/out/q3.DONE", "")
    for run in range(1, kills + 1):
        world.start()
        until(lambda run=run: len(runs.read_text()) == run)
        world.stop(signal.SIGKILL)

    world.start().message("q3 accepted" if kills == 1 else "q3 not reviewed")
    assert len(runs.read_text()) == 2
    assert len(world.messages("q3")) == 1
    until(lambda: (project.path / "_handoff/review/q3.brief.md").exists() == (kills == 2))
