"""A running field of floats, with named channels. Its rule's stepper works out each new level."""

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array, random_from
from tca.sim.continuous.starts import OWN_START, STARTS, blurred, bump, kaleidoscope, rescaled
from tca.sim.generators import carried, table_of
from tca.sim.geometry.region import Region
from tca.sim.line.rows import history_extent, new_history, rows_in
from tca.sim.protocols import Driven, Reversible, Smoothable, Spacetime
from tca.sim.recipe import Recipe
from tca.sim.saved import ArrayWorld, SavedGrid, SavedState

if TYPE_CHECKING:
    from tca.sim.continuous.rule import FieldRule

MOST_CELLS = 4096 * 4096
MOST_VALUES = 6 * MOST_CELLS
CACHE_LINE = 16
"""In floats."""
LAST_DIGIT = float(np.finfo(np.float32).eps)
MAX_ROUNDING_ERROR = 0.01
"""Both are shares of a cell's value."""


class Field(ArrayWorld, Smoothable, Reversible, Driven):
    history = np.zeros((2, 0, 0), np.float32)
    plan: Any = None
    """What its stepper has worked out for the present recipe."""
    _measured: int | slice = 0
    """The channels that its statistics cover."""

    def __init__(self, recipe: Recipe) -> None:
        rule = self.rule = cast("FieldRule", recipe.rule)
        self.recipe = recipe
        self.generation = 0
        self.time = 0.0
        self.shape = recipe.size.within(MOST_CELLS)[: rule.ndim][::-1]
        self._lay_out()
        self.constants = rule.constants(recipe.values)
        self.diversity = self._drawn_diversity()
        self.generators = table_of(recipe.values, self.shape[-1], len(self.present[0]))
        self.clocks = np.zeros(len(self.generators))
        if isinstance(recipe.origin, SavedState):
            self._restore(recipe.origin.state)
        elif isinstance(recipe.origin, SavedGrid):
            self._load(recipe.origin)
        else:
            self._begin()

    def _lay_out(self) -> None:
        (rows, columns), (height, width) = self.rule.stepper.ghosts, (1, *self.shape)[-2:]
        if (channels := len(self.rule.channels)) * height * width > MOST_VALUES:
            raise TcaError(
                f"{channels} variables in {width}x{height} cells are past the limit of {MOST_VALUES:,} values"
            )
        shape = height + 2 * rows, width + 2 * columns
        if rows and width >= 4 * CACHE_LINE:
            # Rows begin on a vector's boundary. An odd number of cache lines keeps them from evicting each other.
            columns = -(-columns // 4) * 4
            shape = shape[0] | 1, (-(-(width + 2 * columns) // CACHE_LINE) | 1) * CACHE_LINE
        self.corner = rows, columns
        """Of the cells, within a level."""
        self._interior = np.s_[:, rows : rows + height, columns : columns + width]
        self.levels = np.zeros((3, channels, *shape), np.float32)
        """Indexed [level, channel, y, x], with ghost cells all round. They take turns as past, present and future."""
        self.now = 0

    def _take_channels(self, names: Sequence[str], present: Array, previous: Array) -> None:
        """From another rule. A channel keeps its cells by its name or, if it was renamed, by its place."""
        own = self.rule.channels
        self.rule.start_others(self, 0)
        self.previous[:] = self.present
        for place, name in enumerate(own):
            is_renamed = place < len(names) and names[place] not in own
            if name in names or is_renamed:
                source = names.index(name) if name in names and tuple(names) != own else place
                self.present[place], self.previous[place] = present[source], previous[source]

    def _restore(self, saved: dict[str, Any]) -> None:
        origin = self.recipe.origin
        if isinstance(origin, SavedState) and origin.rule.carries_on(self.rule):
            saved_channels = cast("FieldRule", origin.rule).channels
            if saved_channels != self.rule.channels:
                self._take_channels(saved_channels, saved["present"], saved["previous"])
                saved = saved | {"present": self.present, "previous": self.previous}
        super()._restore(saved)

    @property
    def present(self) -> Array:
        """Indexed [channel, y, x], and writable."""
        return np.asarray(self.levels[self.now][self._interior])

    @property
    def previous(self) -> Array:
        return np.asarray(self.levels[self.now - 1][self._interior])

    @property
    def dt(self) -> float:
        return float(self.recipe.values.get("dt", 1))

    @property
    def edge(self) -> str:
        return str(self.recipe.values.get("edge", "wrap"))

    def _begin(self) -> None:
        values = self.recipe.values
        rng = random_from(self.recipe.seed)
        patterns = [] if values["start"] == OWN_START else STARTS[values["start"]](self.shape, rng)
        for plane, pattern in zip(self.present, patterns, strict=False):
            plane[:] = pattern * self.limits()[1]
        self.rule.start_others(self, len(patterns))
        self.previous[:] = self.present
        if values["auto_smooth"]:
            self.smooth()
        if values["bump"]:
            self.ding(rng)
        if "kaleidoscope" in self.rule.world_parameters and values["kaleidoscope"]:
            self.present[:] = self.previous[:] = kaleidoscope(self.present)
        self._record()

    def _load(self, saved: SavedGrid) -> None:
        shared = min(len(self.present), len(saved.present))
        self.present[:shared] = saved.present[:shared]
        self.rule.start_others(self, 0 if saved.is_under_the_start else shared)
        self.previous[:] = self.present
        if not saved.is_under_the_start:
            self.previous[:shared] = saved.previous[:shared]
        self.generation, self.time = saved.generation, float(saved.time)
        if saved.diversity is not None:
            self.diversity = saved.diversity.copy()
        self._record()

    def _drawn_diversity(self) -> Array:
        variance = self.recipe.values.get("variance", 0) if self.rule.ndim == 1 else 0
        if not variance:
            return np.ones((3, self.shape[-1]), np.float32)
        noise = random_from(self.recipe.seed, 2).uniform(-1, 1, (3, self.shape[-1]))
        return np.array([blurred(1 + variance * row, 3) for row in noise], np.float32)

    def _record(self) -> None:
        """The cells have been changed between steps."""

    def step(self, steps: int = 1) -> None:
        if self.rule.fault:
            if steps:
                raise TcaError(self.rule.fault)
            return
        if steps:
            self.rule.stepper.advance(self, steps)

    def blown_up(self) -> TcaError:
        advice = "lower dt" if "dt" in self.recipe.values else "lower its rates (it has no dt)"
        if np.abs(self.present).max() < 100:  # So it was sudden.
            advice += ", or look for a division by 0, or a root or a logarithm of a number below 0"
        return TcaError(
            f"it blew up after step {self.generation:,}, and has stopped at its last finite cells; {advice}"
        )

    def retune(self, recipe: Recipe, may_cut: bool = False) -> None:
        before, old = self.recipe.values, self.rule
        rule = cast("FieldRule", recipe.rule)
        if (old.channels, old.stepper.ghosts) != (rule.channels, rule.stepper.ghosts):
            fresh = copy.copy(self)  # So that an error leaves this one as it was.
            fresh.recipe, fresh.rule, fresh.constants = recipe, rule, rule.constants(recipe.values)
            fresh._lay_out()
            fresh._take_channels(old.channels, self.present, self.previous)
            vars(self).update(vars(fresh))
        self.recipe = recipe
        self.rule = rule
        self.plan = None
        self.generators = table_of(recipe.values, self.shape[-1], len(self.present[0]))
        self.clocks = carried(self.clocks, before, recipe.values)
        self.constants = self.rule.constants(recipe.values)
        if before.get("variance") != recipe.values.get("variance"):
            self.diversity = self._drawn_diversity()
        if before.get("edge") != recipe.values.get("edge") and recipe.values["auto_smooth"]:
            self.smooth()

    def touch(self, x: int, y: int, up: bool) -> None:
        added = bump(self.shape, (y, x)[-self.rule.ndim :]) * self.limits()[up]
        if self.rule.is_clamped:
            self.present[0] = self.previous[0] = np.clip(self.previous[0] + added, *self.limits())
        else:
            self.present[0] += added
            self.previous[0] += added
        self._record()

    def draw(self, x: int, y: int, state: int) -> None:
        self.touch(x, y, state > 0)

    def smooth(self) -> None:
        values = rescaled(blurred(self.cells(), 3, wraps=self.edge == "wrap"))
        if values is not None:
            self.present[0] = values * self.limits()[1]
        if self.rule.has_velocity:
            self.present[1] = 0
        self.previous[:] = self.present
        self._record()

    def reverse(self) -> None:
        self.present[:], self.previous[:] = self.previous.copy(), self.present.copy()
        self._record()

    @property
    def extent(self) -> Region:
        return Region.box(0, 0, *self.recipe.size)

    def window(self, box: Region, quantity: int = 0) -> Array:
        """The quantity after the last channel is how fast the first is changing."""
        area = np.s_[box.y : box.y + box.height, box.x : box.x + box.width]
        if quantity < len(self.present):
            return np.asarray(self.present[quantity][area])
        return np.asarray((self.present[0][area] - self.previous[0][area]) / self.dt)

    def limits(self, quantity: int = 0) -> tuple[float, float]:
        limit = float(self.recipe.values["max_intensity"]) * (2 if quantity else 1)  # As in Capow.
        return -limit, limit

    def rounding_error(self, quantity: int = 0) -> float:
        """A change of less than half a cell's last digit is lost, so a world stops just short of being level.

        What is left may be as much as a last digit for each step that was taken.
        """
        is_rate = quantity >= len(self.present)
        variable = 0 if is_rate else quantity
        sample = np.s_[variable, :: 1 + self.present.shape[1] // 32, :: 1 + self.present.shape[2] // 32]
        present, previous = self.present[sample], self.previous[sample]
        size = abs(float(present.mean(dtype=np.float64)))
        if is_rate:
            return 8 * LAST_DIGIT * size / self.dt
        has_stopped = np.abs(present - previous).mean() <= LAST_DIGIT * size
        if has_stopped and self.rule.can_level_out(variable):
            return size * min(LAST_DIGIT * self.generation, MAX_ROUNDING_ERROR)
        return 0

    def state(self) -> dict[str, Any]:
        names = ("generation", "time", "present", "previous", "history", "diversity", "clocks")
        return {name: getattr(self, name) for name in names}

    def cells(self) -> Array:
        return np.array(self.present[0]).reshape(self.shape)

    def cells_of(self, quantity: int) -> Array:
        if not quantity:
            return self.cells()
        latest = self.window(Region.box(0, 0, *self.present.shape[:0:-1]), quantity)
        return np.array(latest, np.float32).reshape(self.shape)

    def statistics(self) -> dict[str, Any]:
        values = self.present[self._measured]
        extremes = {"min": float(values.min()), "max": float(values.max())}
        return {"size": list(self.shape[::-1]), **extremes, "mean": float(values.mean(dtype=np.float64))}


class LineField(Field, Spacetime):
    def __init__(self, recipe: Recipe) -> None:
        self.history = new_history(recipe.size, len(recipe.rule.quantities), np.float32)
        self.memory = self.history.shape[1]
        super().__init__(recipe)

    @property
    def _latest_row(self) -> int:
        return int(-(-self.generation // self.recipe.values.get("steps_per_row", 1)))

    def _record(self) -> None:
        row = Region.box(0, 0, self.shape[0], 1)
        self.history[:, self._latest_row % self.memory] = [
            Field.window(self, row, n)[0] for n in range(len(self.history))
        ]

    def _fitted(self, history: Array) -> Array:
        """With a plane for each of the rule's quantities."""
        wanted = len(self.rule.quantities)
        return np.pad(history[:wanted], ((0, max(0, wanted - len(history))), (0, 0), (0, 0)))

    def _restore(self, saved: dict[str, Any]) -> None:
        history = saved.get("history")
        is_sound = isinstance(history, np.ndarray) and history.ndim == 3
        super()._restore(saved | {"history": self._fitted(saved["history"])} if is_sound else saved)

    def retune(self, recipe: Recipe, may_cut: bool = False) -> None:
        before = self._latest_row
        super().retune(recipe, may_cut)
        self.history = np.roll(self._fitted(self.history), (self._latest_row - before) % self.memory, axis=1)

    @property
    def extent(self) -> Region:
        return history_extent(self.history[0], self._latest_row)

    def window(self, box: Region, quantity: int = 0) -> Array:
        return rows_in(self.history[quantity], self._latest_row, box)

    def limits(self, quantity: int = 0) -> tuple[float, float]:
        velocity = self.recipe.values.get("max_velocity", 500) / 80  # As in Capow.
        return (
            (-velocity, velocity)
            if quantity and not self.rule.provenance.is_typed_formula
            else super().limits(quantity)
        )
