"""Every family of rule, small and large, on one core: generations a second, and ratios to those"""

import os
import re
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import tca
from benchmarks.bench_lab import lab, settled
from benchmarks.golly import race
from tests.pseudo_terminal import TCA

PLANE = (200, 100), (1024, 1024)
FAMILIES = {
    "Life": ("B3/S23", PLANE, True),
    "Hensel": ("B2-a/S12", PLANE, True),
    "Generations": ("345/2/4", PLANE, True),
    "Rule table": ("Langtons-Loops", PLANE, True),
    "Larger than Life": ("R2,C0,M1,S5..9,B7..8,NM", PLANE, True),
    "Weighted Life": ("NW5,NN2,NE1,WW2,ME0,EE3,SW5,SS2,SE4,HI3,RS10,RS12,RS14,RB5,RB7,RB13", PLANE, False),
    "Cyclic": ("R1/T3/C3/NM", PLANE, False),
    "Margolus": ("critters", PLANE, False),
    "3D": ("3D4..7/6..8", ((32, 32), (128, 128)), False),
    "One row": ("rule-30", (200, 20_000), False),
    "Turmite": ("langtons-ant", PLANE, False),
    "Formula": ("gray-scott", PLANE, False),
    "Formula, 1D": ("wave", (200, 20_000), False),
    "Lenia": ("lenia", PLANE, False),
}
"""A rule, its two sizes, and whether bgolly runs it."""
SECONDS = 1
"""About how long each run is."""


def in_library(path):
    """How many steps were run, and their CPU seconds."""
    tca.open(path).step(64)
    steps = 4
    while True:
        world = tca.open(path)
        started = time.process_time()
        world.step(steps)
        if (seconds := time.process_time() - started) > SECONDS / 2 or steps > 2**20:
            return steps, seconds
        steps *= 2 if seconds > SECONDS / 16 else 8


def on_command_line(path, steps):
    def seconds(count):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*TCA, "run", path, "--steps", str(count)], check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])

    return seconds(steps + 1) - seconds(1)


def in_lab(path):
    """Generations a second by the clock, flat out and drawn at 200x50."""

    def generation(terminal):
        terminal.output.clear()
        while not (shown := re.findall(rb"(?:gen|step) ([\d,]+) ", terminal.output)):
            terminal.read(0.01)
        return int(shown[-1].replace(b",", b"")), time.perf_counter()

    with lab(TCA, path, "--set", "pace=max") as terminal:
        first, started = generation(settled(terminal, 1))
        terminal.run_for(2 * SECONDS)
        last, ended = generation(terminal)
    return (last - first) / (ended - started)


def main():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    print(f"{'':30} {'library':>9} {'command':>8} {'lab':>6} {'library over bgolly':>20}")
    with tempfile.TemporaryDirectory() as folder:
        for family, (rule, sizes, has_peer) in FAMILIES.items():
            for size in sizes:
                path = Path(folder, "world.rle" if has_peer else "world.tca")
                soup = {"density": 0.3} if has_peer else {}
                tca.create(rule, size=size, seed=1, **soup).save(path, overwrite=True)
                steps, seconds = in_library(path)
                command = seconds / on_command_line(path, steps)
                shown = in_lab(path) * seconds / steps
                line = f"{f'{family}, {size}':30} {steps / seconds:9.3g} {command:8.2f} {shown:6.2f}"
                if has_peer:
                    own, peer, _ = race(path, max(1, steps // 8), 1)
                    line += f" {peer.seconds / own.seconds:20.2f}"
                print(line, flush=True)
