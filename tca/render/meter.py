"""Measures the range of values in use, for the palette to cover."""

from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array

SAMPLES = 2000
MEMORY = 60
"""The steps it takes for a wide range to be half forgotten."""
USUAL_ROUNDING = 1e-4
"""As a share of the mean. 32-bit cells that differ by less than this show nothing but rounding."""
MAX_WIDENING = 100


class Meter(NamedTuple):
    """The range follows the mean at once, so a pattern that rides on a swinging sheet stays visible.
    Its width shrinks slowly, so a standing wave still fades as it passes through zero."""

    mean: float = 0
    below: float = 0
    above: float = 0
    generation: int = 0
    rounding_error: float = 0

    def after(self, values: Array, generation: int, rounding_error: float = 0) -> "Meter":
        stride = int((values.size / SAMPLES) ** 0.5) | 1
        sample = np.sort(values[::stride, ::stride], axis=None)
        outliers = len(sample) // 200
        low, high = float(sample[outliers]), float(sample[-1 - outliers])
        if low == high:
            low, high = float(values.min()), float(values.max())
        mean = min(max(float(sample.mean(dtype=np.float64)), low), high)
        kept = 0.5 ** (min(generation - self.generation, 100 * MEMORY) / MEMORY) if generation >= self.generation else 0
        below, above = mean - low, high - mean
        # Follow the present shape, and remember only the width.
        width = below + above
        spare = max(0, (self.below + self.above) * kept - width) if width else 0
        share = below / width if width else 0.5
        return Meter(mean, below + spare * share, above + spare * (1 - share), generation, rounding_error)

    @property
    def span(self) -> tuple[float, float]:
        """The values at the two ends of the palette. A pattern that may be only rounding fades into one colour."""
        width = self.below + self.above
        noise = max(self.rounding_error, USUAL_ROUNDING * abs(self.mean), 1e-9)
        if width >= noise:
            return self.mean - self.below, self.mean + self.above
        widening = noise**2 / max(width**2, noise**2 / MAX_WIDENING)
        margin = (noise * widening - width) / 2
        return self.mean - self.below - margin, self.mean + self.above + margin
