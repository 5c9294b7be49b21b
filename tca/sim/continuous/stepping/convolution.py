"""Weighted means over wide, round neighbourhoods, by Fourier transform.

A transform spreads its rounding error over the whole world, so a mean of zeros comes out a little above or below 0.
To prevent that, the transform is done in 64 bits, and each result is then rounded to a step that is far larger than
that error and far smaller than a 32-bit cell can show. Zeros and whole numbers come out exactly.
That takes twice as long, so 32 bits and a coarser step are used for small counts, and for rules that need no more.

scipy's transform takes 0.6 of the time of numpy's. It is imported only when a world needs it.
"""

import math
import threading
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.jit.thread_count import in_parts

MAX_RADIUS = 2000
MAX_TOTAL_AREA = 2 * MAX_RADIUS**2
"""The squares of the radii of all a rule's rings, added up. Working out that many weights takes half a second."""
MAX_CELLS_AT_ONCE = 400**2
"""A larger world is transformed a few lines at a time, which suits both caches and threads."""
LINES_AT_ONCE = 64
UNTRUSTED_BITS = {"float64": 8, "float32": 3}
"""How many of the last bits of a transform's results are rounded away, at the size of the world's largest cell."""
MAX_QUICK_COUNT = 2**15
WHOLE_ROUNDER = np.float32(1.5 * 2**23)
"""Adding it rounds a 32-bit float to a whole number."""
NoiseRemover: TypeAlias = Callable[[Array], Array]
"""Turns the raw results of a transform into 32-bit floats without the noise. It may change the raw ones."""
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


class Neighbourhood(NamedTuple):
    """A ring at the size that it has in one world."""

    ring: Ring
    radius: float
    ndim: int = 2
    is_summed: bool = False
    """Whether the cells are added up, and not averaged. A count of whole cells is then exact."""

    @property
    def reach(self) -> int:
        """The most cells that it sees along an axis."""
        return math.ceil(self.ring.outer * self.radius)

    def quarter(self) -> Array:
        """The weights from the middle cell to the right and downward. The rest are their mirror images."""
        right = np.arange(self.reach + 1)
        down = right[:, None] if self.ndim == 2 else np.zeros((1, 1))
        return self.ring.weights(np.sqrt(right**2 + down**2), self.radius)


def check_sizes(neighbourhoods: Sequence[Neighbourhood]) -> None:
    if sum(each.reach**each.ndim for each in neighbourhoods) > MAX_TOTAL_AREA:
        raise TcaError(f"its rings are too large: together they may cover as much as two of radius {MAX_RADIUS:,}")


@lru_cache(maxsize=256)
def total_weight(neighbourhood: Neighbourhood) -> float:
    """The sum of the weights. For a ring with hard edges, that is the number of its cells."""
    return float(_whole_kernel(neighbourhood, (1, 1), (neighbourhood.reach,) * 2).sum())


def _whole_kernel(neighbourhood: Neighbourhood, shape: tuple[int, ...], farthest: tuple[int, ...]) -> Array:
    """Lay a ring's weights on a torus, round its first cell. A ring that is larger than the torus winds round it.

    Weights past the `farthest` offset along an axis are added to those at that offset.
    """
    kernel = quarter = neighbourhood.quarter()
    for side, limit in zip(shape, farthest, strict=True):
        unfolded = np.zeros((side, kernel.shape[1]))
        for offset in range(1 - len(kernel), len(kernel)):
            unfolded[max(-limit, min(offset, limit)) % side] += kernel[abs(offset)]
        kernel = np.ascontiguousarray(unfolded.T)
    if not abs(kernel.sum()) > 1e-6 * np.abs(quarter).sum():
        ring, radius = neighbourhood.ring, neighbourhood.radius
        problem = "has weights that add up to 0" if quarter.any() else "holds no cells; make it wider"
        raise TcaError(f"the ring from {ring.inner * radius:g} to {ring.outer * radius:g} {problem}")
    return kernel


class _Filter(NamedTuple):
    """A neighbourhood, ready to be multiplied by a world's transform."""

    variable: int
    spectrum: Array
    """The transform of the weights. It is real, since a ring is symmetric."""
    gain: float
    """The sum of the sizes of the weights. No result is more than this times the largest cell."""
    is_plain_mean: bool
    """Whether the weights are positive and add up to 1, so that results lie within the range of the cells."""


@lru_cache(maxsize=16)
def _filters(
    neighbourhoods: tuple[Neighbourhood, ...], shape: tuple[int, ...], farthest: tuple[int, ...], dtype: type
) -> list[_Filter]:
    from scipy import fft

    filters = []
    for neighbourhood in neighbourhoods:
        kernel = _whole_kernel(neighbourhood, shape, farthest)
        if not neighbourhood.is_summed:
            kernel /= kernel.sum()
        is_plain_mean = not neighbourhood.is_summed and bool(kernel.min() >= 0)
        spectrum = fft.rfft2(kernel).real.astype(dtype)
        gain = float(np.abs(kernel).sum())
        filters.append(_Filter(neighbourhood.ring.variable, spectrum, gain, is_plain_mean))
    return filters


def means(
    channels: Array, neighbourhoods: tuple[Neighbourhood, ...], wraps: bool, quick_up_to: float = 0, threads: int = 1
) -> Sequence[Array]:
    """For each neighbourhood, the mean round every cell. The next call may write over the results.

    Args:
        channels: The cells, indexed [channel, y, x].
        wraps: Whether the world is a torus. If not, the cells on the border are taken to go on outward.
        quick_up_to: If no cell is larger than this, the means are good only to 10⁻⁶ of the largest, which halves
            the time. If it is infinite, not even the noise is taken out.
    """
    from scipy import fft

    height, width = channels.shape[1:]
    reach = max(each.reach for each in neighbourhoods)
    variables = () if quick_up_to == math.inf else {each.ring.variable for each in neighbourhoods}
    ranges = {variable: (channels[variable].min(), channels[variable].max()) for variable in variables}
    largest = float(max((max(-lowest, highest) for lowest, highest in ranges.values()), default=0))
    is_quick = largest <= quick_up_to
    is_counting = not is_quick and _are_small_counts(channels, neighbourhoods, largest)
    dtype = np.float32 if is_quick or is_counting else np.float64
    filter_shape, farthest = (height, width), (reach, reach)
    if not wraps:
        # From any cell, all that lies further off than the world is long is a copy of the border.
        farthest = top, left = min(reach, height - 1), min(reach, width - 1)
        filter_shape = fft.next_fast_len(height + 2 * top, real=True), fft.next_fast_len(width + 2 * left, real=True)
        margins = (0, 0), (top, filter_shape[0] - height - top), (left, filter_shape[1] - width - left)
        channels = np.pad(channels, margins, "edge")
    filters = _filters(neighbourhoods, filter_shape, farthest, dtype)
    if is_counting:
        noise_removers: list[NoiseRemover] = [_rounded_to_whole] * len(filters)
    elif ranges:
        noise_removers = [_noise_remover(filter, *ranges[filter.variable]) for filter in filters]
    else:
        noise_removers = [_unchanged] * len(filters)
    results = _convolved(channels, filters, noise_removers, threads)
    return results if wraps else [each[top : top + height, left : left + width].copy() for each in results]


def _are_small_counts(channels: Array, neighbourhoods: Sequence[Neighbourhood], largest: float) -> bool:
    """Whether every result will be a whole number that is small enough to tell through the noise of 32 bits."""
    if not all(each.is_summed for each in neighbourhoods):
        return False
    largest_count = largest * max(map(total_weight, neighbourhoods))
    return largest_count <= MAX_QUICK_COUNT and np.array_equal(channels, np.rint(channels))


def _unchanged(raw: Array) -> Array:
    return raw


def _rounded_to_whole(raw: Array) -> Array:
    raw += WHOLE_ROUNDER
    raw -= WHOLE_ROUNDER
    return raw


def _noise_remover(filter: _Filter, lowest: float, highest: float) -> NoiseRemover:
    """For a filter on cells that lie between these two values."""
    _, top_bit = math.frexp(filter.gain * float(max(-lowest, highest)))
    # Adding a number this large pushes the untrusted bits off the end of a float.
    rounder = math.ldexp(1.5, top_bit + UNTRUSTED_BITS[filter.spectrum.dtype.name])

    def without_noise(raw: Array) -> Array:
        raw += rounder
        results = raw if raw.dtype == np.float32 else np.empty(raw.shape, np.float32)
        np.subtract(raw, rounder, out=results, casting="same_kind")
        return results.clip(lowest, highest, out=results) if filter.is_plain_mean else results

    return without_noise


def _convolved(
    channels: Array, filters: Sequence[_Filter], noise_removers: Sequence[NoiseRemover], threads: int
) -> Sequence[Array]:
    from scipy import fft

    height, width = channels.shape[1:]
    if height * width > MAX_CELLS_AT_ONCE:
        return _convolved_in_parts(channels, filters, noise_removers, threads)
    dtype = filters[0].spectrum.dtype
    variables = {filter.variable for filter in filters}
    transforms = {variable: fft.rfft2(channels[variable].astype(dtype, copy=False)) for variable in variables}
    results = []
    for filter, without_noise in zip(filters, noise_removers, strict=True):
        # One axis at a time, the inverse can work in place.
        halfway = fft.ifft(transforms[filter.variable] * filter.spectrum, axis=0, overwrite_x=True)
        results.append(without_noise(fft.irfft(halfway, width, overwrite_x=True)))
    return results


def _convolved_in_parts(
    channels: Array, filters: Sequence[_Filter], noise_removers: Sequence[NoiseRemover], threads: int
) -> Sequence[Array]:
    """The parts are the same however many threads there are, so the rounding is too."""
    from scipy import fft

    height, width = channels.shape[1:]
    dtype = filters[0].spectrum.dtype
    sources = list(dict.fromkeys(filter.variable for filter in filters))
    sizes = len(sources), len(filters), height, width, dtype
    if getattr(_scratch, "sizes", None) != sizes:  # New memory takes a third as long as the transforms.
        spectrum_shape, complex_type = filters[0].spectrum.shape, np.result_type(dtype, np.complex64)
        _scratch.sizes = sizes
        _scratch.transforms = np.empty((len(sources), *spectrum_shape), complex_type)
        _scratch.halfway = np.empty((len(filters), *spectrum_shape), complex_type)
        _scratch.results = np.empty((len(filters), height, width), np.float32)
    transforms, results = _scratch.transforms, _scratch.results
    halfway = _scratch.halfway if len(filters) > 1 else transforms

    def forward(rows: slice) -> None:
        for transform, source in zip(transforms, sources, strict=True):
            transform[rows] = fft.rfft(channels[source, rows].astype(dtype, copy=False))

    def convolve(columns: slice) -> None:
        whole = fft.fft(transforms[:, :, columns], axis=1, overwrite_x=True)
        for filter, product in zip(filters, halfway[:, :, columns], strict=True):
            np.multiply(whole[sources.index(filter.variable)], filter.spectrum[:, columns], out=product)
            product[:] = fft.ifft(product, axis=0, overwrite_x=True)

    def back(rows: slice) -> None:
        for result, product, without_noise in zip(results, halfway, noise_removers, strict=True):
            result[rows] = without_noise(fft.irfft(product[rows], width))

    for work, length in ((forward, height), (convolve, width // 2 + 1), (back, height)):
        in_parts(work, [slice(start, start + LINES_AT_ONCE) for start in range(0, length, LINES_AT_ONCE)], threads)
    return list(results)
