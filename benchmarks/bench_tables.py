"""Rule tables and Larger than Life"""

import os
import subprocess
import tempfile

from benchmarks.golly import race, soup
from benchmarks.measure import best, row
from tests.oracle import GOLLY
from tests.pseudo_terminal import TCA

PATTERNS = (("Loops/Langtons-Loops.rle", 13), ("WireWorld/primes.mc", 20))


def main():
    for name, power in PATTERNS:
        ours, peer, _ = race(GOLLY / "Patterns" / name, 2**power)
        row(f"{name} to 2^{power}", ours.seconds, peer.seconds, "bgolly", " s")
    with tempfile.TemporaryDirectory() as folder:
        for rule in ("R5,C0,M1,S34..58,B34..45,NM", "R10,C0,M1,S90..160,B90..125,NC", "R10,C0,M1,S60..110,B60..85,NN"):
            ours, peer, _ = race(soup(folder, f"{rule}:T1024,1024", 1024, 0.5), 100)
            row(f"{rule}, 1024², 100 steps", ours.seconds, peer.seconds, "bgolly", " s")
        command, env = [*TCA, "info", GOLLY / "Patterns/Loops/Evoloop.rle"], {**os.environ, "XDG_CACHE_HOME": folder}
        first, again = (
            best(lambda: subprocess.run(command, env=env, capture_output=True, check=True), 1) for _ in range(2)
        )
        row("Opening Evoloop.rle a second time", again, first, "the first time", " s")
