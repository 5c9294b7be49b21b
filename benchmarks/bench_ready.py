"""Ready's files"""

import re
import tempfile
from pathlib import Path

import numpy as np

import tca
from benchmarks.bench_kernels import SIZES, c_nanoseconds, nanoseconds, on_cores
from benchmarks.bench_reading import TCA, seconds
from benchmarks.measure import row
from tests.formats.test_ready import READY, ROWS


def main():
    text = (READY / "Patterns/GrayScott1984/self-replicating_spots.vti").read_text()
    with on_cores(1), tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            path = Path(folder, "resized.vti")
            path.write_text(re.sub(r'Extent="[^"]*"', f'Extent="0 {size.width - 1} 0 {size.height - 1} 0 0"', text))
            ours = nanoseconds(tca.open(path).simulation.world)
            row(f"Gray-Scott, {size.width}x{size.height}", ours, c_nanoseconds("gray-scott", size), "C at -O3", " ns")
    files = [each["file"] for each in ROWS if each["note"] != "three dimensions"]
    timings = [seconds(TCA, "preview", READY / "Patterns" / file, repeats=2) for file in files]
    row("preview, median", np.median(timings), unit=" s")
    row(f"preview, slowest: {Path(files[np.argmax(timings)]).name}", max(timings), unit=" s")
