"""A running world of discrete cells."""

import copy
import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from time import monotonic
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array, Random
from tca.sim.discrete.engines.lattice import MOST_CELLS, Lattice
from tca.sim.discrete.engines.space import Space
from tca.sim.discrete.pattern.builders import compacted, in_dimensions
from tca.sim.discrete.pattern.placement import DoesNotFitError, cut_to, is_on_grid, placed
from tca.sim.discrete.pattern.saved import AGE, OLD, STATE, Patterned, PopulationLog, SavedPattern, box_of
from tca.sim.discrete.pattern.tree import Tree
from tca.sim.discrete.starts import start_of
from tca.sim.grid import Grid
from tca.sim.recipe import Recipe
from tca.sim.region import Region, reframed
from tca.sim.world import Box

if TYPE_CHECKING:
    from tca.sim.discrete.rule import CellRule

MOST_LOGGED = 4096
MOST_AGED = 2**18
"""Only bounded grids of up to so many cells keep ages."""


def grid_of(rule: "CellRule", recipe: Recipe) -> Grid:
    edge, size = recipe.values["edge"], rule.sides(recipe.size)
    own = Grid("P", (0,) * rule.ndim) if edge == "endless" else Grid("T" if edge == "wrap" else "P", size)
    grid = rule.grid or own
    if rule.needs_edges and not all(grid.size):
        raise TcaError(f"{excerpt(rule.name)} would fill endless space at once; give it a grid, such as :T200,100")
    return grid


@lru_cache(maxsize=16)  # It is asked for at every frame, and spelling a rule is slow.
def _on_grid(rule: "CellRule", grid: Grid) -> "CellRule":
    return rule.on(grid if any(grid.size) else None)


def _within_states(tree: Tree, states: int) -> Tree:
    """An edit may leave the rule with fewer states than the cells have. The others die."""
    return tree if tree.highest_state() < states else compacted(tree, lambda cells: np.where(cells < states, cells, 0))


class PatternWorld(Patterned):
    def __init__(self, recipe: Recipe) -> None:
        rule = self.rule = cast("CellRule", recipe.rule)
        self.recipe, self.states, self.grid, self.steps_under_way = recipe, rule.states, grid_of(rule, recipe), 0
        self.generation, pattern = recipe.first_generation, recipe.origin
        if isinstance(pattern, SavedPattern):
            tree = placed(in_dimensions(_within_states(pattern.tree, rule.states), rule.ndim), self.grid)
            self.frame = pattern.frame or tree.bounds if self.is_endless else self._grid_or_size()
        else:
            self.frame = self._grid_or_size()
            tree = start_of(recipe, self.frame, self.states)
            tree = placed(tree, self.grid) if recipe.values["formation"] else tree
        self._space = Space(rule, self.grid, tree, recipe.values["memory_mb"])
        self._forget_ages()

    def _grid_or_size(self) -> Region:
        return Region.centred(
            tuple(a or b for a, b in zip(self.grid.size, self.rule.sides(self.recipe.size), strict=True))
        )

    def _forget_ages(self) -> None:
        self._whole = Region.centred(self.grid.size)
        self.keeps_ages = self.rule.ndim == 2 and 0 < self._whole.volume <= MOST_AGED
        aged = self._whole if self.keeps_ages else Region.empty(self.rule.ndim)
        self._previous, self._ages = self.region(aged).copy(), np.full(aged.shape, OLD, np.uint8)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._space, twin._ages = self._space.copy(), self._ages.copy()
        return twin

    def retune(self, recipe: Recipe, may_cut: bool = False) -> None:
        rule = cast("CellRule", recipe.rule)
        grid, tree = grid_of(rule, recipe), compacted(_within_states(self._space.tree(), rule.states))
        try:
            moved = placed(tree, grid)
        except DoesNotFitError:
            if not may_cut:
                raise
            moved = cut_to(tree, grid)
        self._space = Space(rule, grid, moved, recipe.values["memory_mb"])
        self.rule, self.recipe, self.states, self.grid, before = rule, recipe, rule.states, grid, self.grid
        if grid != before:
            self._forget_ages()
        if not self.is_endless or moved is not tree:
            self.frame = moved.bounds if self.is_endless else self._grid_or_size()

    @property
    def rule_on_grid(self) -> "CellRule":
        """Its name tells all that the cells need to carry on the same."""
        return _on_grid(self.rule, self.grid)

    @property
    def nbytes(self) -> int:
        return 2 * self._ages.nbytes + self._space.nbytes

    def step(self, steps: int = 1) -> None:
        self.advance(steps, math.inf)

    def advance(self, steps: int, seconds: float) -> int:
        if steps and self.rule.fault:
            raise TcaError(self.rule.fault)
        start, deadline = self.generation, monotonic() + seconds
        while left := start + steps - self.generation:
            skips_ages = self.keeps_ages and left > OLD  # Ages depend only on the last OLD steps.
            if self.keeps_ages and not skips_ages:
                self._step_with_ages()
            else:
                self.generation += self._space.advance(self.generation, left - OLD if skips_ages else left)
            if monotonic() > deadline:  # End on steps that are aged, since someone may be about to look.
                steps = min(steps, self.generation - start + (OLD if skips_ages else 0))
                deadline = math.inf
            if skips_ages:
                self._ages[:] = OLD
        self.steps_under_way = self._space.steps_under_way
        return steps

    def populations(self, steps: int, wanted: int = -1) -> Array:
        log = PopulationLog(np.zeros(min(steps, MOST_LOGGED), np.int64), wanted)
        if self.rule.fault or self.keeps_ages or not (taken := self._space.advance_logging(self.generation, log)):
            self.step()
            return np.array([self.population], np.int64 if self.population < 2**62 else object)
        self.generation += taken
        return log.populations[:taken]

    def _step_with_ages(self) -> None:
        self._previous = self._space.holder.cells(self._whole).copy()
        self.generation += self._space.advance(self.generation, 1)
        self._ages += self._ages < OLD
        self._ages *= (self._space.holder.cells(self._whole) > 0) == (self._previous > 0)

    @property
    def extent(self) -> Box:
        return box_of(self.frame)

    @property
    def bounds(self) -> Region:
        return self._space.holder.bounds

    @property
    def population(self) -> int:
        return self._space.holder.population

    def listed(self) -> tuple[Array, Array]:
        if not isinstance(self._space.holder, Lattice):
            return self._space.tree().listed()
        cells = self.region(self.bounds)
        return np.argwhere(cells)[:, ::-1], cells[cells > 0]

    def region(self, region: Region) -> Array:
        return self._space.holder.cells(region)

    def window(self, box: Box, quantity: int = STATE) -> Array:
        """Past two dimensions, this is the slice through the middle of the start."""
        middle = self.frame.middle
        region = Region((*box[:2], *middle[2:])[: len(middle)], (*box[2:], 1, 1, 1, 1)[: len(middle)])
        if quantity == STATE:
            return self.region(region).reshape(-1, box.width) if region.volume else np.zeros((0, 0), np.uint8)
        return reframed(self._ages if quantity == AGE else self._previous, self._whole, region)

    def counts(self, box: Box, shift: int) -> Array:
        return self._space.holder.counts(box[:2], box[2:], shift)

    @property
    def array_region(self) -> Region:
        bounds, canvas = self.bounds, getattr(self.recipe.origin, "canvas", None)
        if self._whole.volume:
            return self._whole
        is_on_canvas = (
            canvas and len(canvas.size) == self.rule.ndim and (not bounds.volume or bounds & canvas == bounds)
        )
        return cast(Region, canvas) if is_on_canvas else bounds

    def cells(self) -> Array:
        region = self.array_region
        if region.volume > 4 * MOST_CELLS:
            raise TcaError(f"the pattern spans {region.volume:,} cells, which is too many for one array; use .mc")
        return self.region(region).copy()

    def statistics(self) -> dict[str, Any]:
        return {"size": list(self.bounds.size), "population": self.population, "position": list(self.bounds.origin)}

    def saved(self) -> SavedPattern:
        origin = self.recipe.origin
        tree = self._space.tree()
        about = origin if isinstance(origin, SavedPattern) else SavedPattern(tree, name=self.recipe.name)
        return replace(about, tree=tree, generation=self.generation, frame=None)

    def rewrite(self, change: Callable[[Tree], Tree]) -> None:
        tree = _within_states(change(self._space.tree()), self.states)
        if not is_on_grid(tree, self.grid):
            raise TcaError("some of those cells would be off the grid")
        self._space = Space(self.rule, self.grid, tree, self.recipe.values["memory_mb"])

    def _paint(self, cells: dict[tuple[int, int], int]) -> None:
        ndim = self.rule.ndim
        self._space = self._space.paint({(x, y, 0, 0, 0, 0)[:ndim]: state for (x, y), state in cells.items()})

    def draw(self, x: int, y: int, state: int) -> None:
        self._paint({(x, y): min(state, self.states - 1)})

    def ding(self, rng: Random) -> None:
        """Drop a little soup."""
        # Not the frame, which depends on when the world was last opened: a replay must ding the same place.
        origin = self.recipe.origin
        is_around_pattern = isinstance(origin, SavedPattern) and not all(self.grid.size)
        x, y, width, height = box_of(
            cast(SavedPattern, origin).tree.bounds if is_around_pattern else self._grid_or_size()
        )
        x, y = x + int(rng.random() * width) - 3, y + int(rng.random() * height) - 3
        self._paint({(x + dx, y + dy): 1 for dx, dy in np.argwhere(rng.random((7, 7)) < 0.45).tolist()})
