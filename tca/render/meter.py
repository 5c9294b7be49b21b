"""Measures the range of values that a continuous world is using, for the palette to cover."""

from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array

SAMPLES = 2000
"""About how many cells are looked at in each frame."""
SAMPLES_PER_OUTLIER = 200
"""One sample in so many is left out at each end, so that a few wild cells do not dim all the rest."""
HALF_LIFE_STEPS = 60
"""The steps that it takes for a wide range to be half forgotten."""
MAX_STEPS_REMEMBERED = 100 * HALF_LIFE_STEPS
"""A longer gap between frames counts as this one, since it might be too large for a float."""
USUAL_ROUNDING = 1e-4
"""32-bit cells that differ by less than this share of their mean show nothing but rounding."""
MIN_NOISE = 1e-9
"""Differences below this count as rounding, even round a mean of 0."""
MAX_WIDENING = 100
"""The palette covers at most this many times the noise, when all the cells are nearly equal."""


class Meter(NamedTuple):
    """The range of a world's values, as it was measured for one frame and remembered from those before.

    The range follows the mean at once, so a pattern that rides on a swinging sheet stays visible. Its width shrinks
    slowly, so a standing wave still fades as it passes through zero.
    """

    mean: float = 0
    below: float = 0
    """How far the range reaches below the mean."""
    above: float = 0
    """How far the range reaches above the mean."""
    generation: int = 0
    rounding_error: float = 0
    """The largest difference between cells that the world says may be due to rounding alone."""

    def updated(self, values: Array, generation: int, rounding_error: float = 0) -> "Meter":
        """Give the meter for the next frame, whose cells have these values."""
        low, mean, high = _measure(values)
        below = mean - low
        above = high - mean
        width = below + above
        if width:
            # Only the width is remembered. What is added to it is shared out as the present values are.
            extra = max(0, self._remembered_width(generation) - width)
            share_below = below / width
            below += extra * share_below
            above += extra * (1 - share_below)
        return Meter(mean, below, above, generation, rounding_error)

    def _remembered_width(self, generation: int) -> float:
        steps = generation - self.generation
        if steps < 0:  # The world has been restarted or wound back.
            return 0
        return float((self.below + self.above) * 0.5 ** (min(steps, MAX_STEPS_REMEMBERED) / HALF_LIFE_STEPS))

    @property
    def span(self) -> tuple[float, float]:
        """The values at the two ends of the palette. A pattern that may be only rounding fades into one colour."""
        low = self.mean - self.below
        high = self.mean + self.above
        width = self.below + self.above
        noise = max(self.rounding_error, USUAL_ROUNDING * abs(self.mean), MIN_NOISE)
        if width >= noise:
            return low, high
        # The further the pattern sinks below the noise, the wider the span, and so the fainter the picture. A width of
        # half the noise gets a span of 4 times the noise, and a width of a tenth or less gets 100 times.
        widening = noise**2 / max(width**2, noise**2 / MAX_WIDENING)
        margin = (noise * widening - width) / 2
        return low - margin, high + margin


def _measure(values: Array) -> tuple[float, float, float]:
    """Estimate the lowest, the mean and the highest of some values, leaving out the outliers."""
    stride = int((values.size / SAMPLES) ** 0.5)
    if stride % 2 == 0:
        stride += 1  # An even stride would see only one colour of a checkerboard.
    sample = np.sort(values[::stride, ::stride], axis=None)
    outliers = len(sample) // SAMPLES_PER_OUTLIER
    low, high = float(sample[outliers]), float(sample[-1 - outliers])
    if low == high:  # The sample has missed any small feature.
        low, high = float(values.min()), float(values.max())
    mean = float(sample.mean(dtype=np.float64))
    return low, min(max(mean, low), high), high
