"""Short names for numpy's types."""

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


def random_from(seed: int | None, *streams: int) -> Random:
    """A generator for `seed`. Each choice of `streams` gives an independent one."""
    return np.random.default_rng(None if seed is None else [seed, *streams])


def new_seed(rng: Random) -> int:
    return int(rng.integers(SEEDS))


def one_of(items: Sequence[T], rng: Random) -> T:
    return items[int(rng.integers(len(items)))]


def convolved(first: Array, second: Array) -> Array:
    """Of two planes of whole numbers, at every offset at which they overlap."""
    shape = [a + b - 1 for a, b in zip(first.shape, second.shape, strict=True)]
    spectrum = np.fft.rfft2(first.astype(float), shape) * np.fft.rfft2(second.astype(float), shape)
    return np.asarray(np.rint(np.fft.irfft2(spectrum, shape)).astype(np.int64))
