"""The base class of the rules that run on the lattice engine, which keeps a byte for each cell."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tca.sim.arrays import Array
from tca.sim.discrete.engines.lattice.compiler import compile_step
from tca.sim.discrete.engines.lattice.step import CompiledStep
from tca.sim.discrete.engines.space import CellSpace, LatticeSpace
from tca.sim.discrete.lattice_steps import StepDescription
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.geometry.grid import Grid


@dataclass(frozen=True, kw_only=True)
class LatticeRule(CellRule):
    """A rule that sees too far for tiles, has other than two dimensions, or is quicker with a byte for each cell."""

    has_transition = False

    def describe_step(self) -> StepDescription:
        """Say what one step of the rule does, as plain data for the engine to compile."""
        raise NotImplementedError

    @property
    def step(self) -> CompiledStep:
        """The rule's step as machine code, which is compiled on first use."""
        return _compile_step_of(self)

    def step_array(self, padded: Array, generation: int, corner: tuple[int, ...]) -> Array:
        return self.step.follow(padded, generation, corner)

    def create_space(self, grid: Grid, cells: Pattern, megabytes: int) -> CellSpace[Any]:
        return LatticeSpace(self, grid, cells, megabytes)


@lru_cache(maxsize=24)  # Compiled code takes memory, and a hunt makes thousands of rules.
def _compile_step_of(rule: LatticeRule) -> CompiledStep:
    return compile_step(rule.describe_step())
