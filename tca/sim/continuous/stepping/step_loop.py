"""The step loop: the machine code that takes a field through many steps without coming back to Python.

A rule supplies only a *sweep*, a compiled function that works out some rows of the next generation. All else that a
step needs is the same for every rule, and is done by this loop, which is compiled once in each process.

A field keeps three *levels* of cells, which take turns as the past, the present and the next. A level has a plane of
floats for each channel. Round the world, a plane has *ghost cells*, so that a sweep can read every cell's neighbours
at fixed distances, and needs no branches for the edges:

    <------ stride ------>
    g  g  g  g  g  g  g  g      g  a ghost cell
    g  F  b  b  b  b  b  g      F  the first cell, which is on the border too
    g  b  .  .  .  .  b  g      b  the border, which some kinds of edge hold fixed or set to 0
    g  b  b  b  b  b  b  g
    g  g  g  g  g  g  g  g
       <---- width --->

One step has three parts:

1. Prepare. Zero the border if the edge asks for that, and fill the ghost cells. The loop knows nothing of the kinds
   of edge: it follows tables of places, which `edge_tables.py` makes.
2. Sweep. Call the rule's code, which reads the present and the past, and writes the next level.
3. Finish. Round a 1D world to multiples of its `grain` setting, overwrite the border, set the generators (cells that
   a sine drives), record a 1D world's history, and add to the time. If the sweep says that a cell has blown up, by
   becoming vast or NaN, this part is left out, and the job ends with the present intact.

The loop's only argument is a job, whose fields are declared in `job.py`. There are two versions of it, both written
by `loop_writer.py`. One is for a single thread. In the other, several threads run the same job, and share each step
in bands of rows. Each cell goes through the same operations however the work is split. This module compiles the two
versions and calls them.
"""

import ctypes
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from tca.sim.continuous.stepping.job import PackedJob
from tca.sim.continuous.stepping.loop_writer import FUNCTION_NAME, write_loop
from tca.sim.jit.machine import MachineCode
from tca.sim.jit.thread_count import start_helpers

_LoopFunction = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.POINTER(PackedJob))


class _CompiledLoop(NamedTuple):
    code: MachineCode
    """Kept because the function is valid only while this lives."""
    function: Callable[[PackedJob], int]


_loops: dict[bool, _CompiledLoop] = {}
"""The versions that have been compiled, by whether they are shared among threads."""
_compiling = threading.Lock()


def compile_loop(is_shared: bool) -> None:
    code = MachineCode(write_loop(is_shared), FUNCTION_NAME)
    # If two threads compile it at once, the first to finish wins, since its code may already be running.
    _loops.setdefault(is_shared, _CompiledLoop(code, _LoopFunction(code.address)))


def can_share() -> bool:
    """Say whether the loop for several threads is compiled. If not, a helper compiles it while the world goes on."""
    is_shared = True
    if is_shared not in _loops:
        _start_compiling_shared_loop()
    return is_shared in _loops


@cache  # So that it is started only once.
def _start_compiling_shared_loop() -> None:
    start_helpers(partial(compile_loop, is_shared=True), 1)


def run(job: PackedJob, is_shared: bool) -> None:
    """Run a job, without holding the GIL. Before a shared job, the caller must prepare the first step itself."""
    if is_shared not in _loops:
        with _compiling:
            if is_shared not in _loops:
                compile_loop(is_shared)
    _loops[is_shared].function(job)
