"""Run as a program: steps a file, and prints the CPU seconds, the megabytes, the seconds and the population.

The kernels are loaded first, on other rules. Compiling the file's own rule, and moving its cells, are counted.
"""

import json
import resource
import sys
import time

import tca
from tca.sim.discrete.engines.budget import EngineBudget
from tca.sim.jit.thread_count import ThreadCount


def only(engine):
    EngineBudget.is_worth_trying = lambda *_: engine == "hashlife"
    EngineBudget.allowance = lambda *_: 1e300 if engine == "hashlife" else 0


def usage():
    return time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, time.perf_counter()


def main(path, steps, engine="either"):
    usual = EngineBudget.is_worth_trying, EngineBudget.allowance
    for warmed in ("tiles", "hashlife"):
        only(warmed)
        world = tca.create("B3/S238", edge="endless", size=(64, 64), seed=1).step(999)
        assert world.to_numpy().sum() == world.simulation.world.population
    EngineBudget.is_worth_trying, EngineBudget.allowance = usual
    tca.create("R2,C0,M1,S5..9,B7..8,NM", size=(16, 16)).step()
    if engine == "one thread":
        ThreadCount.threads = lambda *_: 1
    elif engine != "either":
        only(engine)
    world = tca.open(path)
    assert world.population
    before = usage()
    population = world.step(int(steps)).population
    print(json.dumps([*(after - first for first, after in zip(before, usage(), strict=True)), population]))


if __name__ == "__main__":
    main(*sys.argv[1:])
