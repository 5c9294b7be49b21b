"""The running state of a continuous world: a grid of floats for each of its rule's channels.

A field keeps three levels, which take turns as the past, the present and the room for the next step. Each level has a
plane for each channel, and each plane has ghost cells all round it, which the stepper fills in according to the edge:

    levels[level, channel]      +-------------------------+
                                | ghosts                  |
                                |   +--------------+      |     `corner` is the row and column of the first cell
                                |   | cells        |      |
                                |   +--------------+      |     `present` and `previous` are views of the cells alone
                                |                         |
                                +-------------------------+

A 1D field has one row of cells, and also keeps a history of its rows for the views.

A *channel*, or variable, is one of the floats in a cell. A *quantity* is something that a view can show: a channel or,
where there is only one, its rate of change. A *generator* is a cell that is driven up and down by a sine, and has a
clock of its own. Capow is Rudy Rucker's program of continuous automata, which tca follows.
"""

import copy
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array, random_from
from tca.sim.continuous.starts import OWN_START, STARTS, blur, bump, kaleidoscope, stretch
from tca.sim.generators import carry_clocks_over, generator_table
from tca.sim.geometry.region import Region
from tca.sim.line.rows import history_extent, new_history, rows_in
from tca.sim.protocols import Driven, Reversible, Smoothable, Spacetime
from tca.sim.recipe import Recipe
from tca.sim.saved import ArrayWorld, SavedGrid, SavedState

if TYPE_CHECKING:
    from tca.sim.continuous.rule import FieldRule

MAX_FIELD_CELLS = 4096 * 4096
MAX_FIELD_VALUES = 6 * MAX_FIELD_CELLS
"""The most cells times channels in a field."""
FLOATS_PER_CACHE_LINE = 16
FLOATS_PER_VECTOR = 4
MIN_PADDED_WIDTH = 4 * FLOATS_PER_CACHE_LINE
"""A narrower field gets only its ghost cells, without the further padding that speeds up a wide one."""
LEVELS = 3
"""The past, the present and the future."""
DIVERSITY_FACTORS = 3
"""How many fixed random factors each cell of a row has."""
DIVERSITY_STREAM = 2
"""Sets the random numbers of those factors apart from the start's, which have the same seed."""
SMOOTHING_PASSES = 3
LAST_DIGIT = float(np.finfo(np.float32).eps)
"""The last binary digit of a cell, as a share of its value."""
MAX_ROUNDING_ERROR = 0.01
"""The largest share of a cell's value that is ever put down to rounding."""
LAST_DIGITS_IN_A_RATE = 8
"""A cell that changes by no more than this many last digits in a step may be changing by rounding alone."""
ROUNDING_SAMPLES_PER_SIDE = 32
MAX_VALUE_BEFORE_SUDDEN_BLOW_UP = 100
"""A world that blows up from values below this did not grow out of hand, but met something such as a division by 0."""
USUAL_MAX_VELOCITY = 500
VELOCITY_MAGNIFICATION = 80
"""As in Capow, the palette of a row's velocity covers only `max_velocity` over this."""


def _round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple


def _round_up_to_odd(number: int) -> int:
    return number if number % 2 else number + 1


class Field(ArrayWorld, Smoothable, Reversible, Driven):
    """A world whose cells hold floats. Its rule's stepper works out each new level."""

    history = np.zeros((2, 0, 0), np.float32)
    """The latest rows of a 1D field, indexed [quantity, row, x]. A 2D field keeps none."""
    plan: Any = None
    """What the stepper has worked out for the present recipe, such as its compiled sweep."""
    _measured_channels: int | slice = 0
    """The channels that `statistics` covers."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.rule = cast("FieldRule", recipe.rule)
        self.generation = 0
        self.time = 0.0
        self.shape = recipe.size.within(MAX_FIELD_CELLS)[: self.rule.ndim][::-1]
        """The width of a 1D field, or the height and width of a 2D one."""
        self._allocate_levels()
        self.constants = self.rule.constants(recipe.values)
        """The values of the rule's parameters, as the floats that its sweep reads."""
        self.diversity = self._draw_diversity()
        """Each cell's fixed random factors, indexed [factor, x]. Only a 1D rule with a `variance` has any but 1."""
        self.generators = self._generator_table()
        self.clocks = np.zeros(len(self.generators))
        if isinstance(recipe.origin, SavedState):
            self._restore(recipe.origin.state)
        elif isinstance(recipe.origin, SavedGrid):
            self._load_grid(recipe.origin)
        else:
            self._make_start()

    def _allocate_levels(self) -> None:
        height, width = (1, *self.shape) if len(self.shape) == 1 else self.shape
        channels = len(self.rule.channels)
        if channels * height * width > MAX_FIELD_VALUES:
            raise TcaError(
                f"{channels} variables in {width}x{height} cells are past the limit of {MAX_FIELD_VALUES:,} values"
            )
        top, left = self.rule.stepper.ghosts
        padded_height = height + 2 * top
        padded_width = width + 2 * left
        if top and width >= MIN_PADDED_WIDTH:
            # Rows begin on a vector's boundary. An odd number of cache lines, in each row and in each plane, keeps
            # them from evicting each other.
            left = _round_up(left, FLOATS_PER_VECTOR)
            cache_lines = math.ceil((width + 2 * left) / FLOATS_PER_CACHE_LINE)
            padded_width = _round_up_to_odd(cache_lines) * FLOATS_PER_CACHE_LINE
            padded_height = _round_up_to_odd(padded_height)
        self.corner = top, left
        """The row and the column of the first cell, within a plane."""
        self._interior = np.s_[:, top : top + height, left : left + width]
        self.levels = np.zeros((LEVELS, channels, padded_height, padded_width), np.float32)
        """The cells and their ghosts, indexed [level, channel, y, x]."""
        self.now = 0
        """The index of the present level. The one before it, counting round, is the past."""

    def _generator_table(self) -> Array:
        _, height, width = self.present.shape
        return generator_table(self.recipe.values, width, height)

    def _adopt_channels(self, old_names: Sequence[str], present: Array, previous: Array) -> None:
        """Take over the cells of a field that had other channels.

        A channel keeps its cells by its name or, if it was renamed, by its place. One that is new gets its start.
        """
        names = self.rule.channels
        self.rule.start_remaining_variables(self, 0)
        self.previous[:] = self.present
        for channel, name in enumerate(names):
            is_renamed = channel < len(old_names) and old_names[channel] not in names
            if name in old_names and tuple(old_names) != names:
                source = old_names.index(name)
            elif name in old_names or is_renamed:
                source = channel
            else:
                continue
            self.present[channel] = present[source]
            self.previous[channel] = previous[source]

    def _restore(self, saved: dict[str, Any]) -> None:
        origin = self.recipe.origin
        if isinstance(origin, SavedState) and origin.rule.can_change_to(self.rule):
            saved_channels = cast("FieldRule", origin.rule).channels
            if saved_channels != self.rule.channels:
                self._adopt_channels(saved_channels, saved["present"], saved["previous"])
                saved = saved | {"present": self.present, "previous": self.previous}
        super()._restore(saved)

    @property
    def present(self) -> Array:
        """The cells now, indexed [channel, y, x]. Writing to this changes the field."""
        return np.asarray(self.levels[self.now][self._interior])

    @property
    def previous(self) -> Array:
        """The cells one step ago, indexed as `present` is."""
        return np.asarray(self.levels[self.now - 1][self._interior])

    @property
    def dt(self) -> float:
        return float(self.recipe.values.get("dt", 1))

    @property
    def edge(self) -> str:
        return str(self.recipe.values.get("edge", "wrap"))

    @property
    def _max_value(self) -> float:
        _, highest = self.limits()
        return highest

    def _make_start(self) -> None:
        values = self.recipe.values
        rng = random_from(self.recipe.seed)
        patterns = [] if values["start"] == OWN_START else STARTS[values["start"]](self.shape, rng)
        for plane, pattern in zip(self.present, patterns, strict=False):
            plane[:] = pattern * self._max_value
        self.rule.start_remaining_variables(self, len(patterns))
        self.previous[:] = self.present
        if values["auto_smooth"]:
            self.smooth()
        if values["bump"]:
            self.ding(rng)  # This adds a peak or a dip at a random place.
        if "kaleidoscope" in self.rule.world_parameters and values["kaleidoscope"]:
            self.present[:] = self.previous[:] = kaleidoscope(self.present)
        self._record_change()

    def _load_grid(self, saved: SavedGrid) -> None:
        """Take the cells from another program's file. Any channel that it lacks gets its start."""
        shared_channels = min(len(self.present), len(saved.present))
        self.present[:shared_channels] = saved.present[:shared_channels]
        # If the file's cells are "under the start", the start of every channel is run on top of them.
        self.rule.start_remaining_variables(self, 0 if saved.is_under_the_start else shared_channels)
        self.previous[:] = self.present
        if not saved.is_under_the_start:
            self.previous[:shared_channels] = saved.previous[:shared_channels]
        self.generation = saved.generation
        self.time = float(saved.time)
        if saved.diversity is not None:
            self.diversity = saved.diversity.copy()
        self._record_change()

    def _draw_diversity(self) -> Array:
        variance = self.recipe.values.get("variance", 0) if self.rule.ndim == 1 else 0
        shape = DIVERSITY_FACTORS, self.shape[-1]
        if not variance:
            return np.ones(shape, np.float32)
        noise = random_from(self.recipe.seed, DIVERSITY_STREAM).uniform(-1, 1, shape)
        return np.array([blur(1 + variance * row, SMOOTHING_PASSES) for row in noise], np.float32)

    def _record_change(self) -> None:
        """Note that the cells have been changed between steps. A 1D field rewrites the last row of its history."""

    def step(self, steps: int = 1) -> None:
        if not steps:
            return
        if self.rule.fault:
            raise TcaError(self.rule.fault)
        self.rule.stepper.advance(self, steps)

    def blow_up_error(self) -> TcaError:
        """Make the error that a stepper raises when a step would leave a cell that is vast, or is not a number."""
        advice = "lower dt" if "dt" in self.recipe.values else "lower its rates (it has no dt)"
        if np.abs(self.present).max() < MAX_VALUE_BEFORE_SUDDEN_BLOW_UP:
            advice += ", or look for a division by 0, or a root or a logarithm of a number below 0"
        return TcaError(
            f"it blew up after step {self.generation:,}, and has stopped at its last finite cells; {advice}"
        )

    def retune(self, recipe: Recipe, may_cut: bool = False) -> None:
        old_values = self.recipe.values
        rule = cast("FieldRule", recipe.rule)
        if rule.channels != self.rule.channels or rule.stepper.ghosts != self.rule.stepper.ghosts:
            self._lay_out_again(recipe, rule)
        self.recipe = recipe
        self.rule = rule
        self.plan = None
        self.generators = self._generator_table()
        self.clocks = carry_clocks_over(self.clocks, old_values, recipe.values)
        self.constants = rule.constants(recipe.values)
        if old_values.get("variance") != recipe.values.get("variance"):
            self.diversity = self._draw_diversity()
        if old_values.get("edge") != recipe.values.get("edge") and recipe.values["auto_smooth"]:
            self.smooth()

    def _lay_out_again(self, recipe: Recipe, rule: "FieldRule") -> None:
        """Move the cells into new levels, for a rule with other channels or other ghosts."""
        fresh = copy.copy(self)  # The work is done on a copy, so that an error leaves this field as it was.
        fresh.recipe = recipe
        fresh.rule = rule
        fresh.constants = rule.constants(recipe.values)
        fresh._allocate_levels()
        fresh._adopt_channels(self.rule.channels, self.present, self.previous)
        vars(self).update(vars(fresh))

    def touch(self, x: int, y: int, up: bool) -> None:
        lowest, highest = self.limits()
        centre = (x,) if self.rule.ndim == 1 else (y, x)
        added = bump(self.shape, centre) * (highest if up else lowest)
        if self.rule.is_clamped:
            self.present[0] = self.previous[0] = np.clip(self.previous[0] + added, lowest, highest)
        else:
            self.present[0] += added
            self.previous[0] += added
        self._record_change()

    def draw(self, x: int, y: int, state: int) -> None:
        self.touch(x, y, state > 0)

    def smooth(self) -> None:
        values = stretch(blur(self.cells(), SMOOTHING_PASSES, wraps=self.edge == "wrap"))
        if values is not None:
            self.present[0] = values * self._max_value
        if self.rule.has_velocity:
            self.present[1] = 0
        self.previous[:] = self.present
        self._record_change()

    def reverse(self) -> None:
        self.present[:], self.previous[:] = self.previous.copy(), self.present.copy()
        self._record_change()

    @property
    def extent(self) -> Region:
        return Region.box(0, 0, *self.recipe.size)

    def window(self, box: Region, quantity: int = 0) -> Array:
        """Give one channel's cells in a box. The quantity after the last channel is how fast the first is changing."""
        area = np.s_[box.y : box.y + box.height, box.x : box.x + box.width]
        if quantity < len(self.present):
            return np.asarray(self.present[quantity][area])
        return np.asarray((self.present[0][area] - self.previous[0][area]) / self.dt)

    def limits(self, quantity: int = 0) -> tuple[float, float]:
        limit = float(self.recipe.values["max_intensity"])
        if quantity:
            limit *= 2  # As in Capow.
        return -limit, limit

    def rounding_error(self, quantity: int = 0) -> float:
        """Estimate how much the cells may differ from each other by rounding alone.

        A change of less than half a cell's last digit is lost, so a world that is evening out, as heat does, stops just
        short of having one value everywhere. The differences that are left may be as much as a last digit for each step
        that was taken. A channel that is still changing, or whose rule cannot even it out, gives 0.
        """
        is_rate = quantity >= len(self.present)
        variable = 0 if is_rate else quantity
        _, height, width = self.present.shape
        sample = np.s_[variable, :: 1 + height // ROUNDING_SAMPLES_PER_SIDE, :: 1 + width // ROUNDING_SAMPLES_PER_SIDE]
        present, previous = self.present[sample], self.previous[sample]
        size = abs(float(present.mean(dtype=np.float64)))
        if is_rate:
            return LAST_DIGITS_IN_A_RATE * LAST_DIGIT * size / self.dt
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
        _, height, width = self.present.shape
        latest = self.window(Region.box(0, 0, width, height), quantity)
        return np.array(latest, np.float32).reshape(self.shape)

    def statistics(self) -> dict[str, Any]:
        values = self.present[self._measured_channels]
        extremes = {"min": float(values.min()), "max": float(values.max())}
        return {"size": list(self.shape[::-1]), **extremes, "mean": float(values.mean(dtype=np.float64))}


class LineField(Field, Spacetime):
    """A field of one row. Its `history` is a ring of rows, in which row number n is at n % `memory`."""

    def __init__(self, recipe: Recipe) -> None:
        self.history = new_history(recipe.size, len(recipe.rule.quantities), np.float32)
        self.memory = self.history.shape[1]
        super().__init__(recipe)

    @property
    def _latest_row(self) -> int:
        """The number of the history's row that holds the present.

        A row may stand for several steps, each of which writes over it. With a `steps_per_row` of 3, generation 0 is in
        row 0, generations 1 to 3 are in row 1, and so on.
        """
        steps_per_row = int(self.recipe.values.get("steps_per_row", 1))
        return _round_up(self.generation, steps_per_row) // steps_per_row

    def _record_change(self) -> None:
        whole_row = Region.box(0, 0, self.shape[0], 1)
        # The base class's `window` reads the cells, where this class's would read the history.
        for quantity, rows in enumerate(self.history):
            rows[self._latest_row % self.memory] = Field.window(self, whole_row, quantity)[0]

    def _fit_history(self, history: Array) -> Array:
        """Drop planes from a history, or add empty ones, so that it has one for each of the rule's quantities."""
        wanted = len(self.rule.quantities)
        missing = max(0, wanted - len(history))
        return np.pad(history[:wanted], ((0, missing), (0, 0), (0, 0)))

    def _restore(self, saved: dict[str, Any]) -> None:
        history = saved.get("history")
        if isinstance(history, np.ndarray) and history.ndim == 3:  # Anything else is left for the base class to refuse.
            saved = saved | {"history": self._fit_history(history)}
        super()._restore(saved)

    def retune(self, recipe: Recipe, may_cut: bool = False) -> None:
        old_latest_row = self._latest_row
        super().retune(recipe, may_cut)
        # A change of `steps_per_row` renumbers the rows.
        shift = (self._latest_row - old_latest_row) % self.memory
        self.history = np.roll(self._fit_history(self.history), shift, axis=1)

    @property
    def extent(self) -> Region:
        return history_extent(self.history[0], self._latest_row)

    def window(self, box: Region, quantity: int = 0) -> Array:
        return rows_in(self.history[quantity], self._latest_row, box)

    def limits(self, quantity: int = 0) -> tuple[float, float]:
        if quantity == 0 or self.rule.provenance.is_typed_formula:
            return super().limits(quantity)
        velocity = self.recipe.values.get("max_velocity", USUAL_MAX_VELOCITY) / VELOCITY_MAGNIFICATION
        return -velocity, velocity
