"""Rings, which are wide and round neighbourhoods, and the weighted mean over one round every cell of a world.

This module lays out a ring's weights and chooses the precision. `filtering.py` does the Fourier transforms, and
explains why their results are rounded. Transforms in 64 bits take twice as long as in 32, so 32 bits are used in two
cases: when every result is a small whole number, which rounding makes exact again, and when the rule can bear the
noise. The second case is called *quick*.
"""

# Some imports are inside functions, so that commands which do not need them start sooner.

import math
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.continuous.stepping.filtering import (
    NoiseRemover,
    SpectralFilter,
    apply_filters,
    keep_noise,
    noise_remover_for,
    round_to_whole,
)

MAX_RADIUS = 2000
"""The largest radius of a ring, in cells."""
MAX_TOTAL_AREA = 2 * MAX_RADIUS**2
"""The limit on the sum of the squares of a rule's radii. Working out that many weights takes half a second."""
MAX_QUICK_COUNT = 2**15
"""The largest whole number that can be told through the noise of a transform in 32 bits."""
MIN_TOTAL_WEIGHT = 1e-6
"""Weights that add up to less than this are taken to cancel out, so that they have no mean."""
CHECKED_DISTANCES = 100
"""The number of places across a ring at which the user's function of weights is tried out."""


@dataclass(frozen=True)
class Ring:
    """A wide neighbourhood. A rule is given the mean of the cells in it.

    Args:
        radius: A number of cells, or the name of the parameter that gives one.
        inner: Where the ring begins, as a share of the radius. 0 makes a disc.
        outer: Where the ring ends, as a share of the radius.
        weight: A function that takes an array of places across the ring, from 0 to 1, and gives the weight of each.
            Without it the ring is flat, and its edges are smoothed over one cell.
        variable: Which of the rule's variables it reads, from 0.
    """

    radius: float | str
    inner: float = 0
    outer: float = 1
    weight: Callable[[Array], Array] | None = None
    variable: int = 0

    def check(self, variables: int, parameters: Container[str]) -> None:
        """Raise a `TcaError` if the ring makes no sense in a rule with so many variables and these parameters."""
        has_valid_radius = self.radius > 0 if isinstance(self.radius, int | float) else self.radius in parameters
        if not has_valid_radius:
            raise TcaError("a Ring's radius is a number above 0, or the name of a parameter")
        if not 0 <= self.inner < self.outer <= 1:
            raise TcaError("a Ring's inner and outer are shares of its radius, so 0 <= inner < outer <= 1")
        if self.variable not in range(variables):
            raise TcaError(f"a Ring's variable is counted from 0, and the rule has {variables}")
        try:
            with np.errstate(all="ignore"):
                total = self.weights(np.linspace(self.inner, self.outer, CHECKED_DISTANCES), radius=1).sum()
        except (TypeError, ValueError) as error:
            raise TcaError(f"a Ring's weight is a function of a numpy array, so use numpy in it ({error})") from None
        if not MIN_TOTAL_WEIGHT < total < np.inf:
            raise TcaError("a Ring's weights must be finite, and add up to more than 0")

    def weights(self, distances: Array, radius: float) -> Array:
        """Return the weights of the cells at some distances from the middle, when the ring has the given radius."""
        inner_radius = self.inner * radius
        outer_radius = self.outer * radius
        if not self.weight:
            # A cell that an edge runs through counts by about how much of it is in the ring.
            share_inside_rim = np.clip(outer_radius - distances + 0.5, 0, 1)
            share_outside_hole = np.clip(distances - inner_radius + 0.5, 0, 1) if inner_radius else 1
            return np.asarray(share_inside_rim * share_outside_hole)
        weights = np.zeros_like(distances)
        is_in_ring = (distances >= inner_radius) & (distances < outer_radius)
        with np.errstate(divide="ignore"):
            weights[is_in_ring] = self.weight((distances[is_in_ring] - inner_radius) / (outer_radius - inner_radius))
        return weights


class SizedRing(NamedTuple):
    """A ring at the size that it has in one world."""

    ring: Ring
    radius: float
    ndim: int = 2
    is_summed: bool = False
    """Whether the cells are added up, and not averaged. A count of whole cells is then exact."""

    @property
    def reach(self) -> int:
        """The furthest that the ring sees along an axis, in cells."""
        return math.ceil(self.ring.outer * self.radius)

    def quadrant(self) -> Array:
        """Return the weights from the middle cell to the right and downward. The rest are their mirror images."""
        right = np.arange(self.reach + 1)
        down = right[:, None] if self.ndim == 2 else np.zeros((1, 1))
        return self.ring.weights(np.sqrt(right**2 + down**2), self.radius)


def check_ring_sizes(neighbourhoods: Sequence[SizedRing]) -> None:
    """Raise a `TcaError` if some rings are together too large to work out."""
    if sum(sized.reach**sized.ndim for sized in neighbourhoods) > MAX_TOTAL_AREA:
        raise TcaError(f"its rings are too large: together they may cover as much as two of radius {MAX_RADIUS:,}")


@lru_cache(maxsize=256)
def total_weight(neighbourhood: SizedRing) -> float:
    """Add up a ring's weights. For a ring with hard edges, that gives the number of its cells."""
    reach = neighbourhood.reach
    # On a torus of one cell, all the weights land on that cell.
    return float(_weights_on_torus(neighbourhood, shape=(1, 1), max_offsets=(reach, reach)).sum())


def _weights_on_torus(neighbourhood: SizedRing, shape: tuple[int, ...], max_offsets: tuple[int, ...]) -> Array:
    """Lay a ring's weights on a torus, round its first cell. A ring that is larger than the torus winds round it.

    `max_offsets` is the furthest that a weight may lie from that cell, in rows and in columns. One that is further out
    is added in at that offset. This is for a world that does not wrap, where all cells so far off copy its border.
    """
    quadrant = neighbourhood.quadrant()
    weights = quadrant
    # Each turn mirrors the rows and wraps them round the torus. It then transposes, so the next does the columns.
    for side, max_offset in zip(shape, max_offsets, strict=True):
        reach = len(weights) - 1
        unfolded = np.zeros((side, weights.shape[1]))
        for offset in range(-reach, reach + 1):
            clamped_offset = max(-max_offset, min(offset, max_offset))
            unfolded[clamped_offset % side] += weights[abs(offset)]
        weights = np.ascontiguousarray(unfolded.T)

    has_mean = abs(weights.sum()) > MIN_TOTAL_WEIGHT * np.abs(quadrant).sum()
    if not has_mean:
        ring, radius = neighbourhood.ring, neighbourhood.radius
        problem = "has weights that add up to 0" if quadrant.any() else "holds no cells; make it wider"
        raise TcaError(f"the ring from {ring.inner * radius:g} to {ring.outer * radius:g} {problem}")
    return weights


@lru_cache(maxsize=16)
def _filters_for(
    neighbourhoods: tuple[SizedRing, ...], shape: tuple[int, ...], max_offsets: tuple[int, ...], dtype: type
) -> list[SpectralFilter]:
    filters = []
    for neighbourhood in neighbourhoods:
        weights = _weights_on_torus(neighbourhood, shape, max_offsets)
        is_mean = not neighbourhood.is_summed
        if is_mean:
            weights /= weights.sum()
        filters.append(SpectralFilter.from_weights(weights, neighbourhood.ring.variable, is_mean, dtype))
    return filters


def ring_means_of(
    channels: Array, neighbourhoods: tuple[SizedRing, ...], wraps: bool, quick_up_to: float = 0, threads: int = 1
) -> Sequence[Array]:
    """Work out the mean round every cell, as one plane for each ring. The next call may write over the results.

    Args:
        channels: The cells, indexed [channel, y, x].
        neighbourhoods: The rings, each of which says which channel it reads.
        wraps: Whether the world is a torus. If not, the cells on the border are taken to go on outward.
        quick_up_to: If no cell is larger than this, the means are good only to 10⁻⁶ of the largest, which halves
            the time. If it is infinite, not even the noise is taken out.
        threads: How many threads may share the transforms of a large world.
    """
    keeps_noise = quick_up_to == math.inf
    ranges = {}
    if not keeps_noise:
        variables = {sized.ring.variable for sized in neighbourhoods}
        ranges = {variable: (channels[variable].min(), channels[variable].max()) for variable in variables}
    largest_cell = float(max((max(-lowest, highest) for lowest, highest in ranges.values()), default=0))
    is_quick = largest_cell <= quick_up_to
    is_counting = not is_quick and _are_small_counts(channels, neighbourhoods, largest_cell)
    dtype = np.float32 if is_quick or is_counting else np.float64

    height, width = channels.shape[1:]
    reach = max(sized.reach for sized in neighbourhoods)
    top = left = reach
    if not wraps:
        # From any cell, all that lies further off than the world is long is a copy of the border.
        top, left = min(reach, height - 1), min(reach, width - 1)
        channels = _extend_border(channels, top, left)
    filters = _filters_for(neighbourhoods, channels.shape[1:], (top, left), dtype)

    noise_removers: list[NoiseRemover]
    if keeps_noise:
        noise_removers = [keep_noise] * len(filters)
    elif is_counting:
        noise_removers = [round_to_whole] * len(filters)
    else:
        noise_removers = [noise_remover_for(spectral, *ranges[spectral.variable]) for spectral in filters]
    planes = apply_filters(channels, filters, noise_removers, threads)
    if wraps:
        return planes
    return [plane[top : top + height, left : left + width].copy() for plane in planes]


def _extend_border(channels: Array, rows: int, columns: int) -> Array:
    """Repeat the border outward by at least so much on each side, up to a size that is quick to transform."""
    from scipy import fft

    height, width = channels.shape[1:]
    rows_below = fft.next_fast_len(height + 2 * rows, real=True) - height - rows
    columns_to_right = fft.next_fast_len(width + 2 * columns, real=True) - width - columns
    return np.pad(channels, ((0, 0), (rows, rows_below), (columns, columns_to_right)), "edge")


def _are_small_counts(channels: Array, neighbourhoods: Sequence[SizedRing], largest_cell: float) -> bool:
    """Say whether every result will be a whole number that is small enough to tell through the noise of 32 bits."""
    if not all(sized.is_summed for sized in neighbourhoods):
        return False
    largest_count = largest_cell * max(map(total_weight, neighbourhoods))
    return largest_count <= MAX_QUICK_COUNT and np.array_equal(channels, np.rint(channels))
