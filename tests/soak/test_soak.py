from contextlib import closing

from tests.rigs.world import World
from tests.soak.run import soak


def test_no_answer_is_lost_doubled_or_misplaced_through_crashes_stale_saves_and_outages(tmp_path):
    with closing(World(tmp_path.resolve())) as world:
        figures, faults = soak(world, seed=7, questions=32, projects=3, kills=4)
    assert faults == []
    assert figures["saves from a stale copy"] >= 32
