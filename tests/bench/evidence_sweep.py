"""Runs the evidence check over folders of real tests, as if every test were new.

python -m tests.bench.evidence_sweep FOLDER...
"""

import sys
from collections import Counter
from pathlib import Path

from hqbot.gate.evidence import flaws, may_hold_tests
from hqbot.gate.evidence.source import Source, language_of


def sweep(folder):
    def read(path):
        return (folder / path).read_bytes() if (folder / path).is_file() else None

    count = Counter(tests=0, flags=0)
    for path in sorted(file.relative_to(folder).as_posix() for file in folder.rglob("*")):
        if may_hold_tests(path) and (content := read(path)):
            count["tests"] += len(Source(language_of(path), path, content, read).cases)
            for flaw in flaws(path, None, content, read):
                count["flags"] += 1
                print(f"{folder / path}:{flaw.line}: {flaw.kind}: {flaw.test}")
    return count


if __name__ == "__main__":
    counts = {folder: sweep(Path(folder)) for folder in sys.argv[1:]}
    for name, count in [*counts.items(), ("total", sum(counts.values(), Counter()))]:
        print(f"{count['flags']:5} flags in {count['tests']:5} tests  {name}")
