"""Ramps parameters across a grid of panes."""

from dataclasses import replace
from typing import NamedTuple

from tca.errors import TcaError
from tca.sim.parameters import Real
from tca.sim.recipe import Recipe


class Ramp(NamedTuple):
    name: str
    first: float
    last: float
    multiplies: bool = False

    def value(self, place: int, count: int) -> float:
        share = place / max(1, count - 1)
        if not self.multiplies:
            return self.first + (self.last - self.first) * share
        if self.first * self.last <= 0:
            raise TcaError(f"{self.name}: a ramp by ratios cannot reach or cross zero")
        return float(self.first * (self.last / self.first) ** share)


def sweepable(recipe: Recipe) -> dict[str, Real]:
    parameters = recipe.tunable.items()
    return {name: p for name, p in parameters if isinstance(p, Real) and p.when(recipe.values) and name != "memory_mb"}


def swept(recipe: Recipe, across: Ramp | None, down: Ramp | None, side: int) -> list[Recipe]:
    """Row by row. All share the recipe's start."""
    if across and down and across.name == down.name:
        raise TcaError("choose two different parameters")
    recipes = []
    for row, column in (divmod(place, side) for place in range(side * side)):
        ramps = [(ramp, place) for ramp, place in ((across, column), (down, row)) if ramp]
        values = {
            ramp.name: sweepable(recipe)[ramp.name].limit(float(f"{ramp.value(place, side):.6g}"))
            for ramp, place in ramps
        }
        recipes.append(
            replace(recipe.with_values(values), name=" · ".join(f"{value:.4g}" for value in values.values()))
        )
    return recipes
