"""Soups on one thread, in 10⁹ cells a second"""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.golly import race
from benchmarks.measure import best, row
from tca.sim import catalog
from tca.sim.discrete import lattice
from tests.pseudo_terminal import TCA

SOUPS = (("B3/S23", 1024, 4000), ("B3678/S34678", 1024, 4000), ("B3/S23", 4096, 600), ("B2-a/S12", 1024, 3000))


def soup(folder, rule, side):
    path = Path(folder, "soup.rle")
    options = ["--rule", f"{rule}:T{side},{side}", "--seed", "1", "--set", "density=0.5", "--force"]
    subprocess.run([*TCA, "run", *options, "-o", path], check=True)
    return path


def main():
    with tempfile.TemporaryDirectory() as folder:
        for rule, side, steps in SOUPS:
            (ours, _), (peer, _) = race(soup(folder, rule, side), "QuickLife", steps)
            row(
                f"{rule}, {side}² torus, {steps} steps", *(side**2 * steps / 1e9 / t for t in (ours, peer)), "QuickLife"
            )
    world, rates = catalog.recipe_for("B3/S23:T4096,4096").create(), []
    for cores in (2, 1):
        lattice.cores = lambda cores=cores: cores
        rates.append(4096**2 * 300 / 1e9 / best(lambda: world.step(300)))
    row("B3/S23, 4096² torus, two threads", *rates, "one thread")
