"""Recognises guns and puffers: patterns with one engine, which repeats and leaves more cells each time.

Seen from the engine, the pattern is the same after each period but for the far end of what it has made. It also
looks so when seen from what was made, so each such view is tested: the cells that stay the same in it are run by
themselves, and only those that include the engine make the rest again.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tca.objects.cycles.periods import divisors
from tca.objects.identify.identity import Identity
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.world import PatternWorld

VOTERS, MOST_COUNTED, MOST_TESTED = 32, 200, 4
LONGEST_MULTIPLE = 4
"""A part that does not change the population, such as a blinker, can make the period longer than it seemed."""


class LiveCells(NamedTuple):
    places: Array
    states: Array

    @classmethod
    def of(cls, world: PatternWorld, origin: tuple[int, ...]) -> "LiveCells":
        places, states = world.listed()
        return cls(places + [a - b for a, b in zip(world.bounds.origin, origin, strict=True)], states)

    def keys(self, by: Array | int = 0) -> Array:
        ndim = self.places.shape[1]
        return np.asarray((self.places + by) @ (256 << 54 // ndim * np.arange(ndim)) + self.states)

    def only(self, chosen: Array) -> "LiveCells":
        return LiveCells(self.places[chosen], self.states[chosen])

    def within(self, other: "LiveCells", by: Array | int = 0) -> Array:
        """For each cell, whether `other` has it once it is moved."""
        theirs, own = other.keys(), self.keys(by)  # Reading order is the order of the keys.
        return np.asarray(theirs.take(theirs.searchsorted(own), mode="clip") == own if len(theirs) else own != own)


def changes_in(
    world: PatternWorld, steps: int, by: Array, origin: tuple[int, ...], advance: Callable[[PatternWorld, int], object]
) -> tuple[LiveCells, LiveCells]:
    """The cells that a world loses and gains in so many steps, as seen from something that moves `by` so much."""
    advance(twin := world.copy(), steps)
    old, new = LiveCells.of(world, origin), LiveCells.of(twin, origin)
    return old.only(~old.within(new, by)), new.only(~new.within(old, -by))


def engine_of(
    world: PatternWorld, rule: CellRule, lag: int, age: int, advance: Callable[[PatternWorld, int], object]
) -> Identity | None:
    """`lag` is the period of the growth, a part or a multiple of the engine's. `age` is how long it has run."""
    # An engine that mirrors or turns as it goes has a period of up to six times that of its population.
    origin = world.bounds.origin
    span = math.lcm(rule.cycle, lag * (12 if lag < 100 else 2))

    def after(start: PatternWorld, steps: int) -> PatternWorld:
        advance(twin := start.copy(), steps)
        return twin

    def kept(start: PatternWorld, steps: int, by: Array) -> Array:
        return LiveCells.of(start, origin).within(LiveCells.of(after(start, steps), origin), by)

    later_steps = age + -age % span
    later = after(world, later_steps)
    now, end = LiveCells.of(world, origin), LiveCells.of(later, origin)

    is_new = ~end.within(now)
    gain = len(end.states) - len(now.states)

    def run_alone(cells: LiveCells, chosen: Array) -> LiveCells:
        part = Pattern.listed(cells.places[chosen], cells.states[chosen]).moved(origin)
        alone = rule.endless_world(part, world.generation)
        return LiveCells.of(after(alone, later.generation - world.generation), origin)

    def is_view_from_engine(steps: int, by: Array, most_lost: float) -> bool:
        same = kept(world, steps, by)
        if (lost := (~same).sum()) > most_lost or (~kept(later, steps, by)).sum() > 1.05 * lost:
            return False
        remade = end.within(run_alone(now, same))
        return bool(remade.sum() - same.sum() > 0.8 * gain and remade[is_new].mean() > 0.5)

    def is_period(steps: int, by: Array, most_lost: float) -> bool:
        """Whether no cell is changed by so many steps both now and later. The far end is never twice in one place."""
        early = changes_in(world, steps, by, origin, advance)
        if len(early[0].states) > most_lost:
            return False
        late = changes_in(later, steps, by, origin, advance)
        travelled = by * later_steps // steps
        return not any(a.within(b, travelled).any() for a, b in zip(early, late, strict=True))

    def is_stretched() -> bool:
        """A line that grows at its tip also stands still. But then its new cells grow too, unlike a gun's."""
        return bool(len(run_alone(end, is_new).states) > is_new.sum() + gain / 2)

    def born_after(steps: int) -> LiveCells:
        old, new = (LiveCells.of(after(world, each), origin) for each in (steps, steps + 1))
        return new.only(~new.within(old))

    then = LiveCells.of(after(world, span), origin)
    born = born_after(0)
    born_then = born_after(span)

    def fit(way: Array) -> tuple[int, int]:
        """A line fits itself however far it is moved, but only one move takes its growing tip along."""
        return int(now.within(then, way).sum()), int(born.within(born_then, way).sum())

    for way in sorted(_likely_moves(now, then, span * rule.reach), key=fit, reverse=True)[:MOST_TESTED]:
        if way.any() and fit(way) == fit(-way):  # It has an engine at each end.
            return None
        if is_view_from_engine(span, way, len(now.states) / 2) and (way.any() or not is_stretched()):
            # At the true period, too, only the far end changes.
            most_lost = 2 * (~now.within(then, way)).sum() + 100
            periods = (period for period in divisors(LONGEST_MULTIPLE * span) if not (way * period % span).any())
            for period in periods:
                if is_period(period, way * period // span, most_lost):
                    kind = "puffer" if way.any() else "gun"
                    return Identity.moving(period, tuple((way * period // span).tolist()), kind)
    return None


def _likely_moves(now: LiveCells, then: LiveCells, farthest: int) -> list[Array]:
    """Those that take many cells of `now` onto cells of `then`, going by the votes of a few cells."""
    voters = now.places[np.linspace(0, len(now.places) - 1, VOTERS).astype(int)]
    moves = np.concatenate([(ways := then.places - voter)[np.abs(ways).max(axis=1) <= farthest] for voter in voters])
    _, first, votes = np.unique(LiveCells(moves, np.zeros(1, int)).keys(), return_index=True, return_counts=True)
    return list(moves[first[np.argsort(-votes, kind="stable")[:MOST_COUNTED]]])
