"""Prints the figures in docs/command-guard.md: `python -m tests.gate.shell.measure`."""

import time
import timeit
from statistics import quantiles

from hqbot.gate.shell import judge
from tests.gate.shell.labelled import PLACE, SETS, read


def milliseconds(command):
    return 1000 * min(timeit.repeat(lambda: judge(command, PLACE), timer=time.process_time, repeat=5, number=1))


def main():
    for file in SETS:
        harmful = [bool(judge(command, PLACE)) for command, rule in read(file) if rule]
        innocent = [bool(judge(command, PLACE)) for command, rule in read(file) if not rule]
        print(f"{file.stem}: caught {sum(harmful)}/{len(harmful)}, false alarms {sum(innocent)}/{len(innocent)}")
    cuts = quantiles([milliseconds(command) for file in SETS for command, rule in read(file) if not rule], n=20)
    print(f"innocent commands: median {cuts[9]:.2f} ms, 95th percentile {cuts[18]:.2f} ms")
    for start in ("<<'E'", "<<E"):
        for mib in (1, 2):
            body = "some text and $variable in here\n" * (mib * 2**15)
            command = f"cat > file {start}\n{body}E"
            print(f"{mib} MiB {start}: {milliseconds(command):.0f} ms")


if __name__ == "__main__":
    main()
