"""Rules that see too far for tiles, have other than two dimensions, or are quicker with a byte for each cell."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.step import Step
from tca.sim.discrete.engines.space import LatticeSpace, Space
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.geometry.grid import Grid


@dataclass(frozen=True, kw_only=True)
class LatticeRule(CellRule):
    has_transition = False

    def new_step(self) -> Step:
        raise NotImplementedError

    @property
    def step(self) -> Step:
        return _step_of(self)

    def follow(self, padded: Array, generation: int, corner: tuple[int, ...]) -> Array:
        return self.step.follow(padded, generation, corner)

    def space(self, grid: Grid, cells: Pattern, megabytes: int) -> Space[Any]:
        return LatticeSpace(self, grid, cells, megabytes)


@lru_cache(maxsize=24)  # Compiled code takes memory, and a hunt makes thousands of rules.
def _step_of(rule: LatticeRule) -> Step:
    return rule.new_step()
