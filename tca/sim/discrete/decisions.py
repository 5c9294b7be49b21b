"""Builds decision trees, and defines `TreeRule`, a rule that is nothing more than such a tree.

While it is built, a tree is a list of nine *levels*: a table for each neighbour, in `BRANCH_ORDER`, and one for the
centre. A row of a table is a node, and has an entry for each state. The entry is a row of the next table or, in the
last table, a result.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import BRANCH_ORDER, Branches
from tca.sim.rule import Provenance

Levels: TypeAlias = Sequence[Array]
"""A decision tree that is being built: a table for each neighbour, and one for the centre."""
MAX_ENTRIES = 10_000_000
"""A limit on the size of a tree, so that an intricate rule file is refused before it takes all the memory."""


def combine_trees(
    trees: Sequence[Levels], conclude: Callable[..., Array], roots: Sequence[Array] | None = None
) -> tuple[Levels, Array]:
    """Build the tree that reads the neighbours with several trees at once, and return it with its roots.

    A node of the new tree stands for one node of each of the old. `conclude` takes an array for each old tree, of the
    nodes that it has come to after the last neighbour. It returns the results, indexed [node, state of the centre].

    `roots` has an array of first nodes for each old tree, all of one length. Without it, each begins at its node 0.
    """
    state_count = trees[0][0].shape[1]
    nodes_by_tree = roots or [np.zeros(1, int)] * len(trees)
    levels: list[Array] = []
    for depth in range(len(BRANCH_ORDER)):
        _check_size(sum(level.size for level in levels) + len(nodes_by_tree[0]) * state_count)
        children_by_tree = [tree[depth][nodes] for tree, nodes in zip(trees, nodes_by_tree, strict=True)]
        # Pack each combination of children into one number. The distinct combinations are the next level's nodes.
        node_counts = [int(children.max()) + 1 for children in children_by_tree]
        combinations = np.ravel_multi_index(children_by_tree, node_counts)
        distinct_combinations, new_children = np.unique(combinations, return_inverse=True)
        levels.append(new_children.reshape(children_by_tree[0].shape))
        nodes_by_tree = np.unravel_index(distinct_combinations, node_counts)
    _check_size(len(nodes_by_tree[0]) * state_count)
    return merge_equal_nodes([*levels, conclude(*nodes_by_tree)])


def _check_size(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise TcaError(f"the rule is too intricate: its decision tree passes the limit of {MAX_ENTRIES:,} entries")


def merge_equal_nodes(levels: Levels) -> tuple[Levels, Array]:
    """Merge the nodes that do the same. Return the smaller tree, and the new number of each node of the first table."""
    # Rows are compared only by a 64-bit hash, since numbers sort many times faster than whole rows do.
    weights = _hash_weights(levels[0].shape[1])
    last_first: list[Array] = []
    new_numbers = None
    for level in reversed(levels):
        rows = level if new_numbers is None else new_numbers[level]
        hashes = rows.astype(np.uint64) @ weights
        _, first_indices, new_numbers = np.unique(hashes, return_index=True, return_inverse=True)
        last_first.append(rows[first_indices])
    return last_first[::-1], np.asarray(new_numbers)


def _hash_weights(count: int) -> Array:
    """Return fixed pseudo-random numbers of 64 bits, made by mixing the bits of 1, 2, 3... much as SplitMix64 does."""
    weights: Array = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    weights = (weights ^ (weights >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    weights ^= weights >> np.uint64(29)
    return np.asarray(weights)


def as_branches(levels: Levels, roots: Array) -> Branches:
    """Join the levels of a finished tree into the one table of nodes that the engines take."""
    *neighbour_levels, centre_level = levels
    tables = []
    next_level_start = 0
    for level in neighbour_levels:
        next_level_start += len(level)
        tables.append(level.astype(np.int64) + next_level_start)
    tables.append(centre_level)  # Its entries are results, and not nodes.
    return Branches(np.concatenate(tables).astype(np.uint32), roots.astype(np.uint32))


@dataclass(frozen=True, kw_only=True)
class TreeRule(CellRule):
    """A rule that has a name and a decision tree, and no rule string: one from a .rule file, or one like WireWorld."""

    label: str
    """The rule's name, as patterns spell it."""
    build: Callable[[], Branches] = field(compare=False)
    """The function that makes the tree. That can be slow, so it is not called until the tree is needed."""
    file_text: str = field(default="", repr=False)
    """The text of the rule's file, if any. It tells apart two rules of one name, and goes into saved experiments."""
    is_written_into_patterns: bool = field(default=False, compare=False)
    """Whether the text is written into the rule's patterns. Only a rule that comes with Golly can do without that."""
    description: str = "A rule from a .rule file."
    colours: Mapping[int, int] = field(default_factory=dict, compare=False)
    state_names: Mapping[int, str] = field(default_factory=dict, compare=False)
    is_hexagonal: bool = False
    provenance: Provenance = field(default=Provenance(), compare=False)

    @property
    def spelling(self) -> str:
        return self.label

    @property
    def is_multistate(self) -> bool:
        return True

    def data(self) -> dict[str, Any]:
        if self.file_text:
            return super().data() | {"file_text": self.file_text}
        return super().data()

    @cached_property
    def transition(self) -> Branches:
        return self.build()

    @property
    def needs_edges(self) -> bool:
        """Whether the rule would fill endless space at once.

        No built-in rule does, so only one from a file has its tree built to find out.
        """
        return bool(self.file_text) and not self.transition.is_quiet
