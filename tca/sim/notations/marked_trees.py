"""Builds the decision trees of the History, Super and Investigator rules, which `marked.py` parses.

A cell's next state depends on a few questions about its neighbours: does the two-state rule let it live, does it
touch a wall, and so on. Each question is a small tree of its own. `combine_trees` runs all of them at
once, and hands a function called `conclude` the node at which each tree ended, for every combination that can occur.
That function returns the next state, indexed [combination, state of the centre].

In History and Super, the odd states are alive and the even ones are dead.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.decisions import Levels, as_branches, combine_trees, merge_equal_nodes
from tca.sim.discrete.transitions import BRANCH_ORDER, NEIGHBOURHOODS, Branches
from tca.sim.notations.lifelike import LifeRule

# The states of History.
DEAD = 0
ALIVE = 1
WAS_ALIVE = 2
MARKED_ALIVE = 3
MARKED_DEAD = 4
START = 5
WALL = 6
"""The state that never changes, and kills the live cells that touch it."""
HISTORY_STATE_COUNT = 7
HISTORY_AFTER_LIVING = (ALIVE, ALIVE, ALIVE, MARKED_ALIVE, MARKED_ALIVE, START, WALL)
"""What each state becomes if the two-state rule has it alive next."""
HISTORY_AFTER_DYING = (DEAD, WAS_ALIVE, WAS_ALIVE, MARKED_DEAD, MARKED_DEAD, MARKED_DEAD, WALL)
"""What each state becomes if the two-state rule has it dead next."""

# The further states of Super.
MARKED_2_ALIVE = 7
MARKED_2_DEAD = 8
TRAIL_1_ALIVE = 9
TRAIL_1 = 10
TRAIL_2_ALIVE = 11
TRAIL_2 = 12
COLOUR_1 = 13
COLOUR_2 = 15
LABEL_1, LABEL_2, LABEL_3, LABEL_4, LABEL_5, LABEL_6 = range(14, 26, 2)
SUPER_STATE_COUNT = 26
TRAILED_COLOURS = frozenset({TRAIL_1_ALIVE, TRAIL_2_ALIVE})
"""The live states that pass on their colour, and leave a trail of their own."""
PLAIN_COLOURS = frozenset(range(COLOUR_1, SUPER_STATE_COUNT, 2))
"""The live states that pass on their colour, and leave no trail."""
SUPER_AFTER_DYING = (
    *HISTORY_AFTER_DYING,
    *(MARKED_2_DEAD, MARKED_2_DEAD, TRAIL_1, TRAIL_1, TRAIL_2, TRAIL_2),
    # Each colour vanishes, and so does label 1. The other labels stay, unless a neighbour sets them off.
    *(DEAD, DEAD, DEAD, LABEL_2, DEAD, LABEL_3, DEAD, LABEL_4, DEAD, LABEL_5, DEAD, LABEL_6, DEAD),
)

# The states of Investigator, by what they do to their neighbours. Only states 0 and 1 follow the rule.
INVESTIGATOR_STATE_COUNT = 21
COUNTED_BY_ALL = (ALIVE, 2, 4, 6, 8, 10, 12, 15, 16)
COUNTED_ONLY_BY_THE_DEAD = (17, 19)
COUNTED_ONLY_BY_THE_LIVING = (18, 20)
FORCING_DEATH = (2, 3, 6, 7, 14, 16)
FORCING_BIRTH = (8, 9, 12, 13, 14)
NEEDING_A_LIVE_PARENT = (15, 16)
"""Beside one of these states, a cell is born only if it also has a neighbour of state 1."""
BLINKING_PARTNERS = {6: 7, 7: 6, 10: 11, 11: 10, 12: 13, 13: 12, 19: 20, 20: 19}
"""The states that swap at every generation. The others from 2 up never change."""


class QuestionTrees:
    """Makes the trees that each ask one question about a cell's neighbours, under a rule with so many states."""

    def __init__(self, rule: LifeRule, state_count: int) -> None:
        self._rule = rule
        self._states = np.arange(state_count)

    def two_state_rule(self, live_states: Iterable[int]) -> Levels:
        """Make the tree of the two-state rule, for neighbours that count as alive in these states.

        Its last level says whether the cell is alive next, indexed [node, whether it is alive now].
        """
        # A plain `LifeRule` is made because the marked rule's own `transition` is the tree that is being built.
        # Its nodes are a full binary tree, stored one level after another: 1 node, then 2, then 4, up to 256.
        nodes = LifeRule(entries=self._rule.entries).transition.branches.nodes.astype(int)
        *neighbour_levels, results = [nodes[2**depth - 1 : 2 ** (depth + 1) - 1] for depth in range(9)]
        numbered_within_levels = [level - level.min() for level in neighbour_levels]
        (*neighbour_levels, results), _ = merge_equal_nodes([*numbered_within_levels, results])
        column_of_state = np.isin(self._states, list(live_states)).astype(int)
        return [*(level[:, column_of_state] for level in neighbour_levels), results]

    def state_machine(self, next_nodes: Array) -> Levels:
        """Make a tree that goes from node to node by one table, indexed [node, state], as it reads each neighbour.

        It stays where it is for a cell outside the rule's neighbourhood, such as a corner in a von Neumann rule.
        """
        stay = np.arange(len(next_nodes))[:, None].repeat(len(self._states), axis=1)
        neighbourhood = NEIGHBOURHOODS[self._rule.shape]
        return [next_nodes if neighbour & neighbourhood else stay for neighbour in BRANCH_ORDER]

    def touches(self, *states: int) -> Levels:
        """Make a tree that ends at node 1 if any neighbour has one of these states, and otherwise at node 0."""
        from_not_seen = np.isin(self._states, states)
        from_seen = np.ones(len(self._states))
        return self.state_machine(np.array([from_not_seen, from_seen], int))


def build_history(rule: LifeRule) -> Branches:
    return _build_with_walls(rule, HISTORY_AFTER_LIVING, HISTORY_AFTER_DYING)


def build_walls_only(rule: LifeRule) -> Branches:
    """Build a tree for History's states in which every cell but a wall loses its mark."""
    return _build_with_walls(rule, after_living=[ALIVE] * WALL + [WALL], after_dying=[DEAD] * WALL + [WALL])


def _build_with_walls(rule: LifeRule, after_living: Sequence[int], after_dying: Sequence[int]) -> Branches:
    questions = QuestionTrees(rule, HISTORY_STATE_COUNT)
    rule_tree = questions.two_state_rule((ALIVE, MARKED_ALIVE, START))
    is_alive = np.arange(HISTORY_STATE_COUNT) % 2

    def conclude(rule_nodes: Array, touches_wall: Array) -> Array:
        is_killed_by_wall = touches_wall[:, None] & is_alive
        lives = rule_tree[-1][rule_nodes][:, is_alive] & ~is_killed_by_wall
        return np.where(lives, after_living, after_dying)

    return as_branches(*combine_trees([rule_tree, questions.touches(WALL)], conclude))


def build_super(rule: LifeRule) -> Branches:
    questions = QuestionTrees(rule, SUPER_STATE_COUNT)
    rule_tree = questions.two_state_rule(range(1, SUPER_STATE_COUNT, 2))
    next_parent_sets, offspring_of_set = _tabulate_parent_sets()
    states = np.arange(SUPER_STATE_COUNT)
    is_alive = states % 2

    def conclude(rule_nodes: Array, parent_sets: Array, *touch_nodes: Array) -> Array:
        touches_wall, touches_label_1, touches_label_3, touches_label_4, touches_label_5 = np.array(touch_nodes) > 0

        # A survivor keeps its state. A newborn takes its colour from its parents, unless it is born on a mark.
        after_living = np.where(is_alive, states, offspring_of_set[parent_sets, None])
        after_living[:, MARKED_DEAD] = MARKED_ALIVE
        after_living[:, MARKED_2_DEAD] = MARKED_2_ALIVE
        after_living[:, WALL] = WALL

        # Some labels react to live cells, or to other labels.
        after_dying = np.tile(SUPER_AFTER_DYING, (len(rule_nodes), 1))
        is_disturbed = touches_label_1 | (parent_sets > 0)
        after_dying[is_disturbed, LABEL_2] = LABEL_1
        after_dying[touches_label_5, LABEL_3] = LABEL_5
        after_dying[touches_label_3, LABEL_4] = LABEL_3
        after_dying[touches_label_4, LABEL_5] = LABEL_4
        after_dying[is_disturbed | touches_label_3, LABEL_6] = LABEL_3

        results = np.where(rule_tree[-1][rule_nodes][:, is_alive], after_living, after_dying)

        # A wall kills the live cells beside it, and wipes out the second kind of mark, the colours and the labels.
        for state in (ALIVE, MARKED_ALIVE, START, TRAIL_1_ALIVE, TRAIL_2_ALIVE):
            results[touches_wall, state] = SUPER_AFTER_DYING[state]
        for state in (MARKED_2_ALIVE, MARKED_2_DEAD, *range(COLOUR_1, SUPER_STATE_COUNT)):
            results[touches_wall, state] = DEAD
        return results

    touch_trees = [questions.touches(state) for state in (WALL, LABEL_1, LABEL_3, LABEL_4, LABEL_5)]
    return as_branches(*combine_trees([rule_tree, questions.state_machine(next_parent_sets), *touch_trees], conclude))


def _offspring(parents: frozenset[int]) -> int:
    """Return the state of a cell that is born, in Super, to neighbours of these live states."""
    plain = parents & PLAIN_COLOURS
    trailed = parents & TRAILED_COLOURS
    if len(plain) == 1 and parents - plain <= {MARKED_ALIVE}:
        return min(plain)
    if len(trailed) == 1 and parents - trailed <= {MARKED_2_ALIVE}:
        return min(trailed)
    if parents and parents <= PLAIN_COLOURS | {MARKED_2_ALIVE}:
        return COLOUR_1
    return ALIVE


def _simplify_parents(parents: frozenset[int]) -> frozenset[int]:
    """Replace a set of parents by a standard one that has the same offspring, now and after any more states join it.

    For example, once ALIVE is among the parents the offspring can only be ALIVE, so all such sets become {ALIVE}.
    Each set is a node of a tree, and this keeps them few.
    """
    if _offspring(parents) == ALIVE and not parents <= {MARKED_ALIVE}:
        return frozenset({ALIVE})
    if len(parents) > 1 and parents <= PLAIN_COLOURS | {MARKED_2_ALIVE}:
        return frozenset({COLOUR_1, COLOUR_2})
    return parents


def _tabulate_parent_sets() -> tuple[Array, Array]:
    """Number the sets of live states that a cell's neighbours can have, with the empty set as 0.

    Return the set that follows when one more neighbour is read, indexed [set, state], and each set's offspring.
    """
    parent_sets: list[frozenset[int]] = [frozenset()]
    next_sets = []
    for parents in parent_sets:  # The list grows as new sets are found.
        row = []
        for state in range(SUPER_STATE_COUNT):
            is_alive = state % 2
            joined = _simplify_parents(parents | {state}) if is_alive else parents
            if joined not in parent_sets:
                parent_sets.append(joined)
            row.append(parent_sets.index(joined))
        next_sets.append(row)
    return np.array(next_sets), np.array([_offspring(parents) for parents in parent_sets])


def build_investigator(rule: LifeRule) -> Branches:
    questions = QuestionTrees(rule, INVESTIGATOR_STATE_COUNT)
    birth_tree = questions.two_state_rule(COUNTED_BY_ALL + COUNTED_ONLY_BY_THE_DEAD)
    survival_tree = questions.two_state_rule(COUNTED_BY_ALL + COUNTED_ONLY_BY_THE_LIVING)
    other_results = [BLINKING_PARTNERS.get(state, state) for state in range(2, INVESTIGATOR_STATE_COUNT)]

    def conclude(birth_nodes: Array, survival_nodes: Array, *touch_nodes: Array) -> Array:
        must_die, must_be_born, needs_live_parent, has_live_parent = np.array(touch_nodes) > 0
        is_born_by_rule = birth_tree[-1][birth_nodes, DEAD] & (has_live_parent | ~needs_live_parent)
        survives = survival_tree[-1][survival_nodes, ALIVE] & ~must_die
        return np.column_stack([must_be_born | is_born_by_rule, survives, np.tile(other_results, (len(survives), 1))])

    touched_states = (FORCING_DEATH, FORCING_BIRTH, NEEDING_A_LIVE_PARENT, (ALIVE,))
    touch_trees = [questions.touches(*states) for states in touched_states]
    return as_branches(*combine_trees([birth_tree, survival_tree, *touch_trees], conclude))
