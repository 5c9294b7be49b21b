"""Soups on a torus, in 10⁹ cells a second"""

import subprocess
import sys
import tempfile

from benchmarks.golly import own_cost, race, soup
from benchmarks.measure import row
from tca.sim.jit.cores import cores

SOUPS = (("B3/S23", 1024, 4000), ("B3678/S34678", 1024, 4000), ("B3/S23", 4096, 600), ("B2-a/S12", 1024, 3000))


def main():
    with tempfile.TemporaryDirectory() as folder:
        for rule, side, steps in SOUPS:
            *costs, algorithm = race(soup(folder, f"{rule}:T{side},{side}", side, 0.5), steps)
            row(f"{rule}, {side}², {steps} steps", *(side**2 * steps / 1e9 / cost.seconds for cost in costs), algorithm)
        path = soup(folder, "B3/S23:T4096,4096", 4096, 0.5)
        rates = [4096**2 * 600 / 1e9 / own_cost(path, 600, cores=count).wall_seconds for count in (2, 1)]
        row("B3/S23, 4096², two cores", *rates, "one core")
        path = soup(folder, "B3/S23:T1536,1536", 1536, 0.35)
        for label, busy in (("idle", 0), ("busy", cores())):
            hogs = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(busy)]
            try:
                shared, alone = (own_cost(path, 4000, engine, 3, cores()) for engine in ("either", "one thread"))
            finally:
                for hog in hogs:
                    hog.kill()
            row(f"1536², every core {label}: seconds", shared.wall_seconds, alone.wall_seconds, "one thread")
            row(f"1536², every core {label}: CPU seconds", shared.seconds, alone.seconds, "one thread")
