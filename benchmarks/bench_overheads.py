"""The work round the engines: a series, single steps from Python, small worlds, and writing RLE"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

import tca
from benchmarks.golly import soup
from benchmarks.measure import best, row
from tests.pseudo_terminal import TCA

CALLS = 2000


def seconds(*command):
    return best(lambda: subprocess.run(list(map(str, command)), capture_output=True, check=True), 3)


def microseconds(work):
    return 1e6 * best(lambda: [work() for _ in range(CALLS)]) / CALLS


def main():
    glider = tca.open("glider")
    torus = tca.create("life", size=(64, 64), seed=1)
    cells = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])
    row("step() then population: a glider", microseconds(lambda: glider.step().population), unit=" µs")
    row("The same on a 64² torus", microseconds(lambda: torus.step().population), unit=" µs")
    row("Making a world from five cells", microseconds(lambda: tca.create("B3/S23", cells=cells)), unit=" µs")
    row("Opening a built-in pattern", microseconds(lambda: tca.open("glider")), unit=" µs")
    with tempfile.TemporaryDirectory() as folder:
        series = seconds(*TCA, "run", "acorn", "--steps", 100_000, "-o", f"{folder}/a.csv", "--force")
        row("The acorn's series of 100,000", series, seconds(*TCA, "run", "acorn", "--steps", 1), "one step", " s")
        path = soup(folder, "B3/S23", 6000, 0.35)
        world = tca.open(path)
        own = best(lambda: world.save(f"{folder}/own.rle", overwrite=True), 3)
        reading = "bgolly", "-m", 0, path
        peer = seconds(*reading[:-1], "-o", f"{folder}/peer.rle", path) - seconds(*reading)
        row(f"Writing {Path(folder, 'own.rle').stat().st_size / 1e6:.0f} MB of RLE", own, peer, "bgolly", " s")
