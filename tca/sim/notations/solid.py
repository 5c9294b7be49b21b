"""Outer-totalistic rules in one to six dimensions, in the notation of Golly's 3D.lua: 3D5..7/6."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Self

import numpy as np

from tca.errors import RuleError
from tca.sim.arrays import Random, one_of
from tca.sim.discrete.engines.lattice.counting import counting_step
from tca.sim.discrete.engines.lattice.step import Step
from tca.sim.discrete.lattice_rule import LatticeRule
from tca.sim.geometry.grid import Grid, sides_of
from tca.sim.notations.counts import difference_of, parse_counts, spell_counts
from tca.sim.recipe import FIT_ALL
from tca.sim.rule import Rule
from tca.sim.world import Size

SHAPES = {"": "all round", "F": "across faces", "C": "at corners", "E": "across edges", "H": "in a hexahedral packing"}
SOUP_SIDES = {3: 40, 4: 16, 5: 9, 6: 6}
"""The sides of a generated world of the usual size."""


def offsets(ndim: int, shape: str) -> list[tuple[int, ...]]:
    def counts(offset: tuple[int, ...]) -> bool:
        moved = sum(map(abs, offset))
        return {"": moved > 0, "F": moved == 1, "C": moved == ndim, "E": moved == 2}.get(
            shape, moved == 1 or (moved == 2 and sum(offset) == 0)
        )

    return list(filter(counts, product((-1, 0, 1), repeat=ndim)))


@dataclass(frozen=True, kw_only=True)
class SolidRule(LatticeRule):
    ndim: int = 3
    survivals: frozenset[int]
    births: frozenset[int]
    shape: str = ""
    look = {"pace": 8, "palette": "aurora", "detail": FIT_ALL}

    @cached_property
    def _offsets(self) -> list[tuple[int, ...]]:
        return offsets(self.ndim, self.shape)

    @property
    def description(self) -> str:  # type: ignore[override]
        return (
            f"Cells in {self.ndim}D survive and are born by their {len(self._offsets)} neighbours {SHAPES[self.shape]}."
        )

    @property
    def spelling(self) -> str:
        return f"{self.ndim}D{spell_counts(self.survivals, '..', 3)}/{spell_counts(self.births, '..', 3)}{self.shape}"

    def on(self, grid: Grid | None) -> Self:
        if grid and len(set(grid.size)) == 1:  # One side does for all.
            grid = replace(grid, size=grid.size[:1] * self.ndim)
        if grid and (len(grid.size) != self.ndim or grid.kind not in "PT" or any(grid.shifts)):
            raise RuleError(
                len(self.spelling), f"a {self.ndim}D rule takes a plain :T or :P grid with {self.ndim} sides"
            )
        return super().on(grid)

    def sides(self, size: Size) -> tuple[int, ...]:
        """Past two dimensions the usual size would be vast, so it becomes a small cube."""
        if self.ndim > 2 and size.width >= 200 and size.height >= 100:
            return (SOUP_SIDES[self.ndim],) * self.ndim
        return sides_of(size, self.ndim)

    def new_step(self) -> Step:
        own = int(not self.shape)  # With the cell itself, a box can be summed one axis at a time.
        weights = np.full((3,) * self.ndim, own)
        weights[tuple(np.transpose(self._offsets) + 1)] = 1
        sums = np.arange(weights.sum() + 1)
        alive = np.array([np.isin(sums, list(self.births)), np.isin(sums - own, list(self.survivals))])
        return counting_step(weights, [alive], self.states)

    def hybrid(self, other: Rule, rng: Random) -> Self:
        is_kin = isinstance(other, SolidRule) and other._offsets == self._offsets
        name = one_of(("births", "survivals"), rng)
        return replace(self, **{name: getattr(other, name)}) if is_kin else self

    def difference(self, other: Rule) -> str:
        if not isinstance(other, SolidRule):
            return ""
        return difference_of((self.births, other.births), (self.survivals, other.survivals))

    def variant(self, rng: Random, strength: float) -> Self:
        """Toggles counts beside those in use, since far from them nothing would change."""
        rule = self
        most = len(self._offsets)
        for _ in range(max(1, round(10 * strength))):
            name = one_of(("births", "survivals"), rng)
            counts = getattr(rule, name)
            count = min(max(one_of(sorted(counts) or [1], rng) + int(rng.integers(-2, 3)), 1), most)
            rule = replace(rule, **{name: counts ^ {count}})
        return rule


def parse(text: str) -> SolidRule:
    found = re.fullmatch(r"(\d+)D([^/]*)/([^A-Z]*)([A-Z]?)", text.upper() if text.isascii() else "", re.DOTALL)
    if not found:
        raise RuleError(2, "after the D come survivals, a slash, then births, as in 3D5..7/6")
    if found[1] not in tuple("123456"):
        raise RuleError(0, "rules have one to six dimensions")
    ndim = int(found[1])
    shape = found[4].replace("V", "F")
    if shape not in (SHAPES if ndim == 3 else ("", "F")):
        raise RuleError(found.start(4), "a rule ends with F for faces or, in 3D, with C, E or H")
    survivals, births = (parse_counts(text, *found.span(half), len(offsets(ndim, shape)), "..") for half in (2, 3))
    if 0 in births:
        raise RuleError(found.start(3), "birth on 0 neighbours would fill space at once")
    return SolidRule(ndim=ndim, survivals=survivals, births=births, shape=shape)
