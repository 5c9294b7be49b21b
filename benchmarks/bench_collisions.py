"""Collisions and symmetric censuses, on one core"""

import time
from itertools import product

import tca
from benchmarks.measure import best, row
from tca.api.searches import collision_starts
from tca.objects.collide.placings import StampSurroundings
from tca.objects.soups.run import Soups


def by_hand(settle):
    glider = tca.pattern("glider")
    others = [glider.after(phase).rotated(turns) for phase in range(4) for turns in (1, 2)]
    places = list(product(others, range(6, 16), range(-4, 14)))
    return len(places) / best(lambda: [settle(glider | other.shifted(x, y)) for other, x, y in places], 3)


def collisions(first, second, title):
    found = tca.collide(first, second)
    whole = best(lambda: tca.collide(first, second), 3)
    listing = best(lambda: collision_starts([("", first), ("", second)]), 3)
    print(f"{title}: {len(found)}, which settle in {sum(each.settled_at or 0 for each in found) / len(found):.0f}")
    row("  a second", len(found) / whole, len(found) / (whole - listing), "without listing them")


def main():
    through_worlds = by_hand(lambda pattern: tca.identify(tca.create("life", cells=pattern)))
    row("Two gliders from a Python loop, a second", by_hand(tca.identify), through_worlds, "as worlds")
    for names in (("glider", "glider"), ("glider", "queen-bee-shuttle"), ("copperhead", "lightweight-spaceship")):
        collisions(*map(tca.pattern, names), " and ".join(names))
    gun, glider = tca.pattern("gosper-gun"), tca.pattern("glider")
    for name, scene in (("an eater", tca.pattern("eater")), ("a gun", gun)):
        scene = StampSurroundings(scene.cells, scene.rule, 0)
        times = [best(lambda: scene.forecast(glider.shifted(x, -9).cells), 1) for x in range(-14, 9)]  # noqa: B023
        row(f"The slowest forecast of a glider beside {name}", 1000 * max(times), unit=" ms")
    costs = {}
    for symmetry in ("C1", "C2_4", "D2_+1", "D4_x1", "D8_1"):
        started = time.process_time()
        tca.census(soups=10_000, seed=1, symmetry=symmetry)
        cells = sum(int(Soups(1, symmetry).cells(gun.rule, number).sum()) for number in range(100)) * 100
        costs[symmetry] = (time.process_time() - started) / cells * 1e6
        row(f"A census of {symmetry}, for each live cell of a soup", costs[symmetry], costs["C1"], "C1", " µs")
