"""Formulas and Ready files that are made to be costly. Each must take a step or be refused, under a cap.

They run in another process, which the system ends if one of them takes far too much processor time or memory.
`benchmarks/bench_costly_formulas.py` gives the real figures.
"""

import os
import subprocess
import sys

import numpy as np
import pytest

import tca
from tests.outside import ROOT
from tests.sim.continuous.costly_formulas import FAULTS

pytestmark = pytest.mark.sweep

COUNT = 600 if os.environ.get("TCA_CONFORMANCE") else 25


def run(program):
    result = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True
    )
    assert result.returncode == 0, (result.stdout[-300:], result.stderr[-2000:])
    return result.stdout


@pytest.mark.parametrize(
    "cases",
    [
        pytest.param("worst_formulas()", marks=pytest.mark.long),
        "worst_files()",
        f"formulas({COUNT})",
        f"files({COUNT})",
    ],
)
def test_each_runs_or_is_refused(cases):
    outcomes = run(f"from tests.sim.continuous.costly_formulas import *; try_under_caps({cases})").split()
    assert {"runs", "refused"} <= set(outcomes)


def test_a_start_takes_no_more_memory_than_a_few_planes():
    program = f"""import tca, tracemalloc
text = open({str(FAULTS / "start-memory.rule")!r}).read()
tca.create(text)
tracemalloc.start()
tca.create(text, size=(1920, 1080))
print(tracemalloc.get_traced_memory()[1])"""
    assert int(run(program)) < 6 * 4 * 1920 * 1080


def test_a_start_that_is_made_in_bands_has_no_seams():
    start = "start u = random(); start v = blur(u) + clouds(9).n3 + disc(u, 4) + y.s"
    started = tca.create(f"u' = 0; v' = 0; {start}", size=(700, 300), seed=1)
    stepped = tca.create("next u = blur(u) + disc(u, 4) + y.s", cells=started.to_numpy()).step().to_numpy()
    clouds = started.simulation.world.present[1] - stepped
    assert (clouds.mean(), clouds.std()) == pytest.approx((0, 1), abs=1e-4)
    assert np.abs(clouds - np.roll(clouds, 1, axis=0)).max() < 1


def test_saved_cells_open_even_if_their_formula_is_now_too_large_to_run(monkeypatch):
    world = tca.create("next u = blur(blur(u % 3)); start u = 9*random()", size=(9, 9)).step()
    world.save("a.tca")
    monkeypatch.setattr("tca.sim.continuous.formulas.formula.MAX_COST", 100)
    assert np.array_equal(tca.open("a.tca").to_numpy(), world.to_numpy())
    with pytest.raises(tca.TcaError, match="too large"):
        tca.open("a.tca").step()
