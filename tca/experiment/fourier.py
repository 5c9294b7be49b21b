"""The Fourier series of one cell's values through time."""

from typing import NamedTuple, Self

import numpy as np

from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.world import World


class FourierSeries(NamedTuple):
    """One cell's values through time, as a sum of waves.

    Term k goes round k times in the whole series, so term 0 is the constant.
    """

    values: Array
    cosines: Array
    """The weight of each term's cosine."""
    sines: Array
    """The weight of each term's sine."""

    @classmethod
    def of(cls, values: Array, terms: int, kind: str) -> Self:
        """Work out the constant and up to so many further terms. `kind` is `sine`, `cosine` or `both`."""
        # The real transform leaves out each wave's partner of negative frequency, so the weights are doubled.
        weights = np.fft.rfft(values)[: terms + 1] * 2 / len(values)
        # The constant has no such partner, and nor has the fastest wave of a series of even length.
        weights[0] /= 2
        if len(values) % 2 == 0:
            weights[len(values) // 2 :] /= 2
        cosines = weights.real.copy()
        sines = -weights.imag
        if kind == "sine":
            cosines[1:] = 0
        elif kind == "cosine":
            sines[:] = 0
        return cls(values, cosines, sines)

    @property
    def terms(self) -> Array:
        """The value of each term at each time, indexed [term, time]."""
        term_numbers = np.arange(len(self.sines))
        times = np.arange(len(self.values))
        angles = np.outer(term_numbers, times) * 2 * np.pi / len(self.values)
        return np.asarray(self.cosines[:, None] * np.cos(angles) + self.sines[:, None] * np.sin(angles))

    @property
    def power(self) -> Array:
        """The squared amplitude of each term after the constant."""
        return np.asarray(self.cosines[1:] ** 2 + self.sines[1:] ** 2)


def read_cell_history(world: World, x: int, steps: int, quantity: int = 0) -> Array:
    """Read the latest values of one cell of a row, with the oldest first."""
    column = Region.box(x, 1 - steps, 1, steps) & world.extent
    return world.window(column, quantity)[:, 0].astype(float)
