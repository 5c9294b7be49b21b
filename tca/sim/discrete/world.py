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
from tca.sim.discrete.engines.engine import PopulationLog
from tca.sim.discrete.engines.space import Space
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.placement import DoesNotFitError, cut_to, is_on_grid, placed
from tca.sim.discrete.saved import SavedPattern, cells_for
from tca.sim.discrete.script import Label, with_variables_filled
from tca.sim.discrete.starts import start_of
from tca.sim.geometry.grid import Grid
from tca.sim.geometry.region import MOST_CELLS, Region, reframed, within_limit
from tca.sim.known_rules import known_as
from tca.sim.names import titled
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe

if TYPE_CHECKING:
    from tca.sim.discrete.rule import CellRule

STATE, AGE, PREVIOUS = range(3)
"""What a window can show: the state and, if the world `keeps_ages`, how long ago it changed and what it was."""
OLD = 24
"""Steps after which a cell's age is no longer counted."""
MOST_LOGGED = 4096
MOST_AGED = 2**18
"""Only bounded grids of up to so many cells keep ages."""


def grid_of(rule: "CellRule", recipe: Recipe) -> Grid:
    edge = recipe.values["edge"]
    size = rule.sides(recipe.size)
    own = Grid("P", (0,) * rule.ndim) if edge == "endless" else Grid("T" if edge == "wrap" else "P", size)
    grid = rule.grid or own
    if rule.needs_edges and not all(grid.size):
        raise TcaError(f"{excerpt(rule.name)} would fill endless space at once; give it a grid, such as :T200,100")
    return grid


@lru_cache(maxsize=16)  # It is asked for at every frame, and spelling a rule is slow.
def _on_grid(rule: "CellRule", grid: Grid) -> "CellRule":
    return rule.on(grid if any(grid.size) else None)


def _within_states(cells: Pattern, states: int) -> Pattern:
    """An edit may leave the rule with fewer states than the cells have. The others die."""
    return cells if cells.highest_state < states else cells.with_states(lambda old: np.where(old < states, old, 0))


def _space_for(rule: "CellRule", grid: Grid, cells: Pattern, recipe: Recipe) -> Space[Any]:
    if all(grid.size) and not rule.fault:
        within_limit(Region.centred(grid.size))
    return rule.space(grid, cells, recipe.values["memory_mb"])


class PatternWorld(Discrete):
    frame: Region
    """The extent, in every dimension."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.rule = rule = cast("CellRule", recipe.rule)
        self.states = rule.states
        self.reach = rule.reach
        self.grid = grid_of(rule, recipe)
        self.generation = recipe.first_generation
        self._from_file = saved = recipe.origin if isinstance(recipe.origin, SavedPattern) else None
        self.labels: list[Label] = []
        self.frame = self._grid_or_size()
        if saved:
            as_saved = _within_states(saved.cells, rule.states).in_dimensions(rule.ndim)
            cells = placed(as_saved, self.grid)
            self._move_labels(as_saved, cells)
            self._find_labels()
            self.frame = saved.frame or self.with_labels(cells.bounds) if self.is_endless else self.frame
        else:
            cells = start_of(recipe, self.frame, rule.states, rule.starts_mixed)
            cells = placed(cells, self.grid) if recipe.values["formation"] else cells
        self._space = _space_for(rule, self.grid, cells, recipe)
        self._forget_ages()

    @property
    def is_endless(self) -> bool:
        """That is so on an endless grid, and round a file's cells on a grid of its own."""
        return not all(self.grid.size) or bool(self.recipe.origin and self.rule.grid)

    def _find_labels(self) -> None:
        saved, rule = self._from_file, self.rule
        if saved and rule.ndim == 2 and saved.labels:
            alias = titled(known_as(rule.spelling)) or rule.name
            values = {"N": saved.name, "O": saved.author, "R": rule.name, "A": alias, "#": "#"}
            self.labels = [with_variables_filled(label, values) for label in saved.labels]

    def _move_labels(self, before: Pattern, after: Pattern) -> None:
        """The cells have been moved onto a grid."""
        if self._from_file and after.origin != before.origin and after.bounds.size == before.bounds.size:
            shift = tuple(new - old for new, old in zip(after.origin, before.origin, strict=True))
            if self._from_file.cells.ndim == len(shift):
                self._from_file = replace(self._from_file, cells=self._from_file.cells.moved(shift))

    def with_labels(self, box: Region) -> Region:
        """Large enough to hold them too."""
        if not self.labels:
            return box
        xs, ys, _ = zip(*self.labels, strict=True)
        return box | Region.of_spans([(min(xs), max(xs) + 1), (min(ys), max(ys) + 1)]).grown(2)

    def _grid_or_size(self) -> Region:
        return Region.centred(
            tuple(a or b for a, b in zip(self.grid.size, self.rule.sides(self.recipe.size), strict=True))
        )

    def _forget_ages(self) -> None:
        self._whole = Region.centred(self.grid.size)
        self.keeps_ages = self.rule.ndim == 2 and 0 < self._whole.volume <= MOST_AGED
        aged = self._whole if self.keeps_ages else Region.empty(self.rule.ndim)
        self._previous = self.region(aged).copy() if self.keeps_ages else np.zeros(aged.shape, np.uint8)
        self._ages = np.full(aged.shape, OLD, np.uint8)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._space, twin._ages = self._space.copy(), self._ages.copy()
        return twin

    def retune(self, recipe: Recipe, may_cut: bool = False) -> None:
        rule = cast("CellRule", recipe.rule)
        grid = grid_of(rule, recipe)
        cells = _within_states(cells_for(rule, self.pattern, self.rule), rule.states)
        try:
            moved = placed(cells, grid)
        except DoesNotFitError:
            if not may_cut:
                raise
            moved = cut_to(cells, grid)
        self._space = _space_for(rule, grid, moved, recipe)
        self.rule = rule
        self.recipe = recipe
        self.states = rule.states
        self.reach = rule.reach
        self._move_labels(cells, moved)
        self._find_labels()
        if grid != self.grid:
            self.grid = grid
            self._forget_ages()
        if not self.is_endless or moved is not cells:
            self.frame = moved.bounds if self.is_endless else self._grid_or_size()

    @property
    def rule_on_grid(self) -> "CellRule":
        """Its name tells all that the cells need to carry on the same."""
        return _on_grid(self.rule, self.grid)

    @property
    def nbytes(self) -> int:
        return 2 * self._ages.nbytes + self._space.engine.nbytes

    def step(self, steps: int = 1) -> None:
        self.advance(steps, math.inf)

    def advance(self, steps: int, seconds: float) -> int:
        if steps and self.rule.fault:
            raise TcaError(self.rule.fault)
        start = self.generation
        deadline = monotonic() + seconds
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
        """Step for a few milliseconds, and give the population after each step. It stops at one that is `wanted`.

        The cells then all count as old.
        """
        log = PopulationLog(np.zeros(min(steps, MOST_LOGGED), np.int64), wanted)
        if not (taken := not self.rule.fault and self._space.advance(self.generation, len(log.populations), log)):
            self.step()
            return np.array([self.population], np.int64 if self.population < 2**62 else object)
        self.generation += taken
        self._ages[:] = OLD
        return log.populations[:taken]

    def _step_with_ages(self) -> None:
        self._previous = self._space.engine.cells(self._whole).copy()
        self.generation += self._space.advance(self.generation, 1)
        self._ages += self._ages < OLD
        self._ages *= (self._space.engine.cells(self._whole) > 0) == (self._previous > 0)

    @property
    def extent(self) -> Region:
        return self.frame.in_dimensions(2)

    @property
    def bounds(self) -> Region:
        return self._space.engine.bounds

    @property
    def population(self) -> int:
        return self._space.engine.population

    @property
    def pattern(self) -> Pattern:
        return self._space.engine.pattern()

    def listed(self) -> tuple[Array, Array]:
        """The places of the live cells, counted from the corner of `bounds`, and their states."""
        return self.pattern.live_cells()

    def region(self, region: Region) -> Array:
        return self._space.engine.cells(region)

    def window(self, box: Region, quantity: int = STATE) -> Array:
        """Past two dimensions, this is the slice through the middle of the start."""
        ndim = self.rule.ndim
        region = box.in_dimensions(ndim).moved((0, 0, *self.frame.middle[2:])[:ndim])
        if quantity == STATE:
            return self.region(region).reshape(-1, box.width) if region.volume else np.zeros((0, 0), np.uint8)
        return reframed(self._ages if quantity == AGE else self._previous, self._whole, region)

    def counts(self, box: Region, shift: int) -> Array:
        """The live cells in each of `box.width` by `box.height` blocks of side 2**shift."""
        return self._space.engine.counts(box.origin, box.size, shift)

    @property
    def array_region(self) -> Region:
        """What `cells` gives: all of a bounded grid, or else the canvas while that holds the bounds, or the bounds."""
        if self._whole.volume:
            return self._whole
        bounds = self.bounds
        canvas = self._from_file.canvas if self._from_file else None
        return canvas if canvas and len(canvas.size) == self.rule.ndim and canvas | bounds == canvas else bounds

    def cells(self) -> Array:
        region = self.array_region
        if region.volume > 4 * MOST_CELLS:
            raise TcaError(f"the pattern spans {region.volume:,} cells, which is too many for one array; use .mc")
        return self.region(region).copy()

    def statistics(self) -> dict[str, Any]:
        return {"size": list(self.bounds.size), "population": self.population, "position": list(self.bounds.origin)}

    def saved(self) -> SavedPattern:
        cells = self.pattern
        about = self._from_file or SavedPattern(cells, name=self.recipe.name)
        return replace(about.holding(cells), generation=self.generation, frame=None)

    def rewrite(self, change: Callable[[Pattern], Pattern]) -> None:
        """If any of the new cells would be off the grid, this raises and changes nothing."""
        cells = _within_states(change(self.pattern), self.states)
        if not is_on_grid(cells, self.grid):
            raise TcaError("some of those cells would be off the grid")
        self._space = self._space.with_cells(cells)

    def _paint(self, cells: dict[tuple[int, int], int]) -> None:
        ndim = self.rule.ndim
        self._space = self._space.with_cells_set({(x, y, 0, 0, 0, 0)[:ndim]: state for (x, y), state in cells.items()})

    def draw(self, x: int, y: int, state: int) -> None:
        self._paint({(x, y): min(state, self.states - 1)})

    def ding(self, rng: Random) -> None:
        """Drop a little soup."""
        # A replay must ding the same place, so this cannot depend on the cells that the world was last opened with.
        start = None if all(self.grid.size) else self.recipe.origin
        box = start.cells.bounds if isinstance(start, SavedPattern) else self._grid_or_size()
        (x, y), (width, height) = box.in_dimensions(2)
        x, y = x + int(rng.random() * width) - 3, y + int(rng.random() * height) - 3
        self._paint({(x + dx, y + dy): 1 for dx, dy in np.argwhere(rng.random((7, 7)) < 0.45).tolist()})
