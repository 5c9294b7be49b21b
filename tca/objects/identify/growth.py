"""Recognises guns and puffers: patterns with one *core*, which repeats and leaves more cells behind each time.

The method is to find the core's velocity, and then its period. Seen from the core, the pattern is the same after each
period, except at the far end of what it has made:

    now:              [core] o o o o
    a period later:   [core] o o o o o

1. The pattern is compared with itself some generations later, and a few cells vote for the moves that would take the
   one onto the other. Each move stands for a *view*: a frame that travels at that velocity.
2. The core's view is not the only one in which most cells stay the same. So does the view from what was made, in
   which the core is the end that changes. To tell them apart, the cells that stay the same in a view are run by
   themselves. Only if they include the core do they make all the new cells again.
3. The period is the fewest generations after which, in that view, only the far end has changed.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from tca.objects.cycles.periods import divisors
from tca.objects.identify.identity import Identity
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.world import PatternWorld

Advance: TypeAlias = Callable[[PatternWorld, int], object]
"""A function that steps a world by some generations. It may raise, if the time runs out."""

VOTER_COUNT = 32
"""The number of cells, spread through the pattern, that vote for moves."""
MAX_MOVES_SCORED = 200
"""The number of moves with the most votes that are then scored on every cell."""
MAX_VIEWS_TESTED = 4
"""The number of moves with the best scores that are tested by running the pattern."""

SHORT_GROWTH_PERIOD = 100
"""The period of the population, in generations, below which `SHORT_PERIOD_MULTIPLE` is affordable."""
SHORT_PERIOD_MULTIPLE = 12
"""The periods of the population over which a move is measured.

A core that mirrors or turns as it goes has a period of up to six times that of its population.
"""
LONG_PERIOD_MULTIPLE = 2
"""The same, for a population whose period is longer."""
MAX_HIDDEN_MULTIPLE = 4
"""The factor by which a part that does not change the population, such as a blinker, can lengthen the period."""

MAX_FAR_END_GROWTH = 1.05
"""The factor by which the number of cells that change may grow as the pattern ages. A far end keeps its size."""
MIN_GAIN_REMADE = 0.8
"""The share of the whole pattern's gain in population that the cells which include the core must make alone."""
MIN_NEW_CELLS_REMADE = 0.5
"""The share of the whole pattern's new cells that those cells must make in just the same places."""
FAR_END_SLACK_CELLS = 100
"""The cells that may change in one period, beyond twice those that change over the whole span."""

STATE_BITS = 8
PLACE_BITS = 54
"""The bits of a cell's key that its axes share, above those of its state."""


class LiveCells(NamedTuple):
    """The places and the states of some live cells, in reading order."""

    places: Array
    states: Array

    @classmethod
    def of(cls, world: PatternWorld, origin: tuple[int, ...]) -> "LiveCells":
        """List a world's cells. Their places count from `origin`, so that they fit in 64 bits wherever it is."""
        places, states = world.live_cells()
        offset = [corner - zero for corner, zero in zip(world.bounds.origin, origin, strict=True)]
        return cls(places + offset, states)

    @property
    def population(self) -> int:
        return len(self.states)

    def only(self, is_chosen: Array) -> "LiveCells":
        return LiveCells(self.places[is_chosen], self.states[is_chosen])

    def are_in(self, other: "LiveCells", move: Array | int = 0) -> Array:
        """Test for each cell whether `other` has it, in the same state, once it is moved by `move`."""
        if not other.population:
            return np.zeros(self.population, bool)
        keys = _keys_of(self.places + move) + self.states
        other_keys = _keys_of(other.places) + other.states  # These are sorted, since the cells are in reading order.
        nearest = other_keys.take(other_keys.searchsorted(keys), mode="clip")
        return np.asarray(nearest == keys)

    def without(self, other: "LiveCells", move: Array | int = 0) -> "LiveCells":
        """Return the cells that `other` does not have, once they are moved by `move`."""
        return self.only(~self.are_in(other, move))


def _keys_of(places: Array) -> Array:
    """Pack each place into one integer, which sorts in reading order and leaves its lowest bits free for a state."""
    ndim = places.shape[1]
    shifts = STATE_BITS + (PLACE_BITS // ndim) * np.arange(ndim)
    return np.asarray(places @ (1 << shifts))


def find_gun_or_puffer(world: PatternWorld, growth_period: int, age: int, advance: Advance) -> Identity | None:
    """Return the kind, period and speed of a steadily growing world, if it is one gun or puffer. It is not changed.

    `growth_period` is the period of its population, which is a divisor or a multiple of the core's. `age` is the
    number of generations for which it has run.
    """
    return _CoreFinder(world, growth_period, age, advance).find()


class _CoreFinder:
    """The search for the core of one growing pattern.

    It looks at the pattern at three times: now, one *span* from now, and *later*, when the pattern is about twice as
    old. The span is a number of generations that the core's period probably divides. A `move` is the distance that a
    view travels in one span.
    """

    def __init__(self, world: PatternWorld, growth_period: int, age: int, advance: Advance) -> None:
        self._world = world
        self._advance = advance
        self._origin = world.bounds.origin
        multiple = SHORT_PERIOD_MULTIPLE if growth_period < SHORT_GROWTH_PERIOD else LONG_PERIOD_MULTIPLE
        self._span = math.lcm(world.rule.steps_in_cycle, growth_period * multiple)
        self._steps_to_later = math.ceil(age / self._span) * self._span
        self._later_world = self._advanced_copy(world, self._steps_to_later)

        self._now = self._cells_of(world)
        self._after_span = self._cells_after(world, self._span)
        self._later = self._cells_of(self._later_world)
        self._is_new_later = ~self._later.are_in(self._now)
        self._population_gain = self._later.population - self._now.population
        self._births_now = self._cells_after(world, 1).without(self._now)
        self._births_after_span = self._cells_after(world, self._span + 1).without(self._after_span)

    def find(self) -> Identity | None:
        moves = _likely_moves(self._now, self._after_span, max_distance=self._span * self._world.rule.reach)
        for move in sorted(moves, key=self._score, reverse=True)[:MAX_VIEWS_TESTED]:
            is_moving = move.any()
            if is_moving and self._score(move) == self._score(-move):  # It has a core at each end.
                return None
            if not self._is_view_from_core(move):
                continue
            if not is_moving and self._is_stretching_line():
                continue
            if period := self._find_period(move):
                displacement = tuple((move * period // self._span).tolist())
                return Identity.moving(period, displacement, "puffer" if is_moving else "gun")
        return None

    def _score(self, move: Array) -> tuple[int, int]:
        """Count the cells, and then the births, that a move takes onto those of one span later.

        The births break ties. A line fits itself however far it is moved, but only one move takes its tip along.
        """
        matching_cells = self._now.are_in(self._after_span, move).sum()
        matching_births = self._births_now.are_in(self._births_after_span, move).sum()
        return int(matching_cells), int(matching_births)

    def _is_view_from_core(self, move: Array) -> bool:
        """Test whether most cells stay the same in a view, and those cells alone make what the pattern will make."""
        stays_same = self._now.are_in(self._after_span, move)
        changing_now = (~stays_same).sum()
        if changing_now > self._now.population / 2:
            return False
        changing_later = self._later.without(self._cells_after(self._later_world, self._span), move).population
        if changing_later > MAX_FAR_END_GROWTH * changing_now:
            return False
        is_remade = self._later.are_in(self._run_alone(self._now.only(stays_same)))
        gain_remade = is_remade.sum() - stays_same.sum()
        return bool(
            gain_remade > MIN_GAIN_REMADE * self._population_gain
            and is_remade[self._is_new_later].mean() > MIN_NEW_CELLS_REMADE
        )

    def _is_stretching_line(self) -> bool:
        """Test for a line that grows at its tip. Like a gun it stands still, but its new cells go on growing alone."""
        new_cells = self._later.only(self._is_new_later)
        return self._run_alone(new_cells).population > new_cells.population + self._population_gain / 2

    def _find_period(self, move: Array) -> int | None:
        """Return the fewest generations after which only the far end has changed, in the core's view."""
        max_cells_lost = 2 * self._now.without(self._after_span, move).population + FAR_END_SLACK_CELLS
        for period in divisors(MAX_HIDDEN_MULTIPLE * self._span):
            displacement, remainder = np.divmod(move * period, self._span)
            if not remainder.any() and self._changes_only_far_end(period, displacement, max_cells_lost):
                return period
        return None

    def _changes_only_far_end(self, steps: int, displacement: Array, max_cells_lost: int) -> bool:
        """Test whether `steps` is a period of the core, by comparing what it changes now with what it changes later.

        The far end has moved away by then, so its changes are in new places. A cell that changes in the same way both
        times must be nearer the core, and shows that the core has not come round.
        """
        lost_now, gained_now = self._changes_in(self._world, steps, displacement)
        if lost_now.population > max_cells_lost:
            return False
        lost_later, gained_later = self._changes_in(self._later_world, steps, displacement)
        travelled = displacement * self._steps_to_later // steps
        return not (lost_now.are_in(lost_later, travelled).any() or gained_now.are_in(gained_later, travelled).any())

    def _changes_in(self, world: PatternWorld, steps: int, displacement: Array) -> tuple[LiveCells, LiveCells]:
        """Return the cells that a world loses and gains in `steps`, in a view that moves by `displacement`."""
        before = self._cells_of(world)
        after = self._cells_after(world, steps)
        return before.without(after, displacement), after.without(before, -displacement)

    def _run_alone(self, cells: LiveCells) -> LiveCells:
        """Run some cells in a world of their own, for as long as there is between now and later."""
        pattern = Pattern.from_places(cells.places, cells.states).moved(self._origin)
        alone = self._world.rule.endless_world(pattern, self._world.generation)
        return self._cells_after(alone, self._steps_to_later)

    def _advanced_copy(self, world: PatternWorld, steps: int) -> PatternWorld:
        copy = world.copy()
        self._advance(copy, steps)
        return copy

    def _cells_of(self, world: PatternWorld) -> LiveCells:
        return LiveCells.of(world, self._origin)

    def _cells_after(self, world: PatternWorld, steps: int) -> LiveCells:
        return self._cells_of(self._advanced_copy(world, steps))


def _likely_moves(before: LiveCells, after: LiveCells, max_distance: int) -> list[Array]:
    """List the moves that take many cells of `before` onto cells of `after`, going by the votes of a few cells."""
    voters = before.places[np.linspace(0, before.population - 1, VOTER_COUNT).astype(int)]
    ballots = []
    for voter in voters:
        moves = after.places - voter
        ballots.append(moves[np.abs(moves).max(axis=1) <= max_distance])
    moves = np.concatenate(ballots)
    _, first_indices, votes = np.unique(_keys_of(moves), return_index=True, return_counts=True)
    most_voted = np.argsort(-votes, kind="stable")[:MAX_MOVES_SCORED]
    return list(moves[first_indices[most_voted]])
