import os
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from hqbot import limits
from hqbot.errors import HqError
from hqbot.projects import process
from tests.rigs.world import until

# Leaves two children that hold the output pipe, one of them in a session of its own, and notes their ids.
_DETACH = "import subprocess as s; print(s.Popen(['sleep', '300'], start_new_session=True, stdout=2).pid)"
LITTER = f'sleep 300 & echo $! > draft; {sys.executable} -c "{_DETACH}" >> draft; mv draft pids'


def run(command, folder, **options):
    return process.run(command, **{"cwd": folder, "env": {"PATH": os.defpath}, "timeout": 60, "log": None} | options)


def litter_ends(folder):
    def alive(pid):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE

    in_group, detached = (folder / "pids").read_text().split()
    return until(lambda: not alive(in_group) and not alive(detached))


def test_output_is_merged_in_order_and_logged(tmp_path):
    outcome = run("echo $A; echo two >&2; [[ -n $A ]] && exit 3", tmp_path, env={"A": "one"}, log=tmp_path / "a/log")
    assert (outcome.exit_code, outcome.timed_out, outcome.output) == (3, False, "one\ntwo\n")
    assert (tmp_path / "a/log").read_text() == "one\ntwo\n"


def test_the_callers_environment_is_not_passed_on(tmp_path, monkeypatch):
    monkeypatch.setenv("HQBOT_TELEGRAM_TOKEN", "secret")
    assert "secret" not in run("env", tmp_path).output


def test_colours_and_progress_are_cleaned_away(tmp_path):
    command = r"printf '\033[31mred\033[0m\r\n10%%\r\033[K100%%\n\033]0;title\007\377end'"
    assert run(command, tmp_path).output == "red\n100%\n\ufffdend"


def test_the_tail_is_bounded_in_lines_and_characters():
    outcome = process.Outcome(1, False, 0, "one\ntwo\nthree\n\n")
    assert (outcome.tail(lines=2), outcome.tail(characters=3)) == ("two\nthree", "ree")


def test_input_of_any_size_is_sent_and_closed_and_need_not_be_read(tmp_path):
    text = "字" * 300_000
    assert run("cat", tmp_path, stdin=text).output == text
    assert run("true", tmp_path, stdin=text).exit_code == run("cat", tmp_path).exit_code == 0


def test_a_flood_keeps_its_head_and_tail_in_flat_memory(tmp_path):
    tracemalloc.start()
    outcome = run("echo first; yes flood | head -c 200000000; echo last", tmp_path, log=tmp_path / "log")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert outcome.output.startswith("first\n") and outcome.output.endswith("last\n")
    assert (tmp_path / "log").stat().st_size <= limits.CHECK_LOG_BYTES
    assert peak < 10 * limits.CHECK_LOG_BYTES


def test_undecodable_output_stays_within_the_limit(tmp_path):
    outcome = run(r"head -c 1500000 /dev/zero | tr '\0' '\377'", tmp_path)
    assert limits.MIB < len(outcome.output.encode()) <= limits.CHECK_LOG_BYTES


def test_a_link_at_the_logs_place_is_replaced_and_an_unwritable_log_is_no_error(tmp_path):
    (tmp_path / "precious").write_text("mine")
    (tmp_path / "log").symlink_to("precious")
    run("echo out", tmp_path, log=tmp_path / "log")
    assert run("echo out", tmp_path, log=tmp_path / "precious/log").output == "out\n"
    assert [(tmp_path / name).read_text() for name in ("precious", "log")] == ["mine", "out\n"]


def test_death_by_signal_is_a_failure_as_the_shell_reports_it(tmp_path):
    assert run("kill -9 $$", tmp_path).exit_code == 137


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(HqError, match="gone is missing"):
        run("true", tmp_path / "gone")


def test_leftover_children_end_with_the_command(tmp_path):
    assert run(LITTER, tmp_path).exit_code == 0
    assert litter_ends(tmp_path)


def test_a_timeout_ends_the_tree_and_keeps_the_output(tmp_path):
    outcome = run(f"echo begun; {LITTER}; sleep 300", tmp_path, timeout=2)
    assert (outcome.exit_code, outcome.timed_out, outcome.output) == (None, True, "begun\n")
    assert litter_ends(tmp_path)


def test_cancelling_ends_only_that_tree(tmp_path):
    cancel = threading.Event()
    with ThreadPoolExecutor() as pool:
        other = pool.submit(run, "until [ -e go ]; do sleep 0.02; done", tmp_path)
        running = pool.submit(run, f"{LITTER}; sleep 300", tmp_path, cancel=cancel)
        until((tmp_path / "pids").exists)
        cancel.set()
        assert (running.result().exit_code, running.result().timed_out) == (None, False)
        (tmp_path / "go").touch()
    assert other.result().exit_code == 0
    assert litter_ends(tmp_path)


def test_a_shutdown_is_an_interruption_and_not_a_failure(tmp_path):
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run, f"{LITTER}; sleep 300", tmp_path)
        until((tmp_path / "pids").exists)
        process.stop_all()
    assert isinstance(running.exception(), process.Interrupted)
    assert litter_ends(tmp_path)


def test_the_tree_ends_when_hqbot_is_killed(tmp_path):
    script = (
        "import os, pathlib, sys; from hqbot.projects import process;"
        "process.run(sys.argv[1], cwd=pathlib.Path(sys.argv[2]), env={'PATH': os.defpath}, timeout=60, log=None)"
    )
    with subprocess.Popen([sys.executable, "-c", script, f"{LITTER}; sleep 300", tmp_path]) as bot:
        until((tmp_path / "pids").exists)
        bot.kill()
    assert litter_ends(tmp_path)
