"""Runs a world until it shows what it is."""

import math
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from time import monotonic

import numpy as np

from tca.errors import TcaError, excerpt
from tca.objects.cycles.cycle import MOST_WORK, cycle_of
from tca.objects.cycles.periods import steady_growth
from tca.objects.identify.bounded import identify_bounded
from tca.objects.identify.growth import engine_of
from tca.objects.identify.identity import Identity, commonest_first
from tca.objects.identify.marks import identify_marked
from tca.objects.pause import GivenUpError, Pause
from tca.objects.settling.ash import Ash, Recogniser
from tca.objects.settling.parts import SHORT_WINDOWS, WINDOWS, parts_of
from tca.objects.settling.soup_runners import beat_of, soup_runner_for
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.world import PatternWorld
from tca.sim.jit.kernels import Kernel
from tca.sim.notations.marked import MarkedRule
from tca.sim.protocols import Discrete, Driven
from tca.sim.world import World

FIRST_TEST = 48
"""Generations. Each later test comes after half as many again."""
LAST_TEST = 2**21
"""After so many generations, a pattern is only watched for its own return."""
SLOWEST = 16
"""Generations that a slow spaceship takes for each cell."""
MOST_TESTED = 2**21
"""Live cells, times the range of the rule. A larger pattern is only watched for its own return."""
MOST_GAINED = 2**18
"""Live cells. A pattern that has gained so many, and has doubled, is given up."""
COUNTLESS = 2**62
LARGEST_BOX, LONGEST_CYCLE = 2**25, 2**20
"""Past these a periodic pattern gets only its period and its speed."""


class Clock:
    """Limits the time, less any that the compiler takes, and reports progress."""

    def __init__(self, world: World, seconds: float, progress: Callable[[int, float], object]) -> None:
        self.world = world
        self._seconds = seconds
        self._progress = progress
        self._started = monotonic() - Kernel.seconds_compiling

    def report(self) -> float:
        share = (monotonic() - Kernel.seconds_compiling - self._started) / self._seconds
        self._progress(self.world.generation, min(1, share))
        return share

    def pause(self) -> None:
        if self.report() > 1:
            raise GivenUpError


def identify(world: World, seconds: float, progress: Callable[[int, float], object] = lambda *_: None) -> Identity:
    """This advances the world. `progress` is often given its generation and the share of the time that has gone.

    To stop the work, `progress` may raise.
    """
    rule = world.recipe.rule
    clock = Clock(world, seconds, progress)
    if rule.fault:
        raise TcaError(rule.fault)
    if not isinstance(world, Discrete):
        raise TcaError(f"{excerpt(rule.name)} is continuous, and only patterns of discrete cells can be identified")
    if isinstance(world, Driven) and len(world.clocks):
        raise TcaError("a world with generators cannot be identified, since they keep changing it")

    def identity_of(cells: Discrete) -> Identity:
        clock.world = cells
        try:
            if isinstance(cells, PatternWorld) and not any(cells.grid.size):
                return EndlessRun(cells, clock).identity()
            return identify_bounded(cells, clock.pause)
        except (GivenUpError, TcaError):  # The second, if it has outgrown its engine.
            return Identity("unknown", looked_to=cells.generation)

    if isinstance(rule, MarkedRule) and rule.unmarked and isinstance(world, PatternWorld):
        return identify_marked(world, rule, identity_of)
    return identity_of(world)


class EndlessRun:
    def __init__(self, world: PatternWorld, clock: Clock) -> None:
        self._world = world
        self._start = world.copy()
        self._clock = clock
        self._rule = world.rule
        self._recogniser = Recogniser(self._rule, clock.pause)

    def identity(self) -> Identity:
        world = self._world
        start = self._start
        next_test = FIRST_TEST
        first = last = start.population
        cells = start.listed() if 0 < first <= 16 * MOST_TESTED else None
        populations = array("q", [min(first, COUNTLESS)])
        while last:
            self._clock.pause()
            if last > first + max(first, MOST_GAINED):
                raise GivenUpError
            age = world.generation - start.generation
            latest = world.populations(max(1, next_test - age), min(first, COUNTLESS))
            if not latest[-1]:
                return Identity("dies", settled_at=start.generation + age + 1 + int(np.count_nonzero(latest)))
            age = age + len(latest)
            last = int(latest[-1])
            populations.extend(latest.clip(0, COUNTLESS).tolist() if age <= LAST_TEST else ())
            is_like = cells and last == first and age % self._rule.cycle == 0 and world.bounds.size == start.bounds.size
            if cells and is_like and all(map(np.array_equal, cells, world.listed())):
                way = tuple(a - b for a, b in zip(world.bounds.origin, start.bounds.origin, strict=True))
                if self._rule.is_uniform or not any(each % 2 for each in way):
                    return self._periodic(age, way)
            if age >= next_test and world.generation % self._rule.cycle == 0:
                if age <= LAST_TEST and self._can_test() and (found := self._test(np.array(populations))):
                    return found
                next_test = age * 3 // 2
        return Identity("dies", settled_at=world.generation)

    def _advance(self, world: PatternWorld, steps: int, pause: Pause | None = None) -> None:
        while steps := steps - world.advance(steps, 0.05):
            (pause or self._clock.pause)()

    def _can_test(self) -> bool:
        world = self._world
        rule = self._rule
        work = world.population * rule.reach ** (rule.ndim - 1)
        return 0 < work <= MOST_TESTED and max(world.bounds.size) < 1 << 52 // rule.ndim

    def _periodic(self, period: int, way: tuple[int, ...]) -> Identity:
        """With its details, unless it is too large to follow as an array, or the time runs out."""
        start = self._start
        rule = self._rule
        box = self._start.bounds
        reason = "it is too large to follow through every phase"
        if box.volume <= LARGEST_BOX and period <= LONGEST_CYCLE and box.volume * period <= MOST_WORK:
            shape = Pattern.of_trimmed(start.region(box), tuple(place % 2 for place in box.origin))
            # Only the details can tell that the cells come round before the rule does, so those are waited for.
            pause = self._clock.report if rule.cycle > rule.background_period else self._clock.pause
            try:
                if cycle := cycle_of(shape, rule, math.lcm(period, rule.cycle), start.generation, pause):
                    period = cycle.period
                    way = cycle.displacement
                    return Identity.of(cycle, self._clock.pause)
            except GivenUpError:
                reason = "the time ran out; give it more seconds"
        return replace(Identity.moving(period, way), why_no_apgcode=reason)

    def _test(self, populations: Array) -> Identity | None:
        age = len(populations) - 1
        beat = beat_of(self._rule)
        lag, gain = steady_growth(populations) or (0, 0)
        if gain > 0:
            if not self._rule.is_uniform:  # An engine is sought by moves of any length.
                return None
            engine = engine_of(self._world, self._rule, lag, age, self._advance)
            return replace(engine, emits=self._emitted(engine)) if engine and self._keeps_growing(lag, age) else None
        earlier, later = (part.mean() for part in np.array_split(populations, 4)[2:])
        if not lag and abs(later - earlier) > 0.02 * later:
            return None
        # A short window is quicker, but an object's period may be longer than that of its population.
        longest = 1 + age // 8 // beat
        for beats in sorted({longest, math.ceil(lag / beat) or longest}):
            dish = soup_runner_for(self._rule, self._world.pattern, pause=self._clock.pause)
            ash = self._recogniser.ash(dish.envelope(beats * beat))
            if ash and ash.is_final:
                return self._settled(ash, age, populations)
        return None

    def _emitted(self, engine: Identity) -> dict[str, int] | None:
        """The objects that there are more of, a period later."""
        world, period = self._world, engine.period or 1

        def objects_in(cells: Pattern, generation: int, windows: Sequence[int]) -> tuple[Counter[str], int]:
            """With the number of cells that are in none."""
            parts = parts_of(cells, self._rule, generation, self._clock.pause, windows)
            counts = Counter(specimen.apgcode for _, specimen in parts if specimen)
            return counts, sum(part.population for part, specimen in parts if not specimen)

        emitted = Counter[str]()
        with suppress(GivenUpError):
            self._advance(later := world.copy(), period)
            before, loose_before = objects_in(world.pattern, world.generation, SHORT_WINDOWS)
            after, loose_after = objects_in(later.pattern, later.generation, SHORT_WINDOWS)
            if loose_after == loose_before:
                emitted = after - before
            else:
                # A dense stream cannot be told from its engine, but the part by which it has grown stands alone.
                old = world.pattern.moved(engine.displacement or (0,) * self._rule.ndim)
                lost, loose_lost = objects_in(old - later.pattern, world.generation, WINDOWS)
                gained, loose_gained = objects_in(later.pattern - old, later.generation, WINDOWS)
                if not loose_lost and not loose_gained:
                    emitted = gained - lost
        return commonest_first(emitted) or None

    def _keeps_growing(self, lag: int, age: int) -> bool:
        """For as long as anything that was there at the start could need to reach the engine."""
        periods = 1 + (2 * age + SLOWEST * max(self._start.bounds.size)) // lag
        twin = self._world.copy()
        first = self._world.population
        self._advance(twin, lag)
        gain = twin.population - first
        self._advance(twin, periods * lag)
        return twin.population == first + (periods + 1) * gain

    def _settled(self, ash: Ash, found_at: int, populations: Array) -> Identity:
        """Its objects are run backwards, to find the first generation at which there was nothing else.

        The answer is now certain, so this does not give up.
        """
        cycles = [cluster.cycle for cluster in ash.clusters]
        ages = np.arange(len(populations)) - found_at
        expected = sum(copies * cycle.populations[ages % cycle.length] for cycle, copies in Counter(cycles).items())
        earliest = int(np.flatnonzero(expected != populations).max(initial=-1)) + 1
        self._advance(replay := self._start.copy(), earliest, self._clock.report)

        def is_settled(age: int) -> bool:
            self._advance(twin := replay.copy(), age - earliest, self._clock.report)
            return _is_only(ash, age - found_at, twin)

        first = earliest if is_settled(earliest) else bisect_left(range(found_at), True, earliest, key=is_settled)
        found = Identity.settled(ash, self._start.generation + first)
        if first == 0 and found.period:
            way = tuple(shift * found.period // cycles[0].length for shift in cycles[0].shift)
            return replace(self._periodic(found.period, way), census=found.census)
        return found


def _is_only(ash: Ash, step: int, world: PatternWorld) -> bool:
    """Whether a world has just the cells that the clusters have, so many steps from where they were found."""
    shapes = [cluster.cycle.at(step) for cluster in ash.clusters]
    places = np.concatenate([shape.places + anchor for shape, anchor in zip(shapes, ash.anchors, strict=True)])
    states = np.concatenate([shape.states for shape in shapes])
    order = np.lexsort(places.T)
    return all(map(np.array_equal, (places[order] - places.min(axis=0), states[order]), world.listed()))
