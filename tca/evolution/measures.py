"""Everything that a trial can measure of a world. The limits on these measures are in `thresholds.py`.

*Cells* are a world's own values. *Levels* are those values as floats that rise with brightness, which discrete states
do not: state 1 is the brightest. *Pictures* are drawn by a `Screen`. A *likeness* is a correlation. A `Spacetime` world
is one row of cells, and what is measured is its history, with time running down.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from tca.evolution import statistics
from tca.sim.arrays import Array
from tca.sim.protocols import Discrete, Spacetime
from tca.sim.world import World

COMMON_PERIODS = 12
"""Whatever blinks with a period of 1, 2, 3, 4, 6 or 12 is back where it was after a multiple of so many steps."""
MAX_STEPS_A_SECOND = 1000
"""A faster world is stepped only so far for each second of pictures, to bound the cost."""
MAX_STRIPE_PERIOD = 48
"""The longest period, in steps, that counts as stripes in the history of a row."""
SPACETIME_MOTION_SECONDS = 3
"""The time over which a row's history must change. It scrolls, so one second would renew little of it."""
RANGE_PERCENTILES = (0.5, 50, 99.5)
"""The low end, the middle and the high end of a world's values. A few outlying cells do not count."""
MIN_MAGNITUDE = 0.1
"""Values nearer to zero are compared with this, since any ripple would be large beside zero."""
DEPARTURE_FROM_MEDIAN = 0.15
"""A cell belongs to the pattern if it is further from the median than this share of the range."""
CELL_CHANGE = 0.08
"""A cell has changed if it has moved by more than this share of the range."""
GREY_CHANGE = 0.06
"""A grey pixel has changed if it has moved by more than this share of the way from black to white."""
VISIBLE_CONTRAST = 24
"""A pixel stands out if its brightness, from 0 to 255, is further than this from the median."""
LAST_STATE_DIMMING = 0.6
"""How much darker than state 1 the highest states are taken to be, as in a palette of fading trails."""
STRONGEST_WAVES = 4
"""How many Fourier components `strongest_waves_share` counts: enough for stripes or a chequerboard."""


class Screen(Protocol):
    """Draws a world for a trial. The layers above supply this, since only they can draw."""

    def picture(self, world: World) -> Array:
        """Draw the world in its own colours, as [y, x, RGB] from 0 to 255."""

    def picture_with_glow(self, world: World) -> Array:
        """Draw a copy of the world once its glow has had time to build up, as [y, x, RGB] from 0 to 255."""

    def grey_pictures(self, world: World, gaps: Sequence[int]) -> list[Array]:
        """Draw the world in greys from 0 to 1, and again after each gap of so many steps. This advances it."""

    def flashes(self, world: World) -> bool:
        """Say whether the flash guard would hold back any of the world's next frames."""


class Observer(NamedTuple):
    """How a trial looks at a world."""

    read_cells: Callable[[World], Array]
    """Gives the cells that are to be judged, as [y, x]."""
    pace: float = 0
    """The steps a second at which the world will be shown. Only the measures of motion need it."""
    screen: Screen | None = None
    """What draws the world. Only the measures of pictures need it."""


def levels_of(cells: Array, world: World) -> Array:
    """Turn cells into numbers that run as their brightness does. Continuous cells already do."""
    levels = cells.astype(float)
    if isinstance(world, Discrete):
        return np.where(levels, 1 - LAST_STATE_DIMMING * levels / world.states, 0)
    return levels


def _filled_share(picture: Array) -> float:
    """Return the share of a picture's pixels that stand out from its background."""
    brightness = picture.max(axis=-1).astype(int)
    return float((np.abs(brightness - np.median(brightness)) > VISIBLE_CONTRAST).mean())


def _middle_of(picture: Array) -> Array:
    height, width = picture.shape[:2]
    return picture[height // 4 : -height // 4, width // 4 : -width // 4]


class Measures:
    """The measures of a world at one moment of a trial.

    Each is worked out only when it is asked for, so a use pays only for the measures in its own table. The measures
    of motion advance the world by a second or so, which the trial then need not step again. So ask for them last.

    The tables call each measure as a function, such as `Measures.grain`, so none can be a property. One that is costly
    and is asked for twice keeps its result in a private `cached_property`.
    """

    def __init__(self, world: World, observer: Observer) -> None:
        self._world = world
        self._observer = observer

    @cached_property
    def cells(self) -> Array:
        """A copy of the cells that are being judged."""
        return np.array(self._observer.read_cells(self._world))

    @cached_property
    def levels(self) -> Array:
        """The cells as floats that run as their brightness does."""
        return levels_of(self.cells, self._world)

    @cached_property
    def _low_median_high(self) -> Array:
        return np.asarray(np.percentile(self.levels, RANGE_PERCENTILES))

    @cached_property
    def _deviation(self) -> float:
        return float(self.levels.std())

    @cached_property
    def _deviation_within_rows(self) -> float:
        return float(self.levels.std(axis=1).mean())

    # Whether there is a pattern at all.

    def relative_range(self) -> float:
        """Measure the range of the values, as a share of their size."""
        low, median, high = self._low_median_high
        return float((high - low) / max(abs(median), MIN_MAGNITUDE))

    def variation_across(self) -> float:
        """Measure the share of the values' spread that lies within rows. Horizontal bands give 0."""
        return self._deviation_within_rows / (self._deviation or 1)

    def variation_down(self) -> float:
        """Measure the share of the values' spread that lies within columns. Vertical bands give 0."""
        return float(self.levels.std(axis=0).mean()) / (self._deviation or 1)

    def patterned_share(self) -> float:
        """Measure the share of the cells that are well away from the median."""
        low, median, high = self._low_median_high
        return float((np.abs(self.levels - median) > DEPARTURE_FROM_MEDIAN * (high - low)).mean())

    def commonest_state_share(self) -> float:
        """Measure the share of the discrete cells that are in the commonest state."""
        return float(np.bincount(self.cells.ravel()).max() / self.cells.size)

    def population(self) -> float:
        """Count the cells that are not zero."""
        return int(np.count_nonzero(self.cells))

    def mass_ratio(self) -> float:
        """Measure the sum of all the world's cells, as a multiple of what it was at the start."""
        return self._mass_ratio

    @cached_property
    def _mass_ratio(self) -> float:
        return float(self._world.cells().sum() / self._world.recipe.create().cells().sum())

    # Where the pattern lies between too simple and noise.

    def strongest_waves_share(self) -> float:
        """Measure the share of the pattern's power that is in its few strongest plane waves."""
        power = np.abs(np.fft.rfft2(self.levels - self.levels.mean())) ** 2
        return float(np.sort(power, axis=None)[-STRONGEST_WAVES:].sum() / (power.sum() or 1))

    def grain(self) -> float:
        """Measure the width of the pattern's features, in cells."""
        return statistics.grain_of(self.levels)

    def likeness_across(self) -> float:
        """Measure the correlation of each cell with the one beside it."""
        return statistics.correlation(self.levels[:, 1:], self.levels[:, :-1])

    def likeness_down(self) -> float:
        """Measure the correlation of each cell with the one below it."""
        return statistics.correlation(self.levels[1:], self.levels[:-1])

    def slope_likeness(self) -> float:
        """Measure the correlation of each slope with the next. It is negative if slopes turn straight back."""
        slopes = np.diff(self.levels)
        return statistics.correlation(slopes[:, 1:], slopes[:, :-1])

    def zigzag_share(self) -> float:
        """Measure the share of the cells at which a steep slope turns straight back.

        That is the mark of numerical instability. A front is steep too, but is only one slope.
        """
        slopes = np.diff(self.levels)
        return float((slopes[:, 1:] * slopes[:, :-1] < -(self._deviation_within_rows**2)).mean())

    def saturated_share(self) -> float:
        """Measure the share of the continuous cells that have reached the world's limit."""
        _, limit = self._world.limits()
        return float((np.abs(self.cells) >= limit).mean())

    def bits_per_cell(self) -> float:
        """Measure the bits that a compressor needs for each discrete cell."""
        return self._bits_per_cell

    @cached_property
    def _bits_per_cell(self) -> float:
        return statistics.compressed_bits_per_cell(self.cells)

    def disorder(self) -> float:
        """Measure the bits that a compressor needs for each bit that independent cells would hold.

        Stripes give nearly 0. Noise gives 1.1 or more, as the compressor is not perfect. Empty rows and columns are
        left out.
        """
        states = self.cells[self.cells.any(axis=1)][:, self.cells.any(axis=0)].astype(np.uint8)
        entropy = statistics.entropy_bits(states)
        return statistics.compressed_bits_per_cell(states) / entropy if entropy else 0

    def independence(self) -> float:
        """Measure how nearly independent neighbouring discrete cells are, from 0 to 1."""
        return statistics.independence(self.cells)

    def clumping(self) -> float:
        """Measure how much the cells gather into patches. Independent cells give 1."""
        return statistics.clumping(self.levels)

    def has_stripes(self) -> bool:
        """Say whether the world is a row of cells that only repeats or slides."""
        world = self._world
        if not isinstance(world, Spacetime):
            return False
        rows = world.window(world.extent)[-MAX_STRIPE_PERIOD - 1 :]
        return statistics.has_stripes(rows, world.reach, MAX_STRIPE_PERIOD)

    # The motion of the cells.

    @cached_property
    def _levels_now_and_later(self) -> tuple[Array, Array]:
        now = self.levels
        seconds = SPACETIME_MOTION_SECONDS if isinstance(self._world, Spacetime) else 1
        self._world.step(COMMON_PERIODS * math.ceil(seconds * self._observer.pace / COMMON_PERIODS))
        return now, levels_of(self._observer.read_cells(self._world), self._world)

    def changed_cell_share(self) -> float:
        """Measure the share of the cells that change in a second or so. Those that only blink do not count."""
        now, later = self._levels_now_and_later
        return float((np.abs(later - now) > CELL_CHANGE * np.ptp(now)).mean())

    def sliding_likeness(self) -> float:
        """Measure how nearly a row of cells is only shifted a few seconds later, from 0 to 1."""
        now, later = self._levels_now_and_later
        return statistics.best_shifted_likeness(now[-1], later[-1])

    # Pictures.

    @property
    def _screen(self) -> Screen:
        assert self._observer.screen, "a measure of pictures needs an observer with a screen"
        return self._observer.screen

    @property
    def _steps_in_a_second(self) -> int:
        return min(int(self._observer.pace), MAX_STEPS_A_SECOND)

    @cached_property
    def _picture(self) -> Array:
        return self._screen.picture(self._world)

    @cached_property
    def _picture_with_glow(self) -> Array:
        return self._screen.picture_with_glow(self._world)

    @cached_property
    def _grey_pictures(self) -> list[Array]:
        """The world now, about half a second later, and about a second later.

        The first gap is odd and the whole is a multiple of the common periods. So a world that only blinks is back
        where it was in one of the two later pictures.
        """
        second = max(2, self._steps_in_a_second)
        odd_gap = _make_odd(second // 2)
        whole_gap = COMMON_PERIODS * (second // COMMON_PERIODS + 1)
        return self._screen.grey_pictures(self._world, (odd_gap, whole_gap - odd_gap))

    def filled_share(self) -> float:
        """Measure the share of the picture that stands out from its background."""
        return _filled_share(self._picture)

    def filled_share_of_middle(self) -> float:
        """Measure how full the middle of the picture is. A picture that is empty there looks like a bare frame."""
        return _filled_share(_middle_of(self._picture))

    def glowing_share(self) -> float:
        """Measure the share of the picture that stands out once its glow has built up."""
        return _filled_share(self._picture_with_glow)

    def glowing_share_of_middle(self) -> float:
        """Measure how full the middle of the picture is once its glow has built up."""
        return _filled_share(_middle_of(self._picture_with_glow))

    def changed_pixel_share(self) -> float:
        """Measure the share of the pixels that change at all in a second. Those that only blink do count."""
        before = self._picture
        self._world.step(_make_odd(self._steps_in_a_second))
        return float((before != self._screen.picture(self._world)).any(axis=-1).mean())

    def grey_contrast(self) -> float:
        """Measure the standard deviation of the picture in greys from 0 to 1, at its best in the next second."""
        return float(max(picture.std() for picture in self._grey_pictures))

    def changed_grey_share(self) -> float:
        """Measure the share of the grey picture that visibly changes in a second, other than by blinking."""
        now, *later_pictures = self._grey_pictures
        return float(min((np.abs(later - now) > GREY_CHANGE).mean() for later in later_pictures))

    def flashes(self) -> bool:
        """Say whether the flash guard would hold back any of the next frames."""
        return self._screen.flashes(self._world)


def _make_odd(steps: int) -> int:
    return steps if steps % 2 else steps + 1
