"""Continuous rules, in nanoseconds a cell"""

import ctypes
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from benchmarks.measure import best, row
from tca.experiment.pane import Pane
from tca.experiment.playback import FLAT_OUT
from tca.experiment.runner import Runner
from tca.rules import Cell, Real, Values, clamp, coast, corners, intensity, laplace5, rule, sides
from tca.sim import catalog
from tca.sim.continuous.rule import channels_of
from tca.sim.continuous.stepping.convolution import Ring
from tca.sim.recipe import Recipe
from tca.sim.resolver import resolve
from tca.sim.world import Size

HERE = Path(__file__).parent
SIZES = (Size(200, 100), Size(1024, 1024))
IN_C = (
    *("wave-2d", "gray-scott", "hodge", "activator-inhibitor-saturation", "chaotic-wave-oscillators-2d"),
    *("homeostatic-wave-2d", "ising", "rock-paper-scissors", "smoothlife"),
)
UPDATES = 2 * 10**7


@rule("python-gray-scott", feed=Real(0.029, 0, 1), kill=Real(0.057, 0, 1), rate=Real(0.21, 0, 1), start="drops")
def python_gray_scott(v: Cell, u: Cell, p: Values):
    made = u.c * v.c * v.c
    new = v.c + p.rate * (1 / 12) * (4 * sides(v) + corners(v) - 20 * v.c) + made - (p.feed + p.kill) * v.c
    return new, u.c + p.rate * (1 / 6) * (4 * sides(u) + corners(u) - 20 * u.c) - made + p.feed * (1 - u.c)


@rule("python-wave", speed=Real(0.17, 0, 1), max_intensity=intensity(10))
def python_wave(u: Cell, p: Values):
    return coast(u) + p.speed * laplace5(u)


@rule("python-hodge", start="random", max_intensity=intensity(32))
def python_hodge(u: Cell, p: Values):
    around = sides(u) + corners(u)
    if u.c <= 0.1:
        return 0.0 if around < 5 else 2.0 if around < 100 else 3.0
    return clamp(around / 8 + 5, 0.0, 32.0) if u.c < 32 else 0.0


@contextmanager
def on_cores(count):
    before = psutil.Process().cpu_affinity()
    for thread in psutil.Process().threads():
        os.sched_setaffinity(thread.id, before[:count])
    yield
    for thread in psutil.Process().threads():
        os.sched_setaffinity(thread.id, before)


def world_of(name, size):
    return replace(Recipe.of(catalog.rules()[name] if isinstance(name, str) else name, 1), size=size).create()


def nanoseconds(world, updates=UPDATES):
    cells = world.present[0].size
    steps = max(3, updates // cells // (20 if world.rule.name.startswith(("lenia", "smooth", "multiple")) else 1))
    world.step(steps)
    return best(lambda: world.step(steps), 3) / steps / cells * 1e9


def c_nanoseconds(name, size):
    """It checks first that the C gives the same cells."""
    world, ghosts = world_of(name, size), 13 if name == "smoothlife" else 1
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-O3", "-shared", "-fPIC", f"-DRULE={name.replace('-', '_')}", f"-DG={ghosts}"]
        subprocess.run(["cc", *flags, HERE / "fields.c", "-lm", "-o", f"{folder}/rule.so"], check=True)
        advance = ctypes.CDLL(f"{folder}/rule.so").advance
    levels = np.tile(np.pad(world.present, ((0, 0), (ghosts, ghosts), (ghosts, ghosts))), (3, 1, 1, 1))
    distances = np.hypot(*np.mgrid[-ghosts : ghosts + 1, -ghosts : ghosts + 1])
    weights = np.array([each.weights(distances, 12) for each in (Ring(12, 0, 1 / 3), Ring(12, 1 / 3))], np.float32)
    weights /= weights.sum(axis=(1, 2), keepdims=True) + 1e-30

    def run(first, steps):
        numbers = map(ctypes.c_long, (len(world.present), *size, first, steps))
        advance(levels.ctypes.data_as(ctypes.c_void_p), *numbers, weights.ctypes.data_as(ctypes.c_void_p))

    run(0, 2)
    world.step(2)
    assert np.isclose(levels[2, :, ghosts:-ghosts, ghosts:-ghosts], world.present, atol=2e-3).mean() > 0.999, name
    steps = 3 * max(1, UPDATES // (size.width * size.height) // (3 * ghosts**2))
    run(2, steps)
    return best(lambda: run(2, steps), 3) / steps / size.width / size.height * 1e9


def nine_worlds(threads, side=512, seconds=4):
    recipe = replace(resolve("wave-2d"), size=Size(side, side)).with_look(pace=FLAT_OUT)
    panes, runner = [Pane.start(recipe) for _ in range(9)], Runner(threads)
    for pane in panes:
        pane.run.build()
    runner.play([(pane,) for pane in panes])
    time.sleep(seconds)
    runner.close(wait=True)
    return seconds / sum(pane.run.history.generation for pane in panes) / side**2 * 1e9


def beside_peers():
    for size in SIZES:
        sides = "x".join(map(str, size))
        for name in IN_C:
            row(f"{name}, {sides}", nanoseconds(world_of(name, size)), c_nanoseconds(name, size), "C at -O3")
        for function, name in ((python_gray_scott, "gray-scott"), (python_wave, "wave-2d"), (python_hodge, "hodge")):
            row(f"@rule {name}, {sides}", *(nanoseconds(world_of(each, size)) for each in (function, name)), "formula")
    for size in (Size(256, 256), *SIZES):
        peer = [os.environ.get("TCA_DEVITO_PYTHON", sys.executable), HERE / "devito_peer.py", *map(str, size)]
        devito = subprocess.run(peer, capture_output=True, text=True)
        theirs = None if devito.returncode else float(devito.stdout)
        row(f"gray-scott, {size.width}x{size.height}", nanoseconds(world_of("gray-scott", size)), theirs, "Devito")


def main():
    with on_cores(1):
        beside_peers()
        for name in (name for name, each in catalog.rules().items() if channels_of(each) and name != "turmite"):
            row(
                f"{name}, 1024x1024",
                *(nanoseconds(world_of(name, size), UPDATES // 4) for size in SIZES[::-1]),
                "200x100",
            )
    for name in ("gray-scott", "wave-2d", "lenia"):
        with on_cores(1):
            alone = nanoseconds(world_of(name, SIZES[1]), 10 * UPDATES)
        row(f"{name}, 1024x1024, two cores", nanoseconds(world_of(name, SIZES[1]), 10 * UPDATES), alone, "one core")
    with on_cores(1):
        alone = nine_worlds(1)
    row("Nine 512x512 waves, two cores", nine_worlds(2), alone, "one core")
