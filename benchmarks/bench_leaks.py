"""The lab with no kernel cached, and timed autorandomize changing scenes as fast as it can"""

import tempfile

import psutil

from benchmarks.bench_lab import lab
from benchmarks.measure import resident_mb, row
from tca.settings.profile import Profile
from tests.pseudo_terminal import TCA


def main():
    Profile.load().update("randomize", {"timed": True, "interval": 0.1})
    with tempfile.TemporaryDirectory() as cache, lab(TCA, env={"NUMBA_CACHE_DIR": cache}) as terminal:
        readings = []
        for _ in range(2):
            for _ in range(300):
                terminal.run_for(1)
                terminal.output.clear()
            process = psutil.Process(terminal.process.pid)
            readings.append((resident_mb(terminal), process.num_threads(), process.num_fds()))
    Profile.load().path.unlink()
    for name, early, late in zip(("Resident MB", "Threads", "Open files"), *readings, strict=True):
        row(f"{name} after ten minutes", late, early, "after five")
