"""A step of Lenia on one core, beside a plain version with complex128 transforms, which is how Chan's runs"""

import tca
from benchmarks.measure import best, row
from tca.sim.continuous.lenia.creature import built_in_creatures
from tests.sim.continuous.plain_lenia import stepper


def main():
    for name, side in (("skimmer", 128), ("skimmer", 256), ("skimmer", 512), ("skimmer", 257), ("crab", 256)):
        world = tca.create(name, size=(side, side), seed=1).step(20)
        cells = world.to_numpy().reshape(-1, side, side).astype(float)
        step = stepper(built_in_creatures()[name]["params"], (side, side))
        peer, own = best(lambda: step(cells), 20), best(lambda: world.step(20)) / 20  # noqa: B023
        row(f"{name}, {side}x{side}: numpy", 1000 * peer, 1000 * own, "tca", " ms")
