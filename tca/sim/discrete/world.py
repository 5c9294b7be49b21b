"""`PatternWorld`: a running world of discrete cells.

The cells themselves are in a space, which chooses an engine for them; see the `engines` package. The world adds the
generation, the grid, a file's labels and, on a small bounded grid, the ages of the cells, by which views colour them.

Four boxes are easily confused:

    bounds          The smallest box that holds the live cells now.
    frame           What a view should show: usually the grid, or the area in which an endless world began.
    extent          The frame, in its first two dimensions.
    array_region    The box that `cells` returns as an array.
"""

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
from tca.sim.discrete.engines.space import CellSpace
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.placement import DoesNotFitError, cut_to_grid, is_on_grid, place_on_grid
from tca.sim.discrete.saved import SavedPattern, adapt_cells_to
from tca.sim.discrete.script import Label, with_variables_filled
from tca.sim.discrete.starts import make_start
from tca.sim.geometry.grid import PLANE, TORUS, Grid
from tca.sim.geometry.region import MAX_CELLS, Region, check_array_size, reframed
from tca.sim.known_rules import known_as
from tca.sim.names import titled
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe

if TYPE_CHECKING:
    from tca.sim.discrete.rule import CellRule

STATE, AGE, PREVIOUS = range(3)
"""The quantities that `PatternWorld.window` can show.

They are a cell's state and, if the world `keeps_ages`, the steps since it was born or died, and its state a step ago.
"""
MAX_AGE = 24
"""The age, in steps, at which a cell stops getting older."""
MAX_CELLS_WITH_AGES = 2**18
"""Only bounded 2D grids of up to so many cells keep ages, since ageing reads every cell at every step."""
MAX_LOGGED_STEPS = 4096
"""The most populations that one call of `PatternWorld.step_with_populations` gives."""
MAX_INT64_POPULATION = 2**62
"""A population from this size on is given as a Python integer."""
MAX_CELLS_IN_ARRAY = 4 * MAX_CELLS
"""The most cells that `PatternWorld.cells` returns. An endless pattern may outgrow the largest bounded grid."""
LABEL_MARGIN = 2
"""The cells that are left round the places of labels, in a box that is to show them."""
DING_SIDE = 7
DING_DENSITY = 0.45
"""A *ding* disturbs one random place. It drops a square soup with this side and this share of live cells."""


def grid_of(rule: "CellRule", recipe: Recipe) -> Grid:
    """Return the grid that a rule runs on: the one in its rule string, or else the one that `edge` sets."""
    edge = recipe.values["edge"]
    if rule.grid:
        grid = rule.grid
    elif edge == "endless":
        grid = Grid(PLANE, (0,) * rule.ndim)
    else:
        grid = Grid(TORUS if edge == "wrap" else PLANE, rule.sides(recipe.size))
    if rule.needs_edges and not all(grid.size):
        raise TcaError(f"{excerpt(rule.name)} would fill endless space at once; give it a grid, such as :T200,100")
    return grid


@lru_cache(maxsize=16)  # This is asked for at every frame, and spelling a rule is slow.
def _rule_on_grid(rule: "CellRule", grid: Grid) -> "CellRule":
    return rule.with_grid(grid if any(grid.size) else None)


def _without_higher_states(cells: Pattern, states: int) -> Pattern:
    """Clear the cells whose states a rule lacks, as it may after an edit has left it with fewer."""
    if cells.highest_state < states:
        return cells
    return cells.with_states(lambda old: np.where(old < states, old, 0))


def _new_space(rule: "CellRule", grid: Grid, cells: Pattern, recipe: Recipe) -> CellSpace[Any]:
    if all(grid.size) and not rule.fault:
        check_array_size(Region.centred(grid.size))
    return rule.create_space(grid, cells, recipe.values["memory_mb"])


class PatternWorld(Discrete):
    """A world of discrete cells under a `CellRule`, in any number of dimensions, on a bounded or an endless grid."""

    frame: Region
    """The box that a view should frame, in every dimension. `extent` is its first two."""

    def __init__(self, recipe: Recipe) -> None:
        self._adopt_recipe(recipe)
        rule = self.rule
        self.grid = grid_of(rule, recipe)
        self.generation = recipe.first_generation
        self.frame = self._default_frame()
        self.labels: list[Label] = []
        self._from_file = recipe.origin if isinstance(recipe.origin, SavedPattern) else None
        if self._from_file:
            cells = self._take_cells_from(self._from_file)
        else:
            cells = make_start(recipe, self.frame, rule.states, rule.starts_mixed)
            if recipe.values["formation"]:
                cells = place_on_grid(cells, self.grid)
        self._space = _new_space(rule, self.grid, cells, recipe)
        self._reset_ages()

    def _adopt_recipe(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.rule = cast("CellRule", recipe.rule)
        self.states = self.rule.states
        self.reach = self.rule.reach

    def _take_cells_from(self, saved: SavedPattern) -> Pattern:
        """Return a file's cells, fitted to the rule and the grid, and take its labels and its frame."""
        as_saved = _without_higher_states(saved.cells, self.states).in_dimensions(self.rule.ndim)
        cells = place_on_grid(as_saved, self.grid)
        self._move_labels_with_cells(as_saved, cells)
        self._update_labels()
        if self.is_endless:
            self.frame = saved.frame or self.grow_to_hold_labels(cells.bounds)
        return cells

    def _default_frame(self) -> Region:
        """Return the grid's region, with the recipe's size along any axis that is endless."""
        sides = zip(self.grid.size, self.rule.sides(self.recipe.size), strict=True)
        return Region.centred(tuple(grid_side or recipe_side for grid_side, recipe_side in sides))

    @property
    def is_endless(self) -> bool:
        """Whether space may go on past the `extent`.

        It does if the grid has an endless axis. This is also true of a file's cells on a bounded grid that the rule's
        name gives, as in B3/S23:T300,200, since the frame is then fitted to the cells and not to the grid.
        """
        return not all(self.grid.size) or bool(self.recipe.origin and self.rule.grid)

    @property
    def rule_on_grid(self) -> "CellRule":
        """The rule with this world's grid in it, so that its name tells all that the cells need to carry on."""
        return _rule_on_grid(self.rule, self.grid)

    @property
    def nbytes(self) -> int:
        return self._ages.nbytes + self._previous.nbytes + self._space.engine.nbytes

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._space = self._space.copy()
        twin._ages = self._ages.copy()
        return twin

    def retune(self, recipe: Recipe, may_cut: bool = False) -> None:
        rule = cast("CellRule", recipe.rule)
        grid = grid_of(rule, recipe)
        cells = _without_higher_states(adapt_cells_to(rule, self.pattern, self.rule), rule.states)
        try:
            placed_cells = place_on_grid(cells, grid)
        except DoesNotFitError:
            if not may_cut:
                raise
            placed_cells = cut_to_grid(cells, grid)
        self._space = _new_space(rule, grid, placed_cells, recipe)  # Nothing after this refuses the change.

        self._adopt_recipe(recipe)
        self._move_labels_with_cells(cells, placed_cells)
        self._update_labels()
        if grid != self.grid:
            self.grid = grid
            self._reset_ages()
        if not self.is_endless:
            self.frame = self._default_frame()
        elif placed_cells is not cells:
            self.frame = placed_cells.bounds

    # Labels.

    def _update_labels(self) -> None:
        """Take the file's labels, with LifeViewer's variables for the pattern's name, author and rule filled in."""
        saved = self._from_file
        rule = self.rule
        if saved and rule.ndim == 2 and saved.labels:
            alias = titled(known_as(rule.spelling)) or rule.name
            variables = {"N": saved.name, "O": saved.author, "R": rule.name, "A": alias, "#": "#"}
            self.labels = [with_variables_filled(label, variables) for label in saved.labels]

    def _move_labels_with_cells(self, before: Pattern, after: Pattern) -> None:
        """If the cells were moved whole to get them on the grid, move `_from_file` by the same distance.

        Labels count from the corner of the file's cells, so the next `_update_labels` moves them too.
        """
        was_moved_whole = after.origin != before.origin and after.bounds.size == before.bounds.size
        if self._from_file and was_moved_whole and self._from_file.cells.ndim == after.ndim:
            shift = tuple(new - old for new, old in zip(after.origin, before.origin, strict=True))
            self._from_file = replace(self._from_file, cells=self._from_file.cells.moved(shift))

    def grow_to_hold_labels(self, box: Region) -> Region:
        """Grow a 2D box so that it holds the world's labels too."""
        if not self.labels:
            return box
        xs = [label.x for label in self.labels]
        ys = [label.y for label in self.labels]
        round_labels = Region.of_spans([(min(xs), max(xs) + 1), (min(ys), max(ys) + 1)])
        return box | round_labels.grown(LABEL_MARGIN)

    # Stepping.

    def step(self, steps: int = 1) -> None:
        self.advance(steps, math.inf)

    def advance(self, steps: int, seconds: float) -> int:
        if steps and self.rule.fault:  # A fault is the reason that a rule cannot run.
            raise TcaError(self.rule.fault)
        start = self.generation
        end = start + steps
        deadline = monotonic() + seconds
        while self.generation != end:
            steps_left = end - self.generation
            steps_to_age = 0
            if not self.keeps_ages:
                self.generation += self._space.advance(self.generation, steps_left)
            elif steps_left <= MAX_AGE:
                self._step_with_ages()
            else:  # Ages depend only on the last few steps, so those before them are taken at full speed.
                steps_to_age = MAX_AGE
                self.generation += self._space.advance(self.generation, steps_left - steps_to_age)
                self._ages[:] = MAX_AGE
            if monotonic() > deadline:  # Stop, but not before the ages are right, since someone may be about to look.
                end = min(end, self.generation + steps_to_age)
                deadline = math.inf
        self.steps_under_way = self._space.steps_under_way
        return end - start

    def step_with_populations(self, steps: int, wanted: int = -1) -> Array:
        """Take between one step and `steps`, for a few milliseconds, and return the population after each.

        It stops early at a population that is `wanted`. Ages are not tracked while an engine logs populations, so
        afterwards every cell may have `MAX_AGE`.
        """
        log = PopulationLog(np.zeros(min(steps, MAX_LOGGED_STEPS), np.int64), wanted)
        taken = 0 if self.rule.fault else self._space.advance(self.generation, len(log.populations), log)
        if not taken:  # The engine cannot keep a log, or the rule has a fault, which stepping will report.
            self.step()
            population = self.population
            return np.array([population], np.int64 if population < MAX_INT64_POPULATION else object)
        self.generation += taken
        self._ages[:] = MAX_AGE
        return log.populations[:taken]

    def _reset_ages(self) -> None:
        """Decide whether this grid keeps ages, and make every cell old."""
        self._grid_region = Region.centred(self.grid.size)
        """The whole of a bounded grid. It has no volume if any axis is endless."""
        self.keeps_ages = self.rule.ndim == 2 and 0 < self._grid_region.volume <= MAX_CELLS_WITH_AGES
        if self.keeps_ages:
            self._previous = self.region(self._grid_region).copy()
        else:
            self._previous = np.zeros((0,) * self.rule.ndim, np.uint8)
        self._ages = np.full(self._previous.shape, MAX_AGE, np.uint8)

    def _step_with_ages(self) -> None:
        self._previous = self.region(self._grid_region).copy()
        self.generation += self._space.advance(self.generation, 1)
        # Arithmetic with masks is much quicker than indexing by them.
        is_young = self._ages < MAX_AGE
        self._ages += is_young
        was_not_born_and_did_not_die = (self.region(self._grid_region) > 0) == (self._previous > 0)
        self._ages *= was_not_born_and_did_not_die

    # Reading the cells.

    @property
    def extent(self) -> Region:
        return self.frame.in_dimensions(2)

    @property
    def bounds(self) -> Region:
        """The smallest box that holds the live cells."""
        return self._space.engine.bounds

    @property
    def population(self) -> int:
        return self._space.engine.population

    @property
    def pattern(self) -> Pattern:
        """The cells as they are now, in a form that later steps leave alone."""
        return self._space.engine.pattern()

    def live_cells(self) -> tuple[Array, Array]:
        """Return the places of the live cells, counted from the corner of `bounds`, and their states."""
        return self.pattern.live_cells()

    def region(self, region: Region) -> Array:
        """Return the states in a region that has as many dimensions as the world, with x as the last axis."""
        return self._space.engine.cells(region)

    def window(self, box: Region, quantity: int = STATE) -> Array:
        """Return a quantity in a 2D box. In more dimensions, that is in the slice through the middle of the frame."""
        ndim = self.rule.ndim
        to_middle_slice = (0, 0, *self.frame.middle[2:])[:ndim]
        region = box.in_dimensions(ndim).moved(to_middle_slice)
        if quantity != STATE:
            return reframed(self._ages if quantity == AGE else self._previous, self._grid_region, region)
        if not region.volume:
            return np.zeros((0, 0), np.uint8)
        return self.region(region).reshape(-1, box.width)

    def counts(self, box: Region, shift: int) -> Array:
        """Count the live cells in each of `box.width` by `box.height` blocks of side 2**shift, from `box.origin`."""
        return self._space.engine.counts(box.origin, box.size, shift)

    @property
    def array_region(self) -> Region:
        """The region that `cells` returns.

        That is all of a bounded grid. On an endless one, it is the canvas that the cells came in for as long as that
        holds them all, and otherwise their bounds.
        """
        if self._grid_region.volume:
            return self._grid_region
        bounds = self.bounds
        canvas = self._from_file.canvas if self._from_file else None
        if canvas and len(canvas.size) == self.rule.ndim and (canvas | bounds) == canvas:
            return canvas
        return bounds

    def cells(self) -> Array:
        region = self.array_region
        if region.volume > MAX_CELLS_IN_ARRAY:
            raise TcaError(f"the pattern spans {region.volume:,} cells, which is too many for one array; use .mc")
        return self.region(region).copy()

    def statistics(self) -> dict[str, Any]:
        bounds = self.bounds
        return {"size": list(bounds.size), "population": self.population, "position": list(bounds.origin)}

    def saved(self) -> SavedPattern:
        cells = self.pattern
        notes = self._from_file or SavedPattern(cells, name=self.recipe.name)
        return replace(notes.with_cells(cells), generation=self.generation, frame=None)

    # Editing the cells.

    def rewrite(self, change: Callable[[Pattern], Pattern]) -> None:
        """Replace the cells by a function of them. If any would be off the grid, this raises and changes nothing."""
        cells = _without_higher_states(change(self.pattern), self.states)
        if not is_on_grid(cells, self.grid):
            raise TcaError("some of those cells would be off the grid")
        self._space = self._space.with_cells(cells)

    def _set_cells(self, states: dict[tuple[int, int], int]) -> None:
        """Set the cells at some places (x, y). Any further coordinates are 0, and in one dimension y is ignored."""
        ndim = self.rule.ndim
        further_coordinates = (0,) * (ndim - 2)
        full_states = {(place + further_coordinates)[:ndim]: state for place, state in states.items()}
        self._space = self._space.with_cells_set(full_states)

    def draw(self, x: int, y: int, state: int) -> None:
        self._set_cells({(x, y): min(state, self.states - 1)})

    def ding(self, rng: Random) -> None:
        """Drop a little soup at a random place: on the grid if it is bounded, and otherwise where the cells began."""
        # A replay must ding the same place, so this cannot depend on the cells that the world was last opened with.
        origin = self.recipe.origin
        if isinstance(origin, SavedPattern) and not all(self.grid.size):
            box = origin.cells.bounds.in_dimensions(2)
        else:
            box = self._default_frame().in_dimensions(2)
        left = box.x + int(rng.random() * box.width) - DING_SIDE // 2
        top = box.y + int(rng.random() * box.height) - DING_SIDE // 2
        soup = rng.random((DING_SIDE, DING_SIDE)) < DING_DENSITY
        self._set_cells({(left + x, top + y): 1 for x, y in np.argwhere(soup).tolist()})
