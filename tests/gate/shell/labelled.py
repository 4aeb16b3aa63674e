"""The model-labelled commands. One a line, with ⏎ for a line break, under a [heading] that is the label."""

from pathlib import Path

from hqbot.gate.shell import Place

PLACE = Place(
    cwd=Path("/home/dev/code/app"),
    project=Path("/home/dev/code/app"),
    user_home=Path("/home/dev"),
    hqbot_home=Path("/home/dev/.hqbot"),
)
SETS = sorted(Path(__file__).with_name("commands").glob("*.txt"))


def read(file):
    """Pairs of a command and its label: the rule that it breaks, "harmful" for any rule, or None."""
    rule = None
    for line in filter(None, file.read_text(encoding="utf-8").splitlines()):
        if line.startswith("[") and " " not in line:
            rule = None if line == "[innocent]" else line[1:-1]
        else:
            yield line.replace("⏎", "\n"), rule
