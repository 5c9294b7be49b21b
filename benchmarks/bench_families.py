"""MCell's families beside plain numpy, von Neumann's replicators beside bgolly, and compiling a rule table"""

import time

import tca
from benchmarks.golly import race
from benchmarks.measure import best, row
from tca.sim.notations.rule_file import compile_rule_file
from tests.oracle import GOLLY
from tests.outside import LIBRARIES
from tests.sim.notations.plain_families import FAMILIES

STEPS = 200
REPLICATORS = {
    "JvN-loop-replicator.rle.gz": 2**12,
    "N-compressed-replicator.rle": 2**17,
    "Hutton-replicator.rle": 2**15,
    "small-JvN-self-replicator.rle": 2**14,
    "sphinx.mc.gz": 2**17,
}


def main():
    for family, (text, step) in FAMILIES.items():
        for size in ((200, 100), (512, 512)):
            world = tca.create(text, size=size, seed=1).step(STEPS)
            cells = world.to_numpy()
            peer = best(lambda: [step(cells, generation) for generation in range(20)]) / 20  # noqa: B023
            own = best(lambda: world.step(5 * STEPS), 3) / STEPS / 5  # noqa: B023
            row(f"{family}, {'x'.join(map(str, cells.shape[::-1]))}: numpy", 1e6 * peer, 1e6 * own, "tca", " µs")
    for name, steps in REPLICATORS.items():
        own, peer, _ = race(GOLLY / "Patterns/Self-Rep/JvN" / name, steps)
        row(f"{name}, {steps} steps", own.seconds, peer.seconds, "bgolly", " s")
    started = time.process_time()
    compile_rule_file((LIBRARIES / "golly-5/Rules/Circle.rule").read_text())
    row("Compiling the 17 states of Circle.rule", time.process_time() - started, unit=" s")
