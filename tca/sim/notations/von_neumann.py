"""John von Neumann's automaton of 29 states, and Renato Nobili's and Tim Hutton's of 32.

State 0 is empty, and 1 to 8 are on their way to being built. 9 to 16 are ordinary arrows and 17 to 24 special ones:
four quiet and then four excited, each pointing east, north, west and south. From 25 they are confluent: quiet, about
to fire, firing, both, and in the 32-state rules, passing a signal across, up and down, or both.
"""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.decisions import TreeRule, as_branches, combined
from tca.sim.discrete.transitions import BRANCH_ORDER, Branches, E, N, S, W

ORDINARY, SPECIAL, EXCITED, CONFLUENT = 9, 17, 4, 25
ACROSS, UPRIGHT = np.s_[0::2], np.s_[1::2]
SIDE = np.arange(4)[:, None]
COLOURS = (
    "e8503c f07830 f49038 f8a848 f8c060 fcd878 fcec90 fcfc60 4c58d8 5864e0 6470e8 707cf0 48d058 58dc68 68e878 78f488 "
    "c83838 d04444 d85050 e05c5c c060f8 c870f8 d080f8 d890f8 30c890 f89050 fcfca0 40d0d8 38b8c0 30a0a8 288890"
)


class Around:
    """Many neighbourhoods. Each array is indexed [side, neighbourhood], from the east and going anticlockwise."""

    def __init__(self, states: Array) -> None:
        self.states = states
        is_arrow = (states >= ORDINARY) & (states < CONFLUENT)
        self.inward = is_arrow & ((states - ORDINARY) % 4 == SIDE ^ 2)
        self.outward = is_arrow & ~self.inward
        is_excited = (states - ORDINARY) & EXCITED > 0
        self.ordinary = self.inward & (states < SPECIAL)
        self.pulse, self.special_pulse = self.ordinary & is_excited, self.inward & ~self.ordinary & is_excited
        self.fires = np.isin(states, (27, 28, 31)) | (states == 29 + SIDE % 2)
        self.has_pulse, self.has_special_pulse = self.pulse.any(axis=0), self.special_pulse.any(axis=0)
        self.has_all_pulses = self.has_pulse & (self.pulse == self.ordinary).all(axis=0)
        crossing = self.pulse[ACROSS].any(axis=0) + 2 * self.pulse[UPRIGHT].any(axis=0)
        self.crossing = np.where(crossing, 28 + crossing, CONFLUENT)


def _from_behind(signals: Array, state: int) -> Array:
    """An arrow takes nothing from the side that it points to."""
    return np.asarray(np.delete(signals, (state - ORDINARY) % 4, axis=0).any(axis=0))


def _quiet(arrow: Array | int) -> Array:
    return np.asarray(arrow - (arrow - ORDINARY & EXCITED))


def _confluent(state: int, is_fed: Array) -> Array:
    return np.asarray(CONFLUENT + is_fed + 2 * (state in (26, 28)))


def _von_neumann(state: int, around: Around, crosses: bool) -> Array:
    if state < ORDINARY:  # The pulses that it has had spell out, in binary, what it is to become.
        built = np.array([*range(9), 11, 12, 17, 18, 19, 20, CONFLUENT, 9, 10])
        return np.asarray(built[2 * state + (around.has_pulse | around.has_special_pulse)])
    if state < CONFLUENT:
        is_fed = _from_behind(around.pulse | around.special_pulse | around.fires, state)
        is_killed = around.has_special_pulse if state < SPECIAL else around.has_pulse
        return np.where(is_killed, 0, _quiet(state) + EXCITED * is_fed)
    result = _confluent(state, around.has_all_pulses)
    if crosses:
        is_stored = ~around.has_all_pulses & ~around.outward.any(axis=0)
        ends = [each[way].any(axis=0) for each in (around.ordinary, around.outward) for way in (ACROSS, UPRIGHT)]
        result = np.select(
            [np.all(ends, axis=0), is_stored], [around.crossing, state if state < 29 else CONFLUENT], result
        )
    return np.where(around.has_special_pulse, 0, result)


def _hutton(state: int, around: Around) -> Array:
    """What is built faces a way that depends on the arrow that builds it, and a wire can draw itself back."""
    if state >= CONFLUENT:
        is_crossing = (around.inward.sum(axis=0) == 2) & (around.outward.sum(axis=0) == 2)
        crosses = is_crossing & (state == CONFLUENT) | (state > 28)
        return np.select(
            [around.has_special_pulse, crosses], [0, around.crossing], _confluent(state, around.has_all_pulses)
        )
    if state >= ORDINARY:
        return _huttons_arrow(state, around)
    sides = [2, 3, 0, 1]
    builder = np.select((around.pulse | around.special_pulse)[sides], _quiet(around.states)[sides])

    def turned(turns: int, kind: int) -> Array:
        return np.asarray(kind + np.fmod(builder - ORDINARY + turns, 4))  # With no builder, this is as in Golly.

    outcomes: dict[int, tuple[Array | int, Array | int]] = {
        0: (np.where(around.has_special_pulse, builder - 8, 0), 1),
        4: (8, turned(2, ORDINARY)),
        5: (turned(3, ORDINARY), builder + 8),
        6: (turned(1, SPECIAL), turned(2, SPECIAL)),
        7: (turned(3, SPECIAL), CONFLUENT),
        8: (turned(0, ORDINARY), turned(1, ORDINARY)),
    }
    without, with_pulse = outcomes.get(state, (2 * state, 2 * state + 1))
    return np.where(around.has_pulse, with_pulse, without)


def _huttons_arrow(state: int, around: Around) -> Array:
    quiet = _quiet(state)
    ahead = around.states[(state - ORDINARY) % 4]
    has_pulse = around.has_pulse
    is_excited = bool(state != quiet)
    if state < SPECIAL:
        is_fed = _from_behind(around.pulse | around.fires, state)
        ends_confluent = (ahead == 7) & is_excited
        retracts = np.isin(ahead, (8, 4 if is_excited else 5, 17, 18, 19, 20))
        cases = [around.has_special_pulse | (is_fed & retracts), ends_confluent, is_fed, (ahead <= 3) & is_excited]
        # The last is an excited special arrow, which marks the end of a wire while the cell ahead is built.
        return np.select(cases, [0, is_fed.astype(int), quiet + EXCITED, quiet + 12], quiet)
    is_mark = (ahead > 0) & (ahead < ORDINARY) & around.ordinary.any(axis=0) & is_excited
    marked = np.where(ahead <= 4, np.where(has_pulse, state - 8, state), np.where(has_pulse, 0, quiet - 8))
    cases = [is_mark, (ahead == 0) & is_excited, has_pulse]
    pushed, fed = (_from_behind(each, state) for each in (around.special_pulse, around.special_pulse | around.fires))
    return np.select(cases, [marked, quiet + EXCITED * pushed, 0], quiet + EXCITED * fed)


def _branches(states: int, follow: Callable[[int, Around], Array]) -> Branches:
    """Of the states that make no difference on one side, only the first is tried."""
    every = Around(np.tile(np.arange(states), (4, 1)))
    alike = np.where(every.outward, every.states - (every.states - ORDINARY) % 4 + SIDE, every.states)
    alike = np.where(alike >= CONFLUENT, np.where(every.fires, 27, CONFLUENT), alike)
    same = np.arange(states)[:, None].repeat(states, axis=1)
    readers = [
        [np.tile(kinds, (states, 1)) if weight == side else same for weight in BRANCH_ORDER]
        for side, kinds in zip((E, N, W, S), alike, strict=True)
    ]

    def conclude(*sides: Array) -> Array:
        around = Around(np.array(sides, np.int8))
        return np.array([follow(state, around) for state in range(states)], np.uint8).T

    return as_branches(*combined(readers, conclude))


def _rule(label: str, states: int, follow: Callable[[int, Around], Array], description: str) -> TreeRule:
    colours = dict(enumerate((int(word, 16) for word in COLOURS.split()[: states - 1]), 1))
    build = partial(_branches, states, follow)
    return TreeRule(label=label, states=states, build=build, description=description, colours=colours)


JVN = _rule("JvN29", 29, partial(_von_neumann, crosses=False), "Von Neumann's rule, in which a machine builds itself.")
NOBILI = _rule("Nobili32", 32, partial(_von_neumann, crosses=True), "Von Neumann's rule, with wires that can cross.")
HUTTON = _rule("Hutton32", 32, _hutton, "Nobili's rule, changed so that machines are easier to build.")


def parse(text: str) -> TreeRule:
    name = re.sub("[ _-]", "", text.lower())
    return JVN if name == "jvn29" else NOBILI if name in ("nobili32", "jvn32") else HUTTON
