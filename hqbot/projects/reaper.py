"""Ends every process that a command started. Also run as a script, by the watchdog, once hqbot itself has died."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress

MARKER_PREFIX = "HQBOT_RUN_"


def end(leader: int, run_id: str) -> None:
    """Kill the leader's group, whatever inherited the run's marker variable, and their descendants."""
    stopped: set[int] = set()
    _signal(-leader, signal.SIGSTOP)
    try:
        # Stopping first keeps parents alive to be traced, and keeps them from starting more.
        while found := _family(leader, (MARKER_PREFIX + run_id).encode()) - stopped:
            stopped |= {pid for pid in found if _signal(pid, signal.SIGSTOP)}
            if stopped.isdisjoint(found):
                break
    finally:
        for pid in (-leader, *stopped):
            _signal(pid, signal.SIGKILL)


def _signal(pid: int, number: int) -> bool:
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)
        return True
    return False


def _family(leader: int, marker: bytes) -> set[int]:
    family, parents = set(), {}
    for pid, parent, group, environment in _from_proc() if sys.platform == "linux" else _from_ps():
        parents[pid] = parent
        if group == leader or marker in environment:
            family.add(pid)
    while children := {pid for pid, parent in parents.items() if parent in family} - family:
        family |= children
    return family


def _from_proc() -> Iterator[tuple[int, int, int, bytes]]:
    for name in filter(str.isdigit, os.listdir("/proc")):
        fields = _read(f"/proc/{name}/stat").rpartition(b")")[2].split(maxsplit=3)
        if fields and fields[2] != b"0":  # kernel threads are in no group
            yield int(name), int(fields[1]), int(fields[2]), _read(f"/proc/{name}/environ")


def _from_ps() -> Iterator[tuple[int, int, int, bytes]]:
    table = subprocess.run(["/bin/ps", "-axwwE", "-o", "pid=,ppid=,pgid=,command="], capture_output=True).stdout
    for fields in (line.split(maxsplit=3) for line in table.splitlines()):
        if len(fields) == 4 and b"".join(fields[:3]).isdigit():
            yield int(fields[0]), int(fields[1]), int(fields[2]), fields[3]


def _read(path: str) -> bytes:
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return file.read()
    return b""


if __name__ == "__main__":
    end(int(sys.argv[1]), sys.argv[2])
