"""The dish for lattice rules. When the population has begun to repeat, the pattern has probably settled."""

import math

import numpy as np

from tca.objects.cycles.periods import steady_growth
from tca.objects.pause import Pause
from tca.objects.settling.ash import Envelope
from tca.sim.arrays import Array
from tca.sim.discrete.engines.engine import PopulationLog
from tca.sim.discrete.engines.lattice.engine import Lattice, listed
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.builders import grouped
from tca.sim.discrete.rule import MEMORY
from tca.sim.geometry.grid import Grid

PATIENCE = 1500
"""Generations. After these it offers a window anyway, since several periods may seldom come round together."""


class LatticeDish:
    def __init__(self, rule: LatticeRule, cells: Pattern, beat: int, pause: Pause) -> None:
        self._rule = rule
        self._beat = beat
        self._pause = pause
        self._hold(cells)

    def _hold(self, cells: Pattern) -> None:
        self._lattice = Lattice(self._rule.step, Grid("P", (0,) * self._rule.ndim), cells, True, MEMORY.default)
        self._populations = [np.array([cells.population])]
        self.generation = 0

    @property
    def population(self) -> int:
        return int(self._populations[-1][-1])

    def fill(self, cells: Array) -> None:
        self._hold(Pattern.of(cells))

    def _advance(self, steps: int) -> None:
        """Perhaps by fewer."""
        self._pause()
        log = PopulationLog(np.empty(steps, np.int64))
        taken = self._lattice.advance(self.generation, steps, log)
        self._populations.append(log.populations[:taken])
        self.generation += taken

    def run(self, earliest: int, latest: int, most_cells: float = math.inf) -> int:
        while self.generation < latest:
            end = min(latest, max(earliest, 2 * self.generation, 8 * self._beat))
            while self.generation < end + -end % self._beat:
                self._advance(end + -end % self._beat - self.generation)
                if self.population > most_cells:
                    return 0
            if self.generation >= earliest:
                longest = 1 + self.generation // 8 // self._beat
                if growth := steady_growth(np.concatenate(self._populations)):
                    return self._beat * min(longest, -(-growth[0] // self._beat))
                if self.generation >= PATIENCE:
                    return self._beat * longest
        return 0

    def envelope(self, window: int) -> Envelope:
        corners, blocks = self._lattice.blocks()
        first_places, first_states = listed(corners, blocks)
        parts = [first_places]
        seen = blocks.copy()
        for _ in range(window):
            latest, blocks = self._lattice.blocks()
            if latest.tobytes() != corners.tobytes():
                parts.append(listed(corners, seen)[0])
                corners, seen = latest, blocks.copy()
            seen |= blocks
            self._advance(1)
        places, numbers = grouped(np.concatenate([*parts, listed(corners, seen)[0]]))
        states = np.zeros(len(places), np.uint8)
        states[numbers[: len(first_states)]] = first_states
        return Envelope(window, places, states)
