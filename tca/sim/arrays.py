"""Short names for numpy's types, and small helpers for random numbers and arrays."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

if TYPE_CHECKING:
    Random: TypeAlias = np.random.Generator
else:
    Random = Any  # numpy.random is slow to import, and reading a file never needs it.

T = TypeVar("T")

SEEDS = 2**32
"""The number of different seeds that `new_seed` can draw."""


def random_from(seed: int | None, *streams: int) -> Random:
    """Make a random number generator from a seed. Each choice of `streams` gives an independent one."""
    return np.random.default_rng(None if seed is None else [seed, *streams])


def new_seed(rng: Random) -> int:
    return int(rng.integers(SEEDS))


def one_of(items: Sequence[T], rng: Random) -> T:
    return items[int(rng.integers(len(items)))]


def convolved(first: Array, second: Array) -> Array:
    """Convolve two planes of whole numbers, at every offset at which they overlap."""
    shape = [first_side + second_side - 1 for first_side, second_side in zip(first.shape, second.shape, strict=True)]
    spectrum = np.fft.rfft2(first.astype(float), shape) * np.fft.rfft2(second.astype(float), shape)
    sums = np.fft.irfft2(spectrum, shape)
    return np.asarray(np.rint(sums).astype(np.int64))
