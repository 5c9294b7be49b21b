"""Builds a tree from cells that come in reading order, in little more memory than the tree itself takes."""

from functools import partial

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.pattern.builders import grouped, tree_of, tree_over
from tca.sim.discrete.pattern.tree import Tree, leaf_level_for

FEW = 2**15
"""Nodes. Fewer than this are not worth closing yet, or searching for twins."""


class _Level:
    """The nodes of one size. A node is open for as long as more of its entries may come."""

    def __init__(self, ndim: int, bits: int, dtype: type) -> None:
        """A node has 2**bits entries along each axis. Those of type bool are packed."""
        self.bits = bits
        self._weights = 1 << bits * np.arange(ndim)
        self._dtype = dtype
        self._open: list[tuple[Array, Array]] = []
        self._left_open = 0
        self.add(np.zeros((0, ndim), np.int64), np.zeros(0, dtype))
        self.closed = [self._open[0][1]]

    def add(self, places: Array, entries: Array) -> None:
        """`places` count in entries."""
        nodes = places >> self.bits
        starts_run = np.concatenate(([True], (nodes[1:] != nodes[:-1]).any(axis=1)))[: len(nodes)]
        node_places, owners = grouped(nodes[starts_run])
        rows = np.zeros((len(node_places), 1 << self.bits * places.shape[1]), self._dtype)
        rows[owners[starts_run.cumsum() - 1], (places & (1 << self.bits) - 1) @ self._weights] = entries
        self._open.append((node_places, np.packbits(rows, axis=1) if self._dtype is bool else rows))

    @property
    def has_enough(self) -> bool:
        return sum(len(places) for places, _ in self._open) > FEW + 2 * self._left_open

    def close(self, before: float) -> tuple[Array, Array]:
        """The nodes before this place along the last axis. Gives their places, and their numbers from 1."""
        places, owners = grouped(np.concatenate([places for places, _ in self._open]))
        rows = np.zeros((len(places), self.closed[0].shape[1]), self.closed[0].dtype)
        first = 0
        while self._open:
            _, part = self._open.pop(0)
            rows[owners[first : first + len(part)]] |= part
            first += len(part)
        count = int(np.count_nonzero(places[:, -1] < before))
        self._open = [(places[count:].copy(), rows[count:].copy())]
        self._left_open = len(places) - count
        rows = rows[:count]
        numbers = np.arange(count)
        if count >= FEW:
            _, firsts, numbers = np.unique(
                rows.view("u8" if rows[0].nbytes == 8 else f"V{rows[0].nbytes}")[:, 0],
                return_index=True,
                return_inverse=True,
            )
            rows = rows[firsts]
        numbers += 1 + sum(map(len, self.closed))
        self.closed.append(rows)
        return places[:count], numbers


class TreeBuilder:
    def __init__(self, ndim: int, states: int) -> None:
        self._ndim = ndim
        self._is_packed = states == 2
        self._levels = [_Level(ndim, leaf_level_for(ndim), bool if self._is_packed else np.uint8)]
        self._farthest = 0

    def add(self, places: Array, states: Array) -> None:
        """`places` has a row for each live cell. No coordinate is negative."""
        if not len(places):
            return
        self._levels[0].add(places, states)
        self._farthest, reached, depth = max(self._farthest, int(places.max())), int(places[-1, -1]), 0
        while self._levels[depth].has_enough:
            reached >>= self._levels[depth].bits
            self._close(depth, reached)
            depth += 1

    def _close(self, depth: int, before: float) -> None:
        if depth + 1 == len(self._levels):
            self._levels.append(_Level(self._ndim, 1, np.int32))
        self._levels[depth + 1].add(*self._levels[depth].close(before))

    def tree(self, origin: tuple[int, ...]) -> Tree:
        """This ends the building."""
        leaf_bits = self._levels[0].bits
        top = max(2, self._farthest.bit_length() - leaf_bits, len(self._levels) - 1)
        for depth in range(top + 1):
            self._close(depth, np.inf)
        del self._levels[top + 1 :]
        leaves, *levels = (np.concatenate(self._levels.pop(0).closed) for _ in range(top + 1))
        shape = (1 << leaf_bits,) * self._ndim
        if not self._is_packed:
            return tree_of(leaves.reshape(-1, *shape), levels, origin)
        packed = np.pad(leaves, ((1, 0), (0, 0)))
        return tree_over(partial(_unpacked, packed, shape), np.bitwise_count(packed).sum(axis=1), levels, origin)


def _unpacked(packed: Array, shape: tuple[int, ...], leaves: Array) -> Array:
    return np.unpackbits(packed[leaves], axis=-1).reshape(*leaves.shape, *shape)
