"""Weighted means over wide, round neighbourhoods, by Fourier transform.

scipy's transform takes 0.6 of the time of numpy's. It is imported only when a world needs it.
"""

import math
import threading
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.jit.thread_count import in_parts

MOST_AT_ONCE, LINES = 400**2, 64
"""A world of more cells is transformed so many rows or columns at a time, which suits both caches and threads."""
_scratch = threading.local()


@dataclass(frozen=True)
class Ring:
    """A wide neighbourhood. A rule is given the mean of the cells in it.

    Args:
        radius: In cells, or the name of the parameter that gives it.
        inner: Where the ring begins, as a share of the radius. 0 makes a disc.
        outer: Where it ends.
        weight: Takes an array of places across the ring, from 0 to 1, and gives the weight of each.
            Without it the ring is flat, and its edges are smoothed over one cell.
        variable: Which of the rule's variables it reads, from 0.
    """

    radius: float | str
    inner: float = 0
    outer: float = 1
    weight: Callable[[Array], Array] | None = None
    variable: int = 0

    def check(self, variables: int, parameters: Container[str]) -> None:
        if not (self.radius > 0 if isinstance(self.radius, int | float) else self.radius in parameters):
            raise TcaError("a Ring's radius is a number above 0, or the name of a parameter")
        if not 0 <= self.inner < self.outer <= 1:
            raise TcaError("a Ring's inner and outer are shares of its radius, so 0 <= inner < outer <= 1")
        if self.variable not in range(variables):
            raise TcaError(f"a Ring's variable is counted from 0, and the rule has {variables}")
        try:
            with np.errstate(all="ignore"):
                total = self.weights(np.linspace(self.inner, self.outer, 100), 1).sum()
        except (TypeError, ValueError) as error:
            raise TcaError(f"a Ring's weight is a function of a numpy array, so use numpy in it ({error})") from None
        if not 1e-6 < total < np.inf:
            raise TcaError("a Ring's weights must be finite, and add up to more than 0")

    def weights(self, distances: Array, radius: float) -> Array:
        first, last = self.inner * radius, self.outer * radius
        if not self.weight:
            beyond_hole = np.clip(distances - first + 0.5, 0, 1) if first else 1
            return np.asarray(np.clip(last - distances + 0.5, 0, 1) * beyond_hole)
        weights = np.zeros_like(distances)
        within = (distances >= first) & (distances < last)
        with np.errstate(divide="ignore"):
            weights[within] = self.weight((distances[within] - first) / (last - first))
        return weights


@lru_cache(maxsize=16)
def spectra(rings: tuple[Ring, ...], radii: tuple[float, ...], shape: tuple[int, ...]) -> Array:
    """The transform of each ring, scaled to sum to 1. It is real, since a ring is symmetric."""
    from scipy import fft

    y, x = np.ix_(*(np.minimum(np.arange(side), side - np.arange(side)) for side in shape))
    distances = np.sqrt(x**2 + y**2)
    each = (ring.weights(distances, radius) for ring, radius in zip(rings, radii, strict=True))
    return np.array([fft.rfft2(weights / (weights.sum() or 1)).real for weights in each], np.float32)


def means(
    channels: Array, rings: tuple[Ring, ...], radii: tuple[float, ...], wraps: bool = True, threads: int = 1
) -> Sequence[Array]:
    """For each ring, the mean round every cell. `channels` is indexed [channel, y, x].

    Unless it `wraps`, the cells on the border are taken to go on outward. The next call may write over the results.
    """
    from scipy import fft

    shape = channels.shape[1:]
    if not wraps:
        reach = 1 + math.ceil(max(ring.outer * radius for ring, radius in zip(rings, radii, strict=True)))
        y, x = (min(reach, side) if side > 1 else 0 for side in shape)
        padded = means(np.pad(channels, ((0, 0), (y, y), (x, x)), "edge"), rings, radii, threads=threads)
        return [each[y : y + shape[0], x : x + shape[1]].copy() for each in padded]
    if shape[0] * shape[1] > MOST_AT_ONCE:
        return _means_in_parts(channels, rings, spectra(rings, radii, shape), threads)
    transforms = {variable: fft.rfft2(channels[variable]) for variable in {ring.variable for ring in rings}}
    pairs = zip(rings, spectra(rings, radii, shape), strict=True)
    # One axis at a time, the inverse can work in place.
    halfway = (fft.ifft(transforms[ring.variable] * spectrum, axis=0, overwrite_x=True) for ring, spectrum in pairs)
    return [fft.irfft(each, shape[1], overwrite_x=True) for each in halfway]


def _means_in_parts(channels: Array, rings: tuple[Ring, ...], weights: Array, threads: int) -> Sequence[Array]:
    """The parts are the same however many threads there are, so the rounding is too."""
    from scipy import fft

    height, width = channels.shape[1:]
    sources = list(dict.fromkeys(ring.variable for ring in rings))
    shapes = (len(sources), *weights.shape[1:]), weights.shape
    if getattr(_scratch, "key", None) != (shapes, width):  # New memory takes a third as long as the transforms.
        _scratch.key = shapes, width
        _scratch.arrays = (
            *(np.empty(shape, np.complex64) for shape in shapes),
            np.empty((len(rings), height, width), np.float32),
        )
    transforms, halfway, results = _scratch.arrays
    halfway = halfway if rings[1:] else transforms

    def forward(rows: slice) -> None:
        for transform, source in zip(transforms, sources, strict=True):
            transform[rows] = fft.rfft(channels[source, rows])

    def convolve(columns: slice) -> None:
        whole = fft.fft(transforms[:, :, columns], axis=1, overwrite_x=True)
        for ring, spectrum, product in zip(rings, weights[:, :, columns], halfway[:, :, columns], strict=True):
            np.multiply(whole[sources.index(ring.variable)], spectrum, out=product)
            product[:] = fft.ifft(product, axis=0, overwrite_x=True)

    def back(rows: slice) -> None:
        results[:, rows] = fft.irfft(halfway[:, rows], width)

    for work, length in ((forward, height), (convolve, width // 2 + 1), (back, height)):
        in_parts(work, [slice(start, start + LINES) for start in range(0, length, LINES)], threads)
    return list(results)
