"""Ramps one parameter across a grid of panes, and another down it."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

from tca.errors import TcaError
from tca.sim.parameters import Real
from tca.sim.recipe import Recipe


class Ramp(NamedTuple):
    """The values that one parameter takes along a side of the grid."""

    name: str
    first: float
    last: float
    multiplies: bool = False
    """Whether each value is a constant multiple of the one before. Otherwise they are evenly spaced."""

    def value(self, index: int, count: int) -> float:
        """Return the value for one of `count` panes in a line."""
        progress = index / max(1, count - 1)
        if not self.multiplies:
            return self.first + (self.last - self.first) * progress
        if self.first * self.last <= 0:
            raise TcaError(f"{self.name}: a ramp by ratios cannot reach or cross zero")
        return float(self.first * (self.last / self.first) ** progress)


def sweepable_parameters(recipe: Recipe) -> dict[str, Real]:
    """Return the parameters that can be ramped: the numbers that affect the cells under the present values."""
    # `memory_mb` is a number too, but only caps the memory that the cells may take.
    return {
        name: parameter
        for name, parameter in recipe.tunable.items()
        if isinstance(parameter, Real) and parameter.when(recipe.values) and name != "memory_mb"
    }


def sweep_recipes(recipe: Recipe, across: Ramp | None, down: Ramp | None, side: int) -> list[Recipe]:
    """Make the recipes for a square grid of panes, row by row. All share one start, and each is named by its values."""
    if across and down and across.name == down.name:
        raise TcaError("choose two different parameters")
    parameters = sweepable_parameters(recipe)
    recipes = []
    for row, column in product(range(side), repeat=2):
        values = {}
        for ramp, index in ((across, column), (down, row)):
            if ramp:
                rounded = float(f"{ramp.value(index, side):.6g}")  # So that 0.3 is not 0.30000000000000004.
                values[ramp.name] = parameters[ramp.name].limit(rounded)
        name = " · ".join(f"{value:.4g}" for value in values.values())
        recipes.append(replace(recipe.with_values(values), name=name))
    return recipes
