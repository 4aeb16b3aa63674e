"""The seed fixes the plan and each actor's choices; how they interleave is up to the machine."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

from tests.rigs.world import until
from tests.soak import audit
from tests.soak.actors import Owner, Weather, Writer
from tests.soak.plan import plan


def soak(world, *, seed, questions, projects, kills):
    """Returns the run's figures and its faults."""
    chance, is_over = Random(seed), threading.Event()
    planned = plan(chance, [world.project(f"project{index}", checks=[]) for index in range(projects)], questions)

    def act(actor):
        while not is_over.is_set():
            actor.step()

    with ThreadPoolExecutor(2) as terminals, ThreadPoolExecutor(3) as threads:
        writer, owner = Writer(Random(chance.random())), Owner(world, planned, terminals)
        weather = Weather(Random(chance.random()), world.telegram)
        acting = [threads.submit(act, actor) for actor in (writer, owner, weather)]
        try:
            for index in range(kills):
                start, end = (questions * step // kills for step in (index, index + 1))
                world.start()
                writer.to_ask.extend(planned[start:end])
                due = chance.randint(start, end)
                until(lambda due=due: len(owner.answered) >= due, 120)
                time.sleep(chance.expovariate(20))
                world.stop(signal.SIGKILL)
            world.start()
            until(lambda: len(owner.answered) == questions, 120)
        finally:
            is_over.set()
            for future in acting:
                future.result()
    for command in owner.commands:
        command.result()

    faults = audit.once_settled(lambda: audit.files(writer.asked))
    faults += audit.mail(writer.asked)
    duplicates, untrue = audit.duplicates(world, planned)
    faults += untrue + audit.without_true_card(world, planned) + audit.refusals(world)
    faults += [f"{ask['id']} is still open" for ask in world.todo()]
    figures = dict(sorted(owner.counts.items())) | writer.counts | weather.counts
    return figures | {"duplicate cards": duplicates}, faults
