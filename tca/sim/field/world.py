"""A running field of floats, in one or two dimensions."""

from typing import TYPE_CHECKING, Any, cast

import numpy as np

from tca.sim.arrays import Array, random_from
from tca.sim.edges import EDGES
from tca.sim.field.loop import GHOSTS
from tca.sim.field.meter import Meter
from tca.sim.field.starts import STARTS, blurred, bump, rescaled
from tca.sim.generators import carried, table_of
from tca.sim.history import history_extent, new_history, rows_in
from tca.sim.recipe import Recipe
from tca.sim.saved import SavedGrid
from tca.sim.world import Box, World

if TYPE_CHECKING:
    from tca.sim.field.rule import FieldRule

MOST_CELLS = 4096 * 4096
METERED_ROWS = 160
"""Of a history, so that a violent start does not dim the picture for long."""


class Field(World):
    def __init__(self, rule: "FieldRule", recipe: Recipe) -> None:
        self.rule, self.recipe = rule, recipe
        width, height = recipe.size.within(MOST_CELLS)
        self.shape = (height, width)[-rule.ndim :]
        rows, columns = GHOSTS[rule.ndim]
        height = height if rule.ndim == 2 else 1
        self._interior = np.s_[:, rows : rows + height, columns : columns + width]
        self._levels = np.zeros((3, len(rule.variables), height + 2 * rows, width + 2 * columns), np.float32)
        self._present = 0
        self._history = np.zeros((2, 0, 0), np.float32)
        if rule.ndim == 1:
            self._history = new_history(recipe.size, 2, np.float32)
            self.memory = self._history.shape[1]
        self._meters: dict[int, Meter] = {}
        self._constants = tuple(rule.constants(recipe.values).values())
        self.diversity = self._drawn_diversity()
        self.time = 0.0
        self._generators = table_of(recipe.values, width, height)
        self.clocks = np.zeros(len(self._generators))
        for plane, value in zip(self.present[1:], rule.rest, strict=False):
            plane[:] = value
        if isinstance(recipe.origin, SavedGrid):
            self._load(recipe.origin)
        else:
            self._begin()
        self._record()

    @property
    def present(self) -> Array:
        """Indexed [variable, y, x], and writable."""
        level: Array = self._levels[self._present][self._interior]
        return level

    @property
    def previous(self) -> Array:
        level: Array = self._levels[self._present - 1][self._interior]
        return level

    @property
    def _limit(self) -> float:
        return float(self.recipe.values["max_intensity"])

    @property
    def _dt(self) -> float:
        return float(self.recipe.values.get("dt", 1))

    def _begin(self) -> None:
        values, rng = self.recipe.values, random_from(self.recipe.seed)
        for plane, pattern in zip(self.present, STARTS[values["start"]](self.shape, rng), strict=False):
            plane[:] = pattern * self._limit
        self.previous[:] = self.present
        if values["auto_smooth"]:
            self.smooth()
        if values["bump"]:
            self.ding(rng)

    def _load(self, saved: SavedGrid) -> None:
        shared = min(len(self.present), len(saved.present))
        self.previous[:] = self.present
        self.present[:shared], self.previous[:shared] = saved.present[:shared], saved.previous[:shared]
        self.time = saved.time
        if saved.diversity is not None:
            self.diversity = saved.diversity.copy()

    def _drawn_diversity(self) -> Array:
        variance = self.recipe.values.get("variance", 0)
        if not variance:
            return np.ones((3, self.shape[-1]), np.float32)
        noise = random_from(self.recipe.seed, 2).uniform(-1, 1, (3, self.shape[-1]))
        return np.array([blurred(1 + variance * row, 3) for row in noise], np.float32)

    def _record(self) -> None:
        """Put the present row in the history, after a change made between steps."""
        if self.rule.ndim == 1:
            self._history[:, self.generation % self._history.shape[1]] = [self._quantity(k)[0] for k in (0, 1)]

    def _quantity(self, which: int, region: Any = ...) -> Array:
        if which < len(self.present):
            return np.asarray(self.present[which][region])
        return np.asarray((self.present[0][region] - self.previous[0][region]) / self._dt)

    def step(self, steps: int = 1) -> None:
        values = self.recipe.values
        self.time = self.rule.kernel(
            self._levels,
            self._present,
            steps,
            self._constants,
            self.time,
            self._dt,
            EDGES.index(values["edge"]),
            self.rule.border,
            self.diversity,
            float(values.get("grain", 0)),
            self._history,
            self.generation,
            self._generators,
            self.clocks,
            self.rule.has_velocity,
            np.uint64(self.recipe.seed % 2**64),
        )
        self._present = (self._present + steps) % 3
        self.generation += steps

    def retune(self, recipe: Recipe, may_cut: bool = False) -> None:
        before, self.recipe, self.rule = self.recipe.values, recipe, cast("FieldRule", recipe.rule)
        self._generators = table_of(recipe.values, self.shape[-1], len(self.present[0]))
        self.clocks = carried(self.clocks, before, recipe.values)
        self._constants = tuple(self.rule.constants(recipe.values).values())
        if before.get("variance") != recipe.values.get("variance"):
            self.diversity = self._drawn_diversity()
        if before["edge"] != recipe.values["edge"] and recipe.values["auto_smooth"]:
            self.smooth()

    def touch(self, x: int, y: int, up: bool = True) -> None:
        added = bump(self.shape, (y, x)[-self.rule.ndim :]) * (self._limit if up else -self._limit)
        self.present[0] = self.previous[0] = np.clip(self.previous[0] + added, -self._limit, self._limit)
        self._record()

    def smooth(self) -> None:
        values = rescaled(blurred(self.cells(), 3, wraps=self.recipe.values["edge"] == "wrap"))
        if values is not None:
            self.present[0] = values * self._limit
        if self.rule.has_velocity:
            self.present[1] = 0
        self.previous[:] = self.present
        self._record()

    def reverse(self) -> None:
        if self.rule.reversible:
            self.present[:], self.previous[:] = self.previous.copy(), self.present.copy()
            self._record()

    @property
    def extent(self) -> Box:
        if self.rule.ndim == 1:
            return history_extent(self._history[0], self.generation)
        return Box(0, 0, *self.recipe.size)

    def window(self, box: Box, quantity: int = 0) -> Array:
        if self.rule.ndim == 1:
            return rows_in(self._history[quantity], self.generation, box)
        return self._quantity(quantity, np.s_[box.y : box.y + box.height, box.x : box.x + box.width])

    def span(self, quantity: int, stretched: bool) -> tuple[float, float]:
        if stretched:
            recent = Box(0, -METERED_ROWS, MOST_CELLS, MOST_CELLS)
            values = self.window(self.extent.clipped(recent), quantity)
            meter = self._meters.get(quantity, Meter()).after(values, self.generation)
            self._meters = self._meters | {quantity: meter}
            return meter.span
        limit = self._limit
        if quantity:  # Capow's scales.
            limit = self.recipe.values.get("max_velocity", 500) / 80 if self.rule.ndim == 1 else 2 * limit
        return -limit, limit

    def state(self) -> dict[str, Any]:
        levels = {"present": self.present, "previous": self.previous, "history": self._history}
        return super().state() | levels | {"time": self.time, "diversity": self.diversity, "clocks": self.clocks}

    def cells(self) -> Array:
        return np.array(self.present[0]).reshape(self.shape)

    def statistics(self) -> dict[str, Any]:
        values = self.present[0]
        return {
            "size": list(self.shape[::-1]),
            "min": float(values.min()),
            "max": float(values.max()),
            "mean": float(values.mean(dtype=np.float64)),
        }
