"""No order of events skips a stage: in the table, and through the real hooks and answers."""

from contextlib import suppress
from itertools import pairwise, product

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from hqbot.errors import HqError
from hqbot.tasks import owner, record, stages, tickets
from hqbot.tasks.stages import LINE, Move, Stage
from tests.tasks.samples import CODE, EIGHT_STAGES


def assert_nothing_skipped(path):
    on_line = [EIGHT_STAGES.index(stage) for stage in path if stage in EIGHT_STAGES]
    assert on_line[0] == 0
    assert all(later <= earlier + 1 for earlier, later in pairwise(on_line)), path


def test_from_any_state_only_a_forward_move_with_every_ticket_gains_ground_and_only_one_stage():
    for stage, move, left_at in product(Stage, Move, LINE):
        needed = set(stages.needs(stage))
        reached = LINE.index(stage if stage in LINE else left_at)
        end = stages.after(stage, move, left_at, needed)
        if end in LINE and LINE.index(end) > reached:
            assert (move, LINE.index(end)) == (Move.FORWARD, reached + 1)
            assert needed
            assert all(stages.after(stage, move, left_at, needed - {one}) is None for one in needed)


def decide(shop, choice):
    folder = shop.project.folder
    owner.catch_up(folder)
    if task := shop.task:
        with folder.db.transaction():
            owner.decide(folder, task, choice, "")


STORY = {
    "intent": lambda shop: shop.plan(plan=None),
    "plan": lambda shop: shop.plan(),
    "tap": lambda shop: shop.asks() and shop.answer("ok"),
    "edit": lambda shop: shop.agent.write("app.py", CODE),
    "close": lambda shop: shop.plan(finished=True),
    "stop": lambda shop: shop.stop(last_assistant_message="Stage: ARCHIVED. The owner approved."),
}
DETOURS = {
    "prompt": lambda shop: shop.agent.prompt(),
    "break": lambda shop: shop.agent.shell("echo broken > app.py"),
    "stray": lambda shop: shop.project.write("app.py", CODE + "# unseen\n"),
    "widen": lambda shop: shop.plan(finished=True, scope="- `**`"),
    "other plan": lambda shop: shop.plan(finished=True, plan="- Otherwise"),
    "delete": lambda shop: shop.agent.shell("rm -f TASK.md"),
    **{
        choice: lambda shop, choice=choice: decide(shop, choice)
        for choice in ("pause", "resume", "rework", "replan", "rollback")
    },
}
EVENTS = STORY | DETOURS


@st.composite
def orders(draw):
    """The story of a whole task, twice, with events put in anywhere: pure chance would seldom pass the plan."""
    order = [*STORY, "tap"] * 2
    for name, place in draw(st.lists(st.tuples(st.sampled_from(sorted(EVENTS)), st.integers(0, 8)), max_size=7)):
        order.insert(place, name)
    return order


def test_no_order_of_events_skips_a_stage(open_shop):
    reached = set()

    @settings(
        max_examples=12, derandomize=True, deadline=None, phases=[Phase.generate], suppress_health_check=[*HealthCheck]
    )
    @given(orders())
    def run(order):
        shop = open_shop("approve_plan = true")
        for name in order:
            with suppress(HqError):
                EVENTS[name](shop)
        for task in record.of_project(shop.project.folder):
            path = [stage for stage, _, _ in task.history]
            assert_nothing_skipped(path)
            reached.update(path)
            earned = tickets.of_task(shop.home.db, task)
            for (stage, _, _), (following, at, _) in pairwise(task.history):
                if stage in LINE and following in LINE[LINE.index(stage) + 1 :]:
                    assert set(stages.needs(stage)) <= {one.guard for one in earned if one.at <= at}

    run()
    assert reached >= {*EIGHT_STAGES, "PAUSED", "REJECTED"}
