"""Opening files"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measure import best, row
from tca import formats
from tca.formats.patterns import macrocell, rle
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.saved import SavedPattern
from tca.sim.notations import parse_rule
from tests.formats.test_library import PATTERNS
from tests.oracle import GOLLY

TCA = Path(sys.executable).with_name("tca")
TYPICAL = GOLLY / "Patterns/Life/Guns/period-52-glider-gun.rle"


def seconds(*command, repeats=9):
    return best(lambda: subprocess.run(command, capture_output=True, check=True), repeats)


def main():
    numpy = seconds(sys.executable, "-c", "import numpy")
    for command in ("info", "preview"):
        row(f"{command}, {TYPICAL.name}", seconds(TCA, command, TYPICAL), numpy, "import numpy", " s")
    timings = [seconds(TCA, "preview", path, repeats=1) for path in PATTERNS]
    row("preview, 95th percentile of the library", np.percentile(timings, 95), numpy, "import numpy", " s")
    row("preview, slowest of the library", max(timings), numpy, "import numpy", " s")
    for writer in (rle, macrocell):
        costs = []
        for rows in (1500, 15_000):
            soup = Pattern.of(np.random.default_rng(0).random((rows, 2000)) < 0.3, (0, 0))
            data = "\n".join(writer.write(SavedPattern(soup), parse_rule("life"))).encode()
            costs.append(best(lambda data=data: formats.read(data), 2) / len(data) * 1e6)
        row(
            f"Seconds per MB of {writer.__name__.rpartition('.')[2]}, at {len(data) / 1e6:.0f} MB",
            costs[1],
            costs[0],
            "at a tenth of that",
        )
    with tempfile.TemporaryDirectory() as folder:
        for rows in (970, 10_000):
            path = Path(folder, "soup.rle")
            path.write_text(_soup_text(rows))
            ours, theirs = (_peak(*command, path) for command in ((TCA, "info"), ("bgolly", "-m", "0")))
            row(f"Peak MB reading {path.stat().st_size / 1e6:.0f} MB of RLE", ours, theirs, "bgolly")


def _soup_text(rows):
    soup = Pattern.of(np.random.default_rng(0).random((200, 9000)) < 0.35, (0, 0))
    lines = "".join(list(rle.write(SavedPattern(soup), parse_rule("life")))[1:]).rstrip("!").split("$")
    text = "$".join(lines[number] for number in np.random.default_rng(1).integers(200, size=rows))
    return f"x = 9000, y = {rows}, rule = B3/S23\n" + re.sub(r"(.{60}\d*\D)", "\\1\n", text) + "!\n"


def _peak(*command):
    """A small program starts it, since a child's peak begins at the memory of its parent."""
    program = "import os, sys, subprocess as s; print(os.wait4(s.Popen(sys.argv[1:], stdout=-3).pid, 0)[2].ru_maxrss)"
    return int(subprocess.check_output([sys.executable, "-c", program, *command])) / 1024
