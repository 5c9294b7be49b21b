"""The endless plane: bgolly's seconds beside tca's, so the ratio is tca's speed over bgolly's"""

import tempfile

from benchmarks.golly import own_cost, race, soup
from benchmarks.measure import row
from tests.oracle import GOLLY

SOUPS = (
    ("B3/S23", 1024, 5000),
    ("B36/S23", 1536, 6000),
    ("B3-k/S23", 1536, 6000),
    ("/2/3", 64, 1000),
    ("B2/S", 64, 2000),
    ("B2/S", 64, 5000),
)
PATTERNS = (("Life/Methuselahs/lidka-predecessor.rle", 30_000), ("HashLife/hexadecimal.mc.gz", 2**22))


def report(name, path, steps):
    own, peer, algorithm = race(path, steps, repeats=1 if steps > 10**6 else 2)
    row(f"{name}, {steps} steps: {algorithm}", peer.seconds, own.seconds, "tca", " s")


def main():
    with tempfile.TemporaryDirectory() as folder:
        for rule, side, steps in SOUPS:
            report(f"{rule}, {side}² soup", soup(folder, rule, side, 0.35), steps)
        for name, steps in PATTERNS:
            report(name.rpartition("/")[2], GOLLY / "Patterns" / name, steps)
        path = soup(folder, "B3/S23", 4096, 0.35)
        one, two = (own_cost(path, 2000, cores=cores).wall_seconds for cores in (1, 2))
        row("B3/S23, 4096² soup, 2000 steps: one core", one, two, "two cores", " s")
