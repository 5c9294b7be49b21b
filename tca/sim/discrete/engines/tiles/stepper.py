"""Decides how tiles get their next generation under one rule: by its decision tree at first, then by machine code.

The tree is ready at once, so an edit to a rule shows without delay, but it is far slower. A rule that only counts its
neighbours is compiled once the tree has wasted as much time as compiling takes. Other rules keep to their trees.

A rule's *cycle* is the different steps that it takes in turn, and a *phase* is a place in that cycle. Most rules have
only one step. A *visit* takes one tile through two generations, and a rule has a *plane* for each bit of a state.
"""

import threading
from functools import lru_cache
from time import thread_time
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles.logic import circuit_for
from tca.sim.discrete.engines.tiles.machine_code import write_tile_step
from tca.sim.discrete.transitions import Branches, CountedStep
from tca.sim.jit.machine import MachineCode, vector_bits

COMPILE_SECONDS = 0.01
"""About how long one step of a two-state rule takes to compile. It grows with the square of the planes."""
TREE_VISIT_SECONDS = 6e-6
"""About how long one visit to a tile takes by the decision tree."""
GATE_VISIT_SECONDS = 3.6e-9
"""About how long one visit to a tile takes in machine code, for each logic gate of the rule."""
TYPICAL_GATES_PER_PLANE = 20
"""A guess at the size of a rule's circuit, for use until it has been built."""
VECTOR_BITS_PER_TILE = 128
"""The width of the vectors that a tile is laid out for. A wider vector holds several tiles."""


class KernelRule(NamedTuple):
    """A rule of the 3x3 neighbourhood, in the form that the kernels of the tiles take."""

    nodes: Array
    """The nodes of the rule's decision trees, as in `Branches`."""
    roots: Array
    """The root of the tree for each step of the rule's cycle."""
    addresses: Array
    """The address of the machine code for each step of the rule's cycle, or 0 while that step is not compiled."""
    is_quiet: bool
    """Whether empty space stays empty."""


class TileStepper:
    """One rule's means of stepping tiles. Every world that runs the rule shares it, on any thread."""

    def __init__(self, branches: Branches) -> None:
        state_count = branches.nodes.shape[1]
        self.planes = (state_count - 1).bit_length()
        self.outside = branches.outside
        self.rule = KernelRule(branches.nodes, branches.roots, np.zeros(branches.period, np.int64), branches.is_quiet)
        self.best_visit_seconds = TREE_VISIT_SECONDS
        """About how long one visit to a tile takes once the rule is as fast as it will get."""
        if branches.counted:
            self.best_visit_seconds = TYPICAL_GATES_PER_PLANE * GATE_VISIT_SECONDS * self.planes
        self._uncompiled = _distinct_steps(branches)
        self._wasted_seconds = 0.0
        """The time that was lost for want of machine code, less the time that was spent on compiling."""
        self._lock = threading.Lock()
        self._machine_code: list[MachineCode] = []
        """The compiled steps. Holding them keeps their addresses valid."""

    @property
    def is_fully_compiled(self) -> bool:
        """Whether every step that can be compiled has been, so that the rule is as fast as it will get."""
        return not self._uncompiled

    @property
    def visit_seconds(self) -> float:
        """About how long one visit to a tile takes now."""
        return self.best_visit_seconds if self.is_fully_compiled else TREE_VISIT_SECONDS

    def prepare_for_visits(self, visits: int) -> None:
        """Note that so many visits are about to be made, and compile first if that now pays."""
        self.note_wasted_time(visits * TREE_VISIT_SECONDS)

    def note_wasted_time(self, seconds: float) -> None:
        """Note time that is lost for want of machine code, and compile one step of the rule if that now pays.

        Only one is compiled, since a rule may have hundreds, and the cells should not stop for all of them.
        """
        self._wasted_seconds += seconds
        pays = self._uncompiled and self._wasted_seconds > COMPILE_SECONDS * self.planes**2
        if pays and self._lock.acquire(blocking=False):
            try:
                if self._uncompiled:  # Another thread may just have compiled the last.
                    self._compile_one_step()
            finally:
                self._lock.release()

    def compile(self) -> None:
        """Compile every step of the rule now."""
        with self._lock:
            while self._uncompiled:
                self._compile_one_step()

    def _compile_one_step(self) -> None:
        step, phases = self._uncompiled[-1]
        started = thread_time()
        circuit = circuit_for(step)
        code = MachineCode(write_tile_step(circuit, vector_bits() // VECTOR_BITS_PER_TILE), "step")
        self._machine_code.append(code)
        self.rule.addresses[phases] = code.address
        self.best_visit_seconds = GATE_VISIT_SECONDS * circuit.size
        self._wasted_seconds -= thread_time() - started
        self._uncompiled.pop()  # This comes last, since other threads take an empty list to mean that all is ready.


def _distinct_steps(branches: Branches) -> list[tuple[CountedStep, list[int]]]:
    """List each different step that can be compiled, with the phases of the rule's cycle that use it."""
    phases_by_content: dict[bytes, list[int]] = {}
    for phase, step in enumerate(branches.counted):
        content = b"".join(array.tobytes() for array in step)
        phases_by_content.setdefault(content, []).append(phase)
    return [(branches.counted[phases[0]], phases) for phases in phases_by_content.values()]


@lru_cache(maxsize=64)
def stepper_for(branches: Branches) -> TileStepper:
    """Return the shared stepper for a rule, so that the rule is compiled only once."""
    return TileStepper(branches)
