"""How tiles get their next generation under one rule: by its decision tree at first, and then by compiled logic."""

import threading
from functools import lru_cache
from time import thread_time
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.engines.tiles.logic import circuit_for
from tca.sim.discrete.engines.tiles.machine_code import source_of
from tca.sim.discrete.transitions import Branches
from tca.sim.jit.machine import MachineCode, vector_bits

COMPILE_SECONDS = 0.01
"""About how long one step of two states takes to compile. That is done once the tree has taken as long."""
TREE_SECONDS, GATE_SECONDS = 6e-6, 3.6e-9
"""About how long one visit takes by the tree, and for each gate."""


class KernelRule(NamedTuple):
    """What the kernel needs. There is a root and an address for each step of the rule's cycle."""

    nodes: Array
    roots: Array
    addresses: Array
    """0 until it is compiled."""
    is_quiet: bool
    """Whether empty space stays empty."""


class TileStepper:
    def __init__(self, branches: Branches) -> None:
        self.planes = (branches.nodes.shape[1] - 1).bit_length()
        self.outside = branches.outside
        self.rule = KernelRule(branches.nodes, branches.roots, np.zeros(branches.period, np.int64), branches.is_quiet)
        alike: dict[bytes, list[int]] = {}
        for phase, step in enumerate(branches.counted):
            alike.setdefault(b"".join(part.tobytes() for part in step), []).append(phase)
        self._uncompiled = [(phases, branches.counted[phases[0]]) for phases in alike.values()]
        self._delay = 0.0
        self._lock = threading.Lock()
        self._code: list[MachineCode] = []
        self.best_seconds = 20 * GATE_SECONDS * self.planes if branches.counted else TREE_SECONDS
        """For one visit, once it is compiled."""

    @property
    def is_ready(self) -> bool:
        """Whether it is as fast as it will get."""
        return not self._uncompiled

    @property
    def visit_seconds(self) -> float:
        return self.best_seconds if self.is_ready else TREE_SECONDS

    def expect(self, visits: int) -> None:
        """So many visits are about to be made."""
        self.count_delay(visits * TREE_SECONDS)

    def count_delay(self, seconds: float) -> None:
        """So much time goes by for want of machine code. Compile the rule, if that now pays."""
        self._delay += seconds
        if self._uncompiled and self._delay > COMPILE_SECONDS * self.planes**2 and self._lock.acquire(False):
            try:
                self._compile_one()
            finally:
                self._lock.release()

    def compile(self) -> None:
        """All of it, now."""
        with self._lock:
            while self._uncompiled:
                self._compile_one()

    def _compile_one(self) -> None:
        """One step at a time, since a rule may have hundreds, and the cells should not stop for all of them."""
        for phases, step in self._uncompiled[-1:]:
            started = thread_time()
            circuit = circuit_for(step)
            self._code.append(MachineCode(source_of(circuit, vector_bits() // 128), "step"))
            self.rule.addresses[phases] = self._code[-1].address
            self.best_seconds = GATE_SECONDS * circuit.size
            self._delay -= thread_time() - started
            self._uncompiled.pop()


@lru_cache(maxsize=64)
def stepper_for(branches: Branches) -> TileStepper:
    return TileStepper(branches)
