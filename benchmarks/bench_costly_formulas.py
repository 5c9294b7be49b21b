"""The slowest formula and Ready file to take a step or be refused, of those that are made to be costly"""

import contextlib
import itertools
import tempfile

from benchmarks.measure import row
from tests.sim.continuous import costly_formulas as costly


def main():
    kinds = {
        "formulas": itertools.chain(costly.worst_formulas(), costly.formulas(600)),
        "Ready files": itertools.chain(costly.worst_files(), costly.files(600)),
    }
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, cases in kinds.items():
            seconds = [costly.first_step(case)[1] for case in cases]
            row(f"The slowest of {len(seconds)} {name}", max(seconds), unit=" s")
    row("The most memory, for all of them in one process", costly.megabytes(), unit=" MB")
