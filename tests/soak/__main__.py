import argparse
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.rigs.world import World
from tests.soak.run import soak

parser = argparse.ArgumentParser(description="Answer questions while everything around the bot fails.")
for name, default in (("seed", 1), ("questions", 500), ("projects", 20), ("kills", 50)):
    parser.add_argument(f"--{name}", type=int, default=default)
options, started = vars(parser.parse_args()), time.monotonic()
with tempfile.TemporaryDirectory() as root, closing(World(Path(root).resolve())) as world:
    figures, faults = soak(world, **options)
for name, value in (options | figures | {"faults": len(faults), "seconds": round(time.monotonic() - started)}).items():
    print(f"{value:6} {name}")
sys.exit("\n".join(faults) or 0)
