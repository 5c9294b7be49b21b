"""A dish is an endless grid on which one pattern after another is run until it seems to have settled."""

import math
from typing import Protocol

import numpy as np

from tca.errors import TcaError
from tca.objects.ash import Envelope
from tca.objects.pause import Pause, carry_on
from tca.objects.tile_dish import TileDish
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.builders import grouped
from tca.sim.discrete.rule import CellRule

BEAT = 12
"""Generations. The commonest periods divide it."""


class Dish(Protocol):
    generation: int
    """Since it was filled."""

    @property
    def population(self) -> int: ...

    def fill(self, cells: Array) -> None:
        """Start again, from these cells alone."""

    def run(self, earliest: int, latest: int) -> int:
        """Stop between these generations, or just after. Returns a window in which to test for having settled, or 0."""

    def envelope(self, window: int) -> Envelope:
        """This advances it."""


def beat_of(rule: CellRule) -> int:
    return math.lcm(BEAT, rule.cycle)


def dish_for(rule: CellRule, cells: Pattern | None = None, room: float = math.inf, pause: Pause = carry_on) -> Dish:
    """A rule that has to step every cell of a pattern's box raises `TcaError` when that has more than `room`."""
    cells = cells or Pattern.empty(rule.ndim)
    return TileDish.holding(rule, cells, beat_of(rule)) if rule.has_transition else WorldDish(rule, cells, room, pause)


class WorldDish:
    """For any rule. It cannot tell that the cells have settled, so it offers a window whenever it may."""

    def __init__(self, rule: CellRule, cells: Pattern, room: float, pause: Pause) -> None:
        self._room = room
        self._pause = pause
        self._rule = rule
        self._beat = beat_of(rule)
        self._world = rule.endless_world(cells)
        self.generation = 0

    @property
    def population(self) -> int:
        return self._world.population

    def fill(self, cells: Array) -> None:
        self._world = self._rule.endless_world(Pattern.of(cells))
        self.generation = 0

    def _step(self, steps: int) -> None:
        end = self.generation + steps
        while steps := min(end - self.generation, max(1, 6 - self._rule.ndim)):
            self._pause()
            if self._world.bounds.volume > self._room:
                raise TcaError("the pattern has outgrown its dish")
            self._world.step(steps)
            self.generation += steps

    def run(self, earliest: int, latest: int) -> int:
        steps = min(earliest, latest, 2 * self.generation) - self.generation
        self._step(self._beat * max(1, math.ceil(steps / self._beat)))
        return self._beat * (1 + self.generation // 8 // self._beat) if self.generation >= earliest else 0

    def envelope(self, window: int) -> Envelope:
        corner = np.array(self._world.bounds.origin, object)
        listed = []
        first_states = self._world.listed()[1]
        for _ in range(window):
            listed.append(self._world.listed()[0] + (self._world.bounds.origin - corner).astype(np.int64))
            self._step(1)
        places, numbers = grouped(np.concatenate(listed))
        states = np.zeros(len(places), np.uint8)
        states[numbers[: len(first_states)]] = first_states
        return Envelope(window, places, states)
