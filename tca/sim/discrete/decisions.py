"""Builds decision trees, and the rules that are nothing more than one.

While it is built, a tree is a table for each neighbour and one for the centre. A row is a node, and has an entry for
each state: a row of the next table or, in the last, a result.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.transitions import Branches
from tca.sim.rule import Provenance

Levels: TypeAlias = Sequence[Array]
MOST_ENTRIES = 10_000_000


def combined(
    trees: Sequence[Levels], conclude: Callable[..., Array], roots: Sequence[Array] | None = None
) -> tuple[Levels, Array]:
    """Read the neighbours with several trees at once. Gives the tree that does so, and its roots.

    `conclude` is given, for each of the trees, the nodes that it has come to after the last neighbour. It gives the
    results, indexed [node, state of the centre]. Without `roots`, each tree begins at its first node.
    """
    nodes = roots or [np.zeros(1, int)] * len(trees)
    levels = list[Array]()
    for depth in range(8):
        check_entries(sum(level.size for level in levels) + len(nodes[0]) * trees[0][0].shape[1])
        children = [tree[depth][each] for tree, each in zip(trees, nodes, strict=True)]
        sizes = [int(each.max()) + 1 for each in children]
        keys, numbers = np.unique(np.ravel_multi_index(children, sizes), return_inverse=True)
        levels.append(numbers.reshape(children[0].shape))
        nodes = np.unravel_index(keys, sizes)
    check_entries(len(nodes[0]) * levels[0].shape[1])
    return reduced([*levels, conclude(*nodes)])


def check_entries(count: int) -> None:
    if count > MOST_ENTRIES:
        raise TcaError(f"the rule is too intricate: its decision tree passes the limit of {MOST_ENTRIES:,} entries")


def reduced(levels: Levels) -> tuple[Levels, Array]:
    """With nodes that do the same made into one. Also gives the new number of each node of the first table."""
    # Rows are told apart by a hash, which sorts many times faster than they do.
    weights = np.arange(1, levels[0].shape[1] + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    weights = (weights ^ weights >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
    weights = weights ^ weights >> np.uint64(29)
    tables = list[Array]()
    numbers = None
    for level in reversed(levels):
        rows = level if numbers is None else numbers[level]
        _, firsts, numbers = np.unique(rows.astype(np.uint64) @ weights, return_index=True, return_inverse=True)
        tables.append(rows[firsts])
    return tables[::-1], np.asarray(numbers)


def as_branches(levels: Levels, roots: Array) -> Branches:
    starts = [*np.cumsum([len(level) for level in levels[:-1]]), 0]
    nodes = np.concatenate([level + start for level, start in zip(levels, starts, strict=True)])
    return Branches(nodes.astype(np.uint32), roots.astype(np.uint32))


@dataclass(frozen=True, kw_only=True)
class TreeRule(CellRule):
    label: str
    build: Callable[[], Branches] = field(compare=False)
    file_text: str = field(default="", repr=False)
    """It tells apart two rules of one name, and goes into saved experiments."""
    is_carried: bool = field(default=False, compare=False)
    """Whether its text is written into its patterns. Only a rule that comes with Golly can be found without that."""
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
        return super().data() | ({"file_text": self.file_text} if self.file_text else {})

    @cached_property
    def transition(self) -> Branches:
        return self.build()

    @property
    def needs_edges(self) -> bool:
        """None that is built in does, and those are not built until they are run."""
        return bool(self.file_text) and not self.transition.is_quiet
