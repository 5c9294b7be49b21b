"""Outer-totalistic rules in one to six dimensions, in the notation of Golly's 3D.lua.

`3D5..7/6` gives the dimensions, the survivals and the births. A letter after those chooses a smaller neighbourhood.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np

from tca.errors import RuleError
from tca.sim.arrays import Random, one_of
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.discrete.lattice_steps import WeightedCountStep
from tca.sim.geometry.grid import PLANE, TORUS, Grid, sides_of
from tca.sim.notations.counts import describe_count_changes, parse_counts, spell_counts
from tca.sim.recipe import FIT_ALL
from tca.sim.rule import Rule
from tca.sim.world import Size

SHAPES = {"": "all round", "F": "across faces", "C": "at corners", "E": "across edges", "H": "in a hexahedral packing"}
"""The letter of each neighbourhood, and the words that describe it."""
SHAPES_OUTSIDE_3D = ("", "F")
MIN_USUAL_SIZE = Size(200, 100)
"""A size that is at least this large is taken to be meant for two dimensions."""
SOUP_SIDES = {3: 40, 4: 16, 5: 9, 6: 6}
"""The side of the cube that takes the place of such a size, by the number of dimensions."""
MAX_TOGGLES = 10
"""The number of counts that the strongest mutation toggles."""
MAX_TOGGLE_DISTANCE = 2
"""How far a toggled count may be from one that is in use."""


def offsets(ndim: int, shape: str) -> list[tuple[int, ...]]:
    """List the offsets from a cell to its neighbours, for one of the `SHAPES`."""
    return [offset for offset in product((-1, 0, 1), repeat=ndim) if _is_neighbour(offset, shape)]


def _is_neighbour(offset: tuple[int, ...], shape: str) -> bool:
    axes_moved = sum(map(abs, offset))
    match shape:
        case "":
            return axes_moved > 0
        case "F":
            return axes_moved == 1
        case "E":
            return axes_moved == 2
        case "C":
            return axes_moved == len(offset)
        case _:  # Packed spheres: the six across faces, and six of the twelve across edges.
            return axes_moved == 1 or (axes_moved == 2 and sum(offset) == 0)


@dataclass(frozen=True, kw_only=True)
class SolidRule(LatticeRule):
    """A two-state rule in one to six dimensions, whose cells count the neighbours that they touch."""

    ndim: int = 3
    survivals: frozenset[int]
    births: frozenset[int]
    shape: str = ""
    """The letter of the neighbourhood, from `SHAPES`."""

    look = {"pace": 8, "palette": "aurora", "detail": FIT_ALL}

    @cached_property
    def _offsets(self) -> list[tuple[int, ...]]:
        return offsets(self.ndim, self.shape)

    @property
    def description(self) -> str:  # type: ignore[override]
        neighbours = f"{len(self._offsets)} neighbours {SHAPES[self.shape]}"
        return f"Cells in {self.ndim}D survive and are born by their {neighbours}."

    @property
    def spelling(self) -> str:
        survivals = spell_counts(self.survivals, "..", 3)
        births = spell_counts(self.births, "..", 3)
        return f"{self.ndim}D{survivals}/{births}{self.shape}"

    def with_grid(self, grid: Grid | None) -> Self:
        if grid and len(set(grid.size)) == 1:  # One side does for all.
            grid = replace(grid, size=grid.size[:1] * self.ndim)
        if grid and (len(grid.size) != self.ndim or grid.kind not in (PLANE, TORUS) or any(grid.shifts)):
            problem = f"a {self.ndim}D rule takes a plain :T or :P grid with {self.ndim} sides"
            raise RuleError(len(self.spelling), problem)
        return super().with_grid(grid)

    def sides(self, size: Size) -> tuple[int, ...]:
        """Return the sides of a world. Past two dimensions the usual size would be vast, so it becomes a small cube."""
        if self.ndim > 2 and size.width >= MIN_USUAL_SIZE.width and size.height >= MIN_USUAL_SIZE.height:
            return (SOUP_SIDES[self.ndim],) * self.ndim
        return sides_of(size, self.ndim)

    def describe_step(self) -> WeightedCountStep:
        weights = np.zeros((3,) * self.ndim, int)
        weights[tuple(np.transpose(self._offsets) + 1)] = 1
        # If the cell itself is counted too, a full box can be summed one axis at a time, which is quicker.
        middle_weight = 1 if self.shape == "" else 0
        weights[(1,) * self.ndim] = middle_weight
        sums = np.arange(weights.sum() + 1)
        lives = np.array([np.isin(sums, list(self.births)), np.isin(sums - middle_weight, list(self.survivals))])
        return WeightedCountStep(weights=weights, turns=(lives,), states=self.states)

    def crossed(self, other: Rule, rng: Random) -> Self:
        """Take the births or the survivals from another rule, if that has the same neighbourhood."""
        field = one_of(("births", "survivals"), rng)
        if not isinstance(other, SolidRule) or other._offsets != self._offsets:
            return self
        return replace(self, **{field: getattr(other, field)})

    def difference(self, other: Rule) -> str:
        if not isinstance(other, SolidRule):
            return ""
        return describe_count_changes((self.births, other.births), (self.survivals, other.survivals))

    def mutated(self, rng: Random, strength: float) -> Self:
        """Toggle some counts beside those in use, since far from them nothing would change."""
        rule = self
        for _ in range(max(1, round(MAX_TOGGLES * strength))):
            field = one_of(("births", "survivals"), rng)
            counts = getattr(rule, field)
            count_in_use = one_of(sorted(counts) or [1], rng)
            nearby = count_in_use + int(rng.integers(-MAX_TOGGLE_DISTANCE, MAX_TOGGLE_DISTANCE + 1))
            toggled = min(max(nearby, 1), len(self._offsets))
            rule = replace(rule, **{field: counts ^ {toggled}})
        return rule


def parse(text: str) -> SolidRule:
    pattern = r"(?P<ndim>\d+)D(?P<survivals>[^/]*)/(?P<births>[^A-Z]*)(?P<shape>[A-Z]?)"
    # Outside ASCII, upper() can change the length of the text, and so the places of errors.
    match = re.fullmatch(pattern, text.upper(), re.DOTALL) if text.isascii() else None
    if not match:
        raise RuleError(2, "after the D come survivals, a slash, then births, as in 3D5..7/6")
    if match["ndim"] not in ("1", "2", "3", "4", "5", "6"):
        raise RuleError(0, "rules have one to six dimensions")
    ndim = int(match["ndim"])
    shape = match["shape"].replace("V", "F")  # V, for von Neumann, is another name for the faces.
    if shape not in (SHAPES if ndim == 3 else SHAPES_OUTSIDE_3D):
        raise RuleError(match.start("shape"), "a rule ends with F for faces or, in 3D, with C, E or H")
    max_count = len(offsets(ndim, shape))
    survivals = parse_counts(text, *match.span("survivals"), max_count, "..")
    births = parse_counts(text, *match.span("births"), max_count, "..")
    if 0 in births:
        raise RuleError(match.start("births"), "birth on 0 neighbours would fill space at once")
    return SolidRule(ndim=ndim, survivals=survivals, births=births, shape=shape)
