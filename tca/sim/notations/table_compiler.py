"""Compiles the expanded transitions of a @TABLE into one decision tree.

A single transition is a very thin tree. At each neighbour, the states in its set lead on, and all others lead to "no
match". Two trees are overlaid by reading the neighbours with both at once, and taking the first one's result unless
that is "no match". Overlaying in pairs, round after round, gives one tree in which the earliest transition wins.

While they are built, trees are `Levels`, which `discrete/decisions.py` describes. A result is stored as one more than
the state, so that 0 can stand for "no match".
"""

from collections.abc import Iterable, Sequence
from functools import partial, reduce

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.decisions import Levels, as_branches, combine_trees
from tca.sim.discrete.transitions import BRANCH_ORDER, Branches

NO_MATCH = 0


def compile_transitions(batches: Iterable[Array], ring: Sequence[int], set_members: Array, any_state: int) -> Branches:
    """Build the tree a batch of transitions at a time, so that the memory needed follows the tree and not the table.

    A batch has a row for each transition: the number of a set of states for the centre, one for each neighbour in
    `ring`, and the result. `ring` is the table's neighbours, such as (N, E, S, W), in the order of its columns.

    `set_members` is indexed [set, state], and its last set is empty. `any_state` is the number of the set of all
    states.
    """
    trees: list[Levels] = []
    for batch_number, rows in enumerate(batches, 1):
        # A tree reads all eight neighbours and then the centre. Those outside the table's neighbourhood match anything.
        neighbour_sets = [rows[:, 1 + ring.index(place)] if place in ring else any_state for place in BRANCH_ORDER]
        input_sets = np.broadcast_arrays(*neighbour_sets, rows[:, 0])
        trees.append(_build_batch_tree(input_sets, rows[:, -1], set_members))
        # Join trees that hold equally many batches, as a binary counter carries. After 6 batches there is a tree of
        # 4 and one of 2. So few trees are held at once, and each join is of two of about the same size.
        carry = batch_number
        while carry % 2 == 0:
            trees[-2:] = [_overlay(*trees[-2:])]
            carry //= 2
    *neighbour_levels, stored_results = reduce(_overlay, trees)
    unchanged_states = np.arange(set_members.shape[1])
    results = np.where(stored_results == NO_MATCH, unchanged_states, stored_results - 1)
    return as_branches([*neighbour_levels, results], np.zeros(1, int))


def _build_batch_tree(input_sets: Sequence[Array], results: Array, set_members: Array) -> Levels:
    levels, roots = _build_thin_trees(input_sets, results, set_members)
    while len(roots) > 1:
        if len(roots) % 2:  # The odd one out is overlaid on itself, which changes nothing.
            roots = np.append(roots, roots[-1])
        take_first_match = partial(_first_match, levels[-1], levels[-1])
        levels, roots = combine_trees([levels, levels], take_first_match, [roots[0::2], roots[1::2]])
    return levels


def _build_thin_trees(input_sets: Sequence[Array], results: Array, set_members: Array) -> tuple[Levels, Array]:
    """Build a tree for each transition, from the bottom up. Return the levels that they share, and their roots.

    There is one more tree at the end, which matches nothing. The others lead into it wherever they fail to match.
    """
    empty_set = len(set_members) - 1
    levels: list[Array] = []
    targets = np.append(results + 1, NO_MATCH)  # For each tree, where a match at the level being built leads.
    for sets in reversed(input_sets):
        # A node is a set and a target. Pack each such pair into one key, so that equal nodes are made only once.
        no_match_target = targets[-1]
        target_count = int(targets.max()) + 1
        keys, targets = np.unique(np.append(sets, empty_set) * target_count + targets, return_inverse=True)
        node_sets, node_targets = np.divmod(keys, target_count)
        levels.insert(0, np.where(set_members[node_sets], node_targets[:, None], no_match_target))
    return levels, targets


def _overlay(first: Levels, second: Levels) -> Levels:
    levels, _roots = combine_trees([first, second], partial(_first_match, first[-1], second[-1]))
    return levels


def _first_match(first_results: Array, second_results: Array, first_nodes: Array, second_nodes: Array) -> Array:
    """Give `combine_trees` the results for pairs of last nodes: the first tree's, or else the second's."""
    preferred = first_results[first_nodes]
    return np.where(preferred, preferred, second_results[second_nodes])  # `NO_MATCH` is 0, and so counts as false.
