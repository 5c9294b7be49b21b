"""Statistics of arrays of cells, indexed [y, x]. Nothing here knows about worlds."""

import math
import zlib

import numpy as np

from tca.sim.arrays import Array

MIN_ALIKE_CORRELATION = 0.6
"""Two pictures count as alike while their correlation is at least this."""
MAX_GRAIN_CELLS = 24
"""The largest grain that is measured. A coarser pattern is too plain to show, whatever its exact grain."""
CLUMP_SIDE_CELLS = 4
"""The side of the square blocks that `clumping` compares."""


def entropy_bits(symbols: Array) -> float:
    """Return the Shannon entropy of an array of small whole numbers, in bits for each number."""
    counts = np.bincount(symbols.ravel())
    shares = counts[counts > 0] / symbols.size
    return float(abs((shares * np.log2(shares)).sum()))


def compressed_bits_per_cell(states: Array) -> float:
    """Return the bits that zlib needs for each cell, which estimates how much information the pattern holds."""
    return 8 * len(zlib.compress(states.astype(np.uint8).tobytes())) / states.size


def correlation(first: Array, second: Array) -> float:
    """Return Pearson's correlation of two arrays of one shape, or 0 if either is constant."""
    first = first - first.mean()
    second = second - second.mean()
    scale = math.sqrt(np.vdot(first, first)) * math.sqrt(np.vdot(second, second))
    return float(np.vdot(first, second) / scale) if scale else 0.0


def grain_of(levels: Array, axis: int = 1) -> float:
    """Return the size of a pattern's features: the shift, in cells, at which it stops being like itself."""
    previous = 1.0
    for shift in range(1, MAX_GRAIN_CELLS):
        likeness = correlation(levels, np.roll(levels, shift, axis))
        if likeness < MIN_ALIKE_CORRELATION:
            overshoot = (MIN_ALIKE_CORRELATION - likeness) / (previous - likeness)
            return shift - overshoot
        previous = likeness
    return MAX_GRAIN_CELLS


def independence(states: Array) -> float:
    """Return the entropy of 3x3 blocks of cells, as a share of what nine independent cells would have.

    The result is near 1 for noise. Each cell counts only as being in the commonest state or not.
    """
    height, width = states.shape
    if min(height, width) < 3:
        return 0
    commonest_state = np.bincount(states.ravel()).argmax()
    stands_out = (states != commonest_state).astype(np.int64)
    block_codes = np.zeros((height - 2, width - 2), np.int64)
    for y, x in np.ndindex(3, 3):
        block_codes = 2 * block_codes + stands_out[y : y + height - 2, x : x + width - 2]
    return entropy_bits(block_codes) / (9 * entropy_bits(stands_out))


def clumping(levels: Array) -> float:
    """Return how much the means of small blocks of cells differ, on a scale where independent cells give 1."""
    side = CLUMP_SIDE_CELLS
    blocks_down = levels.shape[0] // side
    blocks_across = levels.shape[1] // side
    blocks = levels[: side * blocks_down, : side * blocks_across].reshape(blocks_down, side, blocks_across, side)
    return float(side * blocks.mean(axis=(1, 3)).std() / levels.std())


def best_shifted_likeness(first_row: Array, second_row: Array) -> float:
    """Return the squared correlation of two rows, at the rotation that makes them most alike."""

    def best_overlap(one: Array, other: Array) -> float:
        return float(np.fft.irfft(one * other.conj()).max())

    first = np.fft.rfft(first_row - first_row.mean())
    second = np.fft.rfft(second_row - second_row.mean())
    scale = best_overlap(first, first) * best_overlap(second, second)
    return best_overlap(first, second) ** 2 / scale if scale else 0.0


def has_stripes(rows: Array, reach: int, max_period: int = 15) -> bool:
    """Apply Capow's stripe test to the history of a row of cells, whose latest generation is last.

    There are stripes if the last row is constant, apart from `reach` cells at each end. There are also stripes if it
    equals the row of p steps ago, for some p up to `max_period`, after a rotation by at most `reach * p` cells. That is
    as far as anything can have moved in the time.
    """
    last = rows[-1]
    inner = last[reach:-reach] if len(last) > 2 * reach else last
    if (inner == inner[0]).all():
        return True
    rotations = np.lib.stride_tricks.sliding_window_view(np.concatenate([last, last]), len(last))
    for period in range(1, min(max_period, len(rows) - 1) + 1):
        shifts = np.arange(-reach * period, reach * period + 1) % len(last)
        if (rotations[shifts] == rows[-1 - period]).all(axis=1).any():
            return True
    return False
