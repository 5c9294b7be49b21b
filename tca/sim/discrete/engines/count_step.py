"""Steps cells that live or die by a weighted count of their neighbours, at any range."""

from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.jit.kernels import kernel


class Counting(NamedTuple):
    reach: int
    runs: Array
    """A row for each stretch of equal weights in the neighbourhood: its row, first and last column, and weight."""
    is_square: bool
    state_weights: Array
    """Empty if just state 1 counts."""
    spans: Array
    """A row for each stretch of counts at which a state is alive next: the state, the lowest count and the highest."""
    states: int

    @classmethod
    def of(cls, weights: Array, alive: Array, states: int, state_weights: tuple[int, ...] = ()) -> "Counting":
        """`alive` says whether a dead cell, and a live one, is alive next at each count."""
        rows, edges = np.nonzero(np.diff(np.pad(weights, ((0, 0), (1, 1))), axis=1))
        runs = np.stack(
            [rows[:-1], edges[:-1], edges[1:] - 1, weights.take(rows * len(weights) + edges, mode="clip")[:-1]]
        )
        runs = runs[:, (rows[:-1] == rows[1:]) & (runs[3] != 0)].T
        kinds, ends = np.nonzero(np.diff(np.pad(alive, ((0, 0), (1, 1))), axis=1))
        spans = np.stack([kinds[::2], ends[::2], ends[1::2] - 1], axis=1)
        runs, by_state, spans = (np.array(each, np.int32, order="C") for each in (runs, state_weights, spans))
        return cls(len(weights) // 2, runs, bool((weights == 1).all()), by_state, spans, states)

    def follow(self, padded: Array) -> Array:
        height, width = (side - 2 * self.reach for side in padded.shape)
        sums = np.empty((2 * self.reach + 2, padded.shape[1] + 1), np.int32)
        new = np.empty((height, width), np.uint8)
        _advance(np.ascontiguousarray(padded), *self, sums, np.empty(width, np.int32), new)
        return new


def _add_run(counts: Array, sums: Array, first: int, last: int, weight: int) -> None:
    ahead = sums[last + 1 :]
    behind = sums[first:]
    for x in range(len(counts)):
        counts[x] += np.int32(weight) * (ahead[x] - behind[x])


def _decide(cells: Array, counts: Array, spans: Array, states: int, out: Array) -> None:
    """Comparisons vectorise, where looking each count up in a table would not."""
    last = np.uint8(states - 1)
    for x in range(len(out)):
        out[x] = (cells[x] + 1) * ((cells[x] != 0) & (cells[x] < last))
    for i in range(len(spans)):
        state = np.uint8(spans[i, 0])
        low = spans[i, 1]
        high = spans[i, 2]
        for x in range(len(out)):
            lives = np.uint8((cells[x] == state) & (counts[x] >= low) & (counts[x] <= high))
            out[x] = out[x] & np.uint8(lives - 1) | lives


@kernel
def _advance(
    padded: Array,
    reach: int,
    runs: Array,
    is_square: bool,
    state_weights: Array,
    spans: Array,
    states: int,
    sums: Array,
    counts: Array,
    new: Array,
) -> None:
    """Each run is the difference of two running sums, and a square just slides down."""
    ring = len(sums)
    for row in range(len(padded)):
        running = sums[row % ring]
        source = padded[row]
        total = 0
        running[0] = 0
        for x in range(len(source)):
            total += state_weights[source[x]] if len(state_weights) else source[x] == 1
            running[x + 1] = total
        y = row - 2 * reach
        if y > 0 and is_square:
            _add_run(counts, running, 0, 2 * reach, 1)
            _add_run(counts, sums[(y - 1) % ring], 0, 2 * reach, -1)
        elif y >= 0:
            counts[:] = 0
            for i in range(len(runs)):
                _add_run(counts, sums[(y + runs[i, 0]) % ring], runs[i, 1], runs[i, 2], runs[i, 3])
        else:
            continue
        _decide(padded[y + reach, reach:], counts, spans, states, new[y])
