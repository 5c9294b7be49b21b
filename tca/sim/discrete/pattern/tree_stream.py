"""Builds a tree from cells that come in reading order, in little more memory than the tree itself takes.

A node is *open* for as long as more of its cells may come. Since cells come in order along the last axis, a node can be
*closed* once the reading has passed it along that axis. Closing gives it a position in its level, merges it with its
equals in the same batch, and makes it an entry of an open node of the level above. The closed nodes of all the levels
are the layered form that the package's docstring explains.
"""

from functools import partial

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.pattern.builders import MIN_LEVELS, from_layers, tree_over_leaves, unique_rows
from tca.sim.discrete.pattern.tree import Tree, leaf_level_for

MIN_NODES_PER_BATCH = 2**15
"""Fewer nodes than this are not worth closing yet, or searching for equals."""


class _TreeLevel:
    """The nodes of one size, while a tree is built. A node is a row of *entries*, which are its cells or children."""

    def __init__(self, ndim: int, side_bits: int, entry_type: type) -> None:
        """Start with no nodes. Each has 2**side_bits entries along each axis. Entries of type bool are packed."""
        self.side_bits = side_bits
        self._entry_type = entry_type
        self._entries_per_node = 1 << (side_bits * ndim)
        self._entry_strides = 1 << (side_bits * np.arange(ndim))
        self._no_rows = self._packed(np.zeros((0, self._entries_per_node), entry_type))
        self._open_batches = [(np.zeros((0, ndim), np.int64), self._no_rows)]
        """The places and the rows of open nodes. One node may have some of its entries in each of several batches."""
        self._left_open = 0
        """How many nodes the last closing had to leave open."""
        self.closed_batches = [self._no_rows]

    def _packed(self, rows: Array) -> Array:
        return np.packbits(rows, axis=1) if self._entry_type is bool else rows

    def add(self, places: Array, entries: Array) -> None:
        """Add entries at `places`, which count in entries."""
        node_places = places >> self.side_bits
        # Entries in a row are often in the same node, so only the first of each such run needs to be sorted.
        starts_run = np.ones(len(places), bool)
        starts_run[1:] = (node_places[1:] != node_places[:-1]).any(axis=1)
        distinct_places, node_of_run = unique_rows(node_places[starts_run])
        node_of_entry = node_of_run[starts_run.cumsum() - 1]
        index_in_node = (places & ((1 << self.side_bits) - 1)) @ self._entry_strides
        rows: Array = np.zeros((len(distinct_places), self._entries_per_node), self._entry_type)
        rows[node_of_entry, index_in_node] = entries
        self._open_batches.append((distinct_places, self._packed(rows)))

    @property
    def is_worth_closing(self) -> bool:
        """Whether enough nodes have been opened that most of the work of closing would not be done in vain."""
        open_count = sum(len(places) for places, _ in self._open_batches)
        return open_count > MIN_NODES_PER_BATCH + 2 * self._left_open

    def close(self, before: float) -> tuple[Array, Array]:
        """Close the nodes before some place along the last axis. Return their places, and their positions from 1."""
        places, rows = self._take_open_nodes()
        count = int(np.count_nonzero(places[:, -1] < before))
        self._open_batches = [(places[count:].copy(), rows[count:].copy())]
        self._left_open = len(places) - count

        rows = rows[:count]
        indices = np.arange(count)
        if count >= MIN_NODES_PER_BATCH:
            rows, indices = _merge_equal_rows(rows)
        first_position = 1 + sum(map(len, self.closed_batches))
        self.closed_batches.append(rows)
        return places[:count], first_position + indices

    def _take_open_nodes(self) -> tuple[Array, Array]:
        """Empty the open batches into one row for each node, and return the nodes' places and rows in reading order."""
        places, node_numbers = unique_rows(np.concatenate([places for places, _ in self._open_batches]))
        rows = np.zeros((len(places), self._no_rows.shape[1]), self._no_rows.dtype)
        first = 0
        while self._open_batches:  # Each batch is freed as soon as it has been copied.
            _, batch = self._open_batches.pop(0)
            rows[node_numbers[first : first + len(batch)]] |= batch
            first += len(batch)
        return places, rows


def _merge_equal_rows(rows: Array) -> tuple[Array, Array]:
    """Return the distinct rows, and the index of each row among them."""
    # Each row is compared as a single value, and an integer sorts far faster than raw bytes do.
    row_bytes = rows[0].nbytes
    keys = rows.view("u8" if row_bytes == 8 else f"V{row_bytes}")[:, 0]
    _, first_indices, indices = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first_indices], indices


class TreeBuilder:
    """Collects the live cells of a file, batch by batch in reading order, and makes a `Tree` of them."""

    def __init__(self, ndim: int, states: int) -> None:
        self._ndim = ndim
        self._has_packed_leaves = states == 2
        self._levels = [_TreeLevel(ndim, leaf_level_for(ndim), bool if self._has_packed_leaves else np.uint8)]
        """The leaves, and then each level above them."""
        self._max_coordinate = 0

    def add(self, places: Array, states: Array) -> None:
        """Add the next live cells. `places` has a row for each, and no coordinate is negative."""
        if not len(places):
            return
        self._levels[0].add(places, states)
        self._max_coordinate = max(self._max_coordinate, int(places.max()))
        reached = int(places[-1, -1])  # How far the reading has got along the last axis.
        height = 0
        while self._levels[height].is_worth_closing:
            reached >>= self._levels[height].side_bits
            self._close(height, reached)
            height += 1

    def _close(self, height: int, before: float) -> None:
        if height + 1 == len(self._levels):
            self._levels.append(_TreeLevel(self._ndim, side_bits=1, entry_type=np.int32))
        places, positions = self._levels[height].close(before)
        self._levels[height + 1].add(places, positions)

    def finish(self, origin: tuple[int, ...]) -> Tree:
        """Finish the tree, with place 0 at `origin`. The builder cannot be used afterwards."""
        leaf_level = self._levels[0].side_bits
        root_height = max(MIN_LEVELS, self._max_coordinate.bit_length() - leaf_level, len(self._levels) - 1)
        for height in range(root_height + 1):
            self._close(height, np.inf)
        del self._levels[root_height + 1 :]  # Closing the root opened a level above it.
        layers = []
        while self._levels:  # Each level is freed as soon as it has been copied.
            layers.append(np.concatenate(self._levels.pop(0).closed_batches))
        leaves, *levels = layers

        leaf_shape = (1 << leaf_level,) * self._ndim
        if not self._has_packed_leaves:
            return from_layers(leaves.reshape(-1, *leaf_shape), levels, origin)
        with_empty_leaf = np.pad(leaves, ((1, 0), (0, 0)))
        populations = np.bitwise_count(with_empty_leaf).sum(axis=1)
        return tree_over_leaves(partial(_unpack_leaves, with_empty_leaf, leaf_shape), populations, levels, origin)


def _unpack_leaves(packed: Array, leaf_shape: tuple[int, ...], leaves: Array) -> Array:
    return np.unpackbits(packed[leaves], axis=-1).reshape(*leaves.shape, *leaf_shape)
