"""Continuous kernels"""

import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measure import best, row
from tca.experiment.pane import Pane
from tca.experiment.playback import FLAT_OUT
from tca.experiment.runner import Runner
from tca.sim.resolver import resolve
from tca.sim.world import Size

SIDE, STEPS = 256, 2000


def wave(side):
    return replace(resolve("wave-2d"), size=Size(side, side)).with_look(pace=FLAT_OUT)


def numpy_wave(steps):
    past, now, new = np.tile(np.pad(wave(SIDE).create().cells(), 1), (3, 1, 1))
    for _ in range(steps):
        now[:, 0], now[:, -1] = now[:, -2], now[:, 1]
        now[0], now[-1] = now[-2], now[1]
        u, sides = now[1:-1, 1:-1], now[:-2, 1:-1] + now[2:, 1:-1] + now[1:-1, :-2] + now[1:-1, 2:]
        np.clip(2 * u - past[1:-1, 1:-1] + np.float32(1 / 1.44 / 4) * (sides - 4 * u), -10, 10, out=new[1:-1, 1:-1])
        past, now, new = now, new, past


def c_seconds():
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "wave")
        subprocess.run(["cc", "-O3", Path(__file__).with_name("wave.c"), "-lm", "-o", program], check=True)
        return float(subprocess.check_output([program]).split()[0])


def nine_worlds(threads, side=512, seconds=4):
    panes, runner = [Pane.start(wave(side)) for _ in range(9)], Runner(threads)
    for pane in panes:
        pane.run.build()
    runner.play([(pane,) for pane in panes])
    time.sleep(seconds)
    runner.close(wait=True)
    return sum(pane.run.history.generation for pane in panes) * side**2 / seconds / 1e9


def main():
    world, work = wave(SIDE).create(), SIDE**2 * STEPS / 1e9
    ours = work / best(lambda: world.step(STEPS))
    row("2D wave, 256², 10⁹ cells/s", ours, work / best(lambda: numpy_wave(STEPS), 3), "numpy")
    row("2D wave, 256², 10⁹ cells/s", ours, work / c_seconds(), "C at -O3")
    row("Nine 512² worlds on two threads, 10⁹ cells/s", nine_worlds(2), nine_worlds(1), "one thread")
