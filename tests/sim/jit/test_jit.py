"""The disk cache, in fresh processes."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import os
from tca.sim.jit.kernels import kernel
from helper import factor

@kernel
def scaled(x):
    return x * factor()

print(scaled(7), sum(getattr(scaled._compiled.stats, "cache_hits").values()))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)

    def run(factor, **env):
        (tmp_path / "helper.py").write_text(f"def factor():\n    return {factor}\n")
        env = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache"), **env}
        return subprocess.check_output([sys.executable, "-B", "program.py"], env=env, text=True).split()

    return run


@pytest.mark.long
def test_the_cache_is_used_until_a_helper_is_edited_or_it_is_damaged(run, tmp_path):
    assert run(2) == ["14", "0"]
    assert run(2) == ["14", "1"]
    assert run(3) == ["21", "0"]
    for path in (tmp_path / "cache").rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:40])
    assert run(3) == ["21", "0"]
    assert run(3) == ["21", "1"]


def test_kernels_run_with_nowhere_to_cache(run):
    assert run(2, NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator", NUMBA_CACHE_DIR="/dev/null/x") == ["14", "0"]


NAMES = """
from tca.sim import catalog
from tca.sim.jit import kernels
from tca.rules import Cell, Real, rule
from tca.sim.recipe import Recipe
from tca.sim.jit.functions import fingerprint

class Named(Exception):
    pass

def name(function, args):
    raise Named(fingerprint(function))

@rule("own", speed=Real(1, 0, 2))
def own(u: Cell, v: Cell, p):
    return u.n * p.speed, v.c

kernels._compile = name
for each in (*catalog.rules().values(), own):
    try:
        Recipe.of(each).create().step()
    except Named as named:
        print(each, named)
"""


@pytest.mark.long
def test_every_built_in_kernel_has_the_same_name_in_each_process():
    """One that did not would be compiled again at every start, and leave another file in the cache."""
    first, second = (subprocess.check_output([sys.executable, "-c", NAMES], text=True).splitlines() for _ in range(2))
    assert {"own", "turmite"} <= {line.split()[0] for line in first}
    assert first == second


APART = """
import tca
from numba.core import event
from tca.sim.jit.kernels import Kernel

Kernel.max_seconds_compiling_here = -1
with event.install_recorder("numba:run_pass") as recorder:
    print(tca.create("traffic", cells=[[1, 0], [0, 0]]).step().to_numpy().tolist(), len(recorder.buffer))
"""


def test_past_its_allowance_a_program_leaves_compiling_to_another_process(tmp_path):
    printed = subprocess.check_output(
        [sys.executable, "-c", APART], text=True, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    )
    assert printed == "[[0.0, 0.0], [1.0, 0.0]] 0\n"
