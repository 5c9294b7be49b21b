"""Runs a world until it shows what it is."""

import math
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import cast

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array
from tca.sim.discrete.building import from_list
from tca.sim.discrete.pattern import Patterned
from tca.sim.discrete.rule import CellRule
from tca.sim.jit import Kernel
from tca.sim.notations.marked import WALL
from tca.sim.objects.ash import Ash, Recogniser
from tca.sim.objects.bounded import identify_bounded
from tca.sim.objects.dishes import beat_of, dish_for
from tca.sim.objects.growth import engine_of, steady_growth
from tca.sim.objects.identity import Identity, census_of
from tca.sim.objects.shapes import MOST_WORK, Pause, Shape, cycle_of
from tca.sim.protocols import Discrete, Driven
from tca.sim.world import World

FIRST_TEST = 48
"""Generations. Each later test comes after half as many again."""
SLOWEST = 16
"""Generations that a slow spaceship takes for each cell."""
MOST_TESTED = 2**21
"""Live cells, times the range of the rule. A larger pattern is only watched for its own return."""
MOST_GAINED = 2**18
"""Live cells. A pattern that has gained so many, and has doubled, is given up."""


class GivenUpError(Exception):
    pass


def identify(world: World, seconds: float, progress: Callable[[int, float], object] = lambda *_: None) -> Identity:
    """This advances the world. `progress` is often given its generation and the share of the time that has gone.

    To stop the work, `progress` may raise.
    """
    rule = world.recipe.rule
    if rule.fault:
        raise TcaError(rule.fault)
    if not isinstance(world, Discrete):
        raise TcaError(f"{excerpt(rule.name)} is continuous, and only patterns of discrete cells can be identified")
    if isinstance(world, Driven) and len(world.clocks):
        raise TcaError("a world with generators cannot be identified, since they keep changing it")
    world = _without_marks(world)
    started = monotonic() - Kernel.seconds_compiling

    def pause() -> None:
        spent = monotonic() - Kernel.seconds_compiling - started
        progress(world.generation, spent / seconds)
        if spent > seconds:
            raise GivenUpError

    try:
        if isinstance(world, Patterned) and not any(world.grid.size):
            return EndlessRun(world, pause).identity()
        return identify_bounded(world, pause)
    except (GivenUpError, TcaError):  # The second, if it has outgrown its engine.
        return Identity("unknown", looked_to=world.generation)


def _without_marks(world: Discrete) -> Discrete:
    """A trail of marks would make every spaceship a puffer. Walls are more than marks, so with those all is kept."""
    rule = world.recipe.rule
    if not (isinstance(rule, CellRule) and rule.unmarked and isinstance(world, Patterned)):
        return world
    if not 0 < world.population <= 16 * MOST_TESTED:
        return world
    places, states = world.listed()
    if WALL in states:
        return world
    live = from_list(places[states % 2 == 1], states[states % 2 == 1] % 2, world.bounds.origin)
    return cast(Discrete, replace(world.recipe, rule=rule.unmarked, origin=replace(world.saved(), tree=live)).create())


class EndlessRun:
    def __init__(self, world: Patterned, pause: Pause) -> None:
        self._world, self._start, self._pause = world, world.copy(), pause
        self._rule = cast(CellRule, world.recipe.rule)
        self._recogniser, self._populations = Recogniser(self._rule, pause), [world.population]

    def identity(self) -> Identity:
        world, start, populations, next_test = self._world, self._start, self._populations, FIRST_TEST
        cells = start.listed() if 0 < start.population <= 16 * MOST_TESTED else None
        while populations[-1]:
            self._pause()
            if populations[-1] > populations[0] + max(populations[0], MOST_GAINED):
                raise GivenUpError
            self._advance(world, 1)
            populations.append(world.population)
            age = len(populations) - 1
            is_like = cells and populations[-1] == populations[0] and world.bounds.size == start.bounds.size
            if cells and is_like and age % self._rule.cycle == 0 and all(map(np.array_equal, cells, world.listed())):
                way = tuple(a - b for a, b in zip(world.bounds.origin, start.bounds.origin, strict=True))
                if self._rule.is_uniform or not any(each % 2 for each in way):
                    return self._periodic(age, way)
            if age >= next_test and world.generation % self._rule.cycle == 0 and self._can_test():
                if found := self._test(np.array(populations)):
                    return found
                next_test = age * 3 // 2
        return Identity("dies", settled_at=world.generation)

    def _advance(self, world: Patterned, steps: int) -> None:
        while steps := steps - world.advance(steps, 0.05):
            self._pause()

    def _can_test(self) -> bool:
        world, rule = self._world, self._rule
        work = world.population * rule.reach ** (rule.ndim - 1)
        return rule.is_uniform and 0 < work <= MOST_TESTED and max(world.bounds.size) < 1 << 52 // rule.ndim

    def _periodic(self, period: int, way: tuple[int, ...]) -> Identity:
        """With its details, unless it is too large to follow as an array."""
        start, rule = self._start, self._rule
        if rule.is_uniform and start.bounds.volume * period <= MOST_WORK:
            shape = Shape(start.region(start.bounds), (0,) * rule.ndim)
            if cycle := cycle_of(shape, rule, math.lcm(period, rule.cycle), start.generation, self._pause):
                return Identity.of(cycle, rule, self._pause)
        return Identity.moving(period, way)

    def _test(self, populations: Array) -> Identity | None:
        age, beat = len(populations) - 1, beat_of(self._rule)
        lag, gain = steady_growth(populations) or (0, 0)
        if gain > 0:
            engine = engine_of(self._world, self._rule, lag, age, self._advance)
            return engine if engine and self._keeps_growing(lag, age) else None
        earlier, later = (part.mean() for part in np.array_split(populations, 4)[2:])
        if not lag and abs(later - earlier) > 0.02 * later:
            return None
        dish = dish_for(self._rule, self._world.saved().tree, pause=self._pause)
        ash = self._recogniser.ash(dish.envelope(beat * (1 + age // 8 // beat)))
        return self._settled(ash, populations) if ash and ash.is_final else None

    def _keeps_growing(self, lag: int, age: int) -> bool:
        """For as long as anything that was there at the start could need to reach the engine."""
        periods = 1 + (2 * age + SLOWEST * max(self._start.bounds.size)) // lag
        twin, first = self._world.copy(), self._world.population
        self._advance(twin, lag)
        gain = twin.population - first
        self._advance(twin, periods * lag)
        return twin.population == first + (periods + 1) * gain

    def _settled(self, ash: Ash, populations: Array) -> Identity:
        """Its objects are run backwards, to find the first generation at which there was nothing else."""
        age, cycles = len(populations) - 1, [cluster.cycle for cluster in ash.clusters]
        expected = np.zeros(age + 1, np.int64)
        for cycle in cycles:
            counts = np.array([np.count_nonzero(phase.cells) for phase in cycle.phases])
            expected += counts[np.arange(-age, 1) % len(counts)]
        first = int(np.flatnonzero(expected != populations).max(initial=-1)) + 1
        self._advance(replay := self._start.copy(), first)
        while first < age and not self._is_only(ash, first - age, replay):
            self._advance(replay, 1)
            first += 1
        census = census_of(specimen for cluster in ash.clusters for specimen in cluster.specimens)
        period = math.lcm(*(cycle.period for cycle in cycles))
        ways = {tuple(way * period // cycle.period for way in cycle.displacement) for cycle in cycles}
        if first == 0 and len(ways) == 1:
            return replace(self._periodic(period, ways.pop()), census=census)
        return Identity("settles", period if len(ways) == 1 else None, settled_at=replay.generation, census=census)

    def _is_only(self, ash: Ash, step: int, world: Patterned) -> bool:
        """Whether a world has just the cells that the clusters have, so many steps from where they were found."""
        self._pause()
        shapes = [cluster.cycle.at(step) for cluster in ash.clusters]
        places = np.concatenate([shape.places + anchor for shape, anchor in zip(shapes, ash.anchors, strict=True)])
        states, order = np.concatenate([shape.cells[shape.cells > 0] for shape in shapes]), np.lexsort(places.T)
        return all(map(np.array_equal, (places[order] - places.min(axis=0), states[order]), world.listed()))
