"""John von Neumann's automaton of 29 states, and Renato Nobili's and Tim Hutton's of 32.

Their rule strings are only their names: JvN29, Nobili32 and Hutton32. A cell sees its four side neighbours.

    0           empty
    1 to 8      sensitised: on the way to being built. The pulses that such a cell gets decide what it becomes
    9 to 16     ordinary arrows: four quiet and then four excited, each pointing east, north, west and south
    17 to 24    special arrows, in the same order
    25 to 28    confluent cells: quiet, about to fire, firing, and both
    29 to 31    confluent cells that pass a signal across, up and down, or both (only in the rules of 32 states)

An excited arrow sends a pulse to the cell that it points at. A pulse excites an arrow of its own kind, and destroys one
of the other kind. A confluent cell is an AND gate with a delay, which fires into every arrow that does not point at it.

Each rule is written as a function of the centre's state and of many neighbourhoods at once. `_build_branches` calls it
for every neighbourhood that matters, to fill a decision tree.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.decisions import TreeRule, as_branches, combine_trees
from tca.sim.discrete.transitions import BRANCH_ORDER, Branches, E, N, S, W

EMPTY = 0
# The sensitised states are named by what has come since the first pulse: 1 for a pulse, and 0 for a pause.
SENSITISED, S0, S1, S00, S01, S10, S11, S000 = range(1, 9)
ORDINARY = 9
"""The first ordinary arrow. Add a direction, and perhaps `EXCITED`, for the others."""
SPECIAL = 17
"""The first special arrow."""
EXCITED = 4
"""What an arrow's state gains when it is excited."""
TO_SPECIAL = SPECIAL - ORDINARY
"""What an ordinary arrow's state gains when it is made special."""
CONFLUENT, ABOUT_TO_FIRE, FIRING, FIRING_AGAIN, PASSING_ACROSS, PASSING_UPRIGHT, PASSING_BOTH = range(25, 32)

EAST, NORTH, WEST, SOUTH = range(4)
SIDES = np.array([EAST, NORTH, WEST, SOUTH])[:, None]
"""The side that each row of a `Neighbours` array is for."""
OPPOSITE_SIDES = (SIDES + 2) % 4
ACROSS = [EAST, WEST]
UPRIGHT = [NORTH, SOUTH]

CONSTRUCTION_STEPS = {
    EMPTY: (EMPTY, SENSITISED),
    SENSITISED: (S0, S1),
    S0: (S00, S01),
    S1: (S10, S11),
    S00: (S000, ORDINARY + WEST),
    S01: (ORDINARY + SOUTH, SPECIAL + EAST),
    S10: (SPECIAL + NORTH, SPECIAL + WEST),
    S11: (SPECIAL + SOUTH, CONFLUENT),
    S000: (ORDINARY + EAST, ORDINARY + NORTH),
}
"""What an empty or a sensitised cell becomes under von Neumann's rule: without a pulse, and with one."""
COLOURS = (
    "e8503c f07830 f49038 f8a848 f8c060 fcd878 fcec90 fcfc60 4c58d8 5864e0 6470e8 707cf0 48d058 58dc68 68e878 78f488 "
    "c83838 d04444 d85050 e05c5c c060f8 c870f8 d080f8 d890f8 30c890 f89050 fcfca0 40d0d8 38b8c0 30a0a8 288890"
)
"""The colour of each state from 1, in hexadecimal."""


class Neighbours:
    """What a cell sees in each of many neighbourhoods.

    An array whose name begins with `has_` has an entry for each neighbourhood. The others are indexed
    [side, neighbourhood], and say something about the neighbour on that side. In these names, a plain `pulse` is one
    from an ordinary arrow, and never a special one.
    """

    def __init__(self, states: Array) -> None:
        self.states = states
        is_arrow = (states >= ORDINARY) & (states < CONFLUENT)
        is_excited = ((states - ORDINARY) & EXCITED) > 0
        self.is_input = is_arrow & (_direction_of(states) == OPPOSITE_SIDES)
        """Whether the neighbour is an arrow that points at the cell."""
        self.is_output = is_arrow & ~self.is_input
        """Whether the neighbour is any other arrow, which a confluent cell would fire into."""
        self.is_ordinary_input = self.is_input & (states < SPECIAL)
        self.sends_pulse = self.is_ordinary_input & is_excited
        """Whether the neighbour sends the cell an ordinary pulse."""
        self.sends_special_pulse = self.is_input & ~self.is_ordinary_input & is_excited
        passing_toward_cell = np.where(np.isin(SIDES, ACROSS), PASSING_ACROSS, PASSING_UPRIGHT)
        self.is_firing = np.isin(states, (FIRING, FIRING_AGAIN, PASSING_BOTH)) | (states == passing_toward_cell)
        """Whether the neighbour is a confluent cell that fires toward the cell."""
        self.has_pulse = self.sends_pulse.any(axis=0)
        self.has_special_pulse = self.sends_special_pulse.any(axis=0)
        self.has_pulse_on_every_input = self.has_pulse & (self.sends_pulse == self.is_ordinary_input).all(axis=0)

    def crossing_state(self) -> Array:
        """Return the next state of a confluent cell that is acting as a crossing of two wires."""
        across = self.sends_pulse[ACROSS].any(axis=0)
        upright = self.sends_pulse[UPRIGHT].any(axis=0)
        return np.select(
            [across & upright, across, upright], [PASSING_BOTH, PASSING_ACROSS, PASSING_UPRIGHT], CONFLUENT
        )


NextState: TypeAlias = Callable[[int, Neighbours], Array]
"""A rule: from the state of the centre, to its next state in each neighbourhood."""


def _direction_of(arrow: Array | int) -> Array:
    return np.asarray((arrow - ORDINARY) % 4)


def _quieted(arrow: Array | int) -> Array:
    """Return an arrow's state without its excitement."""
    return np.asarray(arrow - ((arrow - ORDINARY) & EXCITED))


def _reaches_arrow(signals: Array, arrow: int) -> Array:
    """Tell whether any of these signals reaches an arrow, which takes nothing from the side that it points to."""
    return np.asarray(np.delete(signals, _direction_of(arrow), axis=0).any(axis=0))


def _next_gate_state(state: int, neighbours: Neighbours) -> Array:
    """Return the next state of a confluent cell that is acting as an AND gate."""
    is_fed = neighbours.has_pulse_on_every_input
    if state in (ABOUT_TO_FIRE, FIRING_AGAIN):
        return np.where(is_fed, FIRING_AGAIN, FIRING)
    return np.where(is_fed, ABOUT_TO_FIRE, CONFLUENT)


def _von_neumann(state: int, neighbours: Neighbours) -> Array:
    if state < ORDINARY:
        without_pulse, with_pulse = CONSTRUCTION_STEPS[state]
        return np.where(neighbours.has_pulse | neighbours.has_special_pulse, with_pulse, without_pulse)
    if state < CONFLUENT:
        is_fed = _reaches_arrow(neighbours.sends_pulse | neighbours.sends_special_pulse | neighbours.is_firing, state)
        is_destroyed = neighbours.has_special_pulse if state < SPECIAL else neighbours.has_pulse
        return np.where(is_destroyed, EMPTY, _quieted(state) + EXCITED * is_fed)
    return np.where(neighbours.has_special_pulse, EMPTY, _next_gate_state(state, neighbours))


def _nobili(state: int, neighbours: Neighbours) -> Array:
    """Follow von Neumann's rule, except that a confluent cell can be a crossing, or hold a signal with no way out."""
    if state < CONFLUENT:
        return _von_neumann(state, neighbours)
    is_crossing = (
        neighbours.is_ordinary_input[ACROSS].any(axis=0)
        & neighbours.is_ordinary_input[UPRIGHT].any(axis=0)
        & neighbours.is_output[ACROSS].any(axis=0)
        & neighbours.is_output[UPRIGHT].any(axis=0)
    )
    is_holding = ~neighbours.has_pulse_on_every_input & ~neighbours.is_output.any(axis=0)
    return _first_that_applies(
        (neighbours.has_special_pulse, EMPTY),
        (is_crossing, neighbours.crossing_state()),
        (is_holding, state if state < PASSING_ACROSS else CONFLUENT),
        otherwise=_next_gate_state(state, neighbours),
    )


def _hutton(state: int, neighbours: Neighbours) -> Array:
    """Follow Hutton's rule, in which what is built is turned to suit its builder, and a wire can draw itself back."""
    if state < ORDINARY:
        return _hutton_construction(state, neighbours)
    if state < SPECIAL:
        return _hutton_ordinary_arrow(state, neighbours)
    if state < CONFLUENT:
        return _hutton_special_arrow(state, neighbours)
    has_two_wires = (neighbours.is_input.sum(axis=0) == 2) & (neighbours.is_output.sum(axis=0) == 2)
    is_crossing = (has_two_wires & (state == CONFLUENT)) | (state >= PASSING_ACROSS)
    return _first_that_applies(
        (neighbours.has_special_pulse, EMPTY),
        (is_crossing, neighbours.crossing_state()),
        otherwise=_next_gate_state(state, neighbours),
    )


def _hutton_construction(state: int, neighbours: Neighbours) -> Array:
    # The builder is the first arrow, in this order, that sends a pulse of either kind. It is 0 if there is none.
    search_order = [WEST, SOUTH, EAST, NORTH]
    sends_any_pulse = neighbours.sends_pulse | neighbours.sends_special_pulse
    builder = np.select(sends_any_pulse[search_order], _quieted(neighbours.states)[search_order])

    def turned_arrow(kind: int, left_turns: int) -> Array:
        # With no builder the remainder is negative, as it is in Golly's C++, and the result must be the same.
        return np.asarray(kind + np.fmod(builder - ORDINARY + left_turns, 4))

    changed_steps: dict[int, tuple[Array | int, Array | int]] = {
        EMPTY: (np.where(neighbours.has_special_pulse, builder - TO_SPECIAL, EMPTY), SENSITISED),
        S00: (S000, turned_arrow(ORDINARY, 2)),
        S01: (turned_arrow(ORDINARY, 3), builder + TO_SPECIAL),
        S10: (turned_arrow(SPECIAL, 1), turned_arrow(SPECIAL, 2)),
        S11: (turned_arrow(SPECIAL, 3), CONFLUENT),
        S000: (turned_arrow(ORDINARY, 0), turned_arrow(ORDINARY, 1)),
    }
    without_pulse, with_pulse = changed_steps.get(state, CONSTRUCTION_STEPS[state])
    return np.where(neighbours.has_pulse, with_pulse, without_pulse)


def _hutton_ordinary_arrow(state: int, neighbours: Neighbours) -> Array:
    quiet = _quieted(state)
    is_excited = bool(state != quiet)
    ahead = neighbours.states[_direction_of(state)]
    is_fed = _reaches_arrow(neighbours.sends_pulse | neighbours.is_firing, state)
    quiet_special_arrows = range(SPECIAL, SPECIAL + EXCITED)
    retracts = is_fed & np.isin(ahead, (S000, S00 if is_excited else S01, *quiet_special_arrows))
    return _first_that_applies(
        (neighbours.has_special_pulse | retracts, EMPTY),
        ((ahead == S11) & is_excited, np.where(is_fed, SENSITISED, EMPTY)),  # The cell ahead is nearly confluent.
        (is_fed, quiet + EXCITED),
        # An excited special arrow marks the end of a wire, while the cell ahead is built.
        ((ahead <= S1) & is_excited, quiet + TO_SPECIAL + EXCITED),
        otherwise=quiet,
    )


def _hutton_special_arrow(state: int, neighbours: Neighbours) -> Array:
    quiet = _quieted(state)
    is_excited = bool(state != quiet)
    ahead = neighbours.states[_direction_of(state)]
    is_building = (ahead >= SENSITISED) & (ahead <= S000)
    marks_end_of_wire = is_building & neighbours.is_ordinary_input.any(axis=0) & is_excited
    early_in_building = np.where(neighbours.has_pulse, state - TO_SPECIAL, state)
    late_in_building = np.where(neighbours.has_pulse, EMPTY, quiet - TO_SPECIAL)
    is_fed_by_arrow = _reaches_arrow(neighbours.sends_special_pulse, state)
    is_fed = _reaches_arrow(neighbours.sends_special_pulse | neighbours.is_firing, state)
    return _first_that_applies(
        (marks_end_of_wire, np.where(ahead <= S00, early_in_building, late_in_building)),
        ((ahead == EMPTY) & is_excited, quiet + EXCITED * is_fed_by_arrow),
        (neighbours.has_pulse, EMPTY),
        otherwise=quiet + EXCITED * is_fed,
    )


def _first_that_applies(*cases: tuple[Array, Array | int], otherwise: Array) -> Array:
    """Do what `if`, `elif` and `else` would, in every neighbourhood at once. A case is a condition and a result."""
    return np.select([condition for condition, _ in cases], [result for _, result in cases], otherwise)


def _build_branches(state_count: int, next_state: NextState) -> Branches:
    """Build a rule's decision tree, from four small trees that each remember the neighbour on one side.

    A level of a tree is a table of the next node, indexed [node, state of the neighbour being read]. In a small tree
    the node is a state: `remember` goes to the one that represents the neighbour, and `stay` ignores the neighbour.
    The trees must be in the order of `SIDES`, since they give the rows of a `Neighbours` array.
    """
    stay = np.arange(state_count)[:, None].repeat(state_count, axis=1)
    side_trees = []
    for side, representatives in zip((E, N, W, S), _representative_states(state_count), strict=True):
        remember = np.tile(representatives, (state_count, 1))
        side_trees.append([remember if neighbour == side else stay for neighbour in BRANCH_ORDER])

    def conclude(*states_on_each_side: Array) -> Array:
        neighbours = Neighbours(np.array(states_on_each_side, np.int8))
        return np.array([next_state(centre, neighbours) for centre in range(state_count)], np.uint8).T

    return as_branches(*combine_trees(side_trees, conclude))


def _representative_states(state_count: int) -> Array:
    """Pick one of each group of states that look alike from a side, so that far fewer neighbourhoods are tried.

    The result is indexed [side, state].
    """
    every = Neighbours(np.tile(np.arange(state_count), (len(SIDES), 1)))
    # It makes no difference which way an output points, so take it as pointing straight away.
    representatives = np.where(every.is_output, every.states - _direction_of(every.states) + SIDES, every.states)
    # Of a confluent cell, all that matters is whether it fires this way.
    return np.where(representatives >= CONFLUENT, np.where(every.is_firing, FIRING, CONFLUENT), representatives)


def _make_rule(label: str, state_count: int, next_state: NextState, description: str) -> TreeRule:
    colours = {state: int(colour, 16) for state, colour in enumerate(COLOURS.split()[: state_count - 1], 1)}
    build = partial(_build_branches, state_count, next_state)
    return TreeRule(label=label, states=state_count, build=build, description=description, colours=colours)


JVN = _make_rule("JvN29", 29, _von_neumann, "Von Neumann's rule, in which a machine builds itself.")
NOBILI = _make_rule("Nobili32", 32, _nobili, "Von Neumann's rule, with wires that can cross.")
HUTTON = _make_rule("Hutton32", 32, _hutton, "Nobili's rule, changed so that machines are easier to build.")
RULE_OF_NAME = {"jvn29": JVN, "nobili32": NOBILI, "jvn32": NOBILI, "hutton32": HUTTON, "modjvn32": HUTTON}


def parse(text: str) -> TreeRule:
    """Look up a name that `NOTATIONS` has matched."""
    return RULE_OF_NAME[re.sub(r"[\s_-]", "", text.lower())]
