"""Identifies a pattern on the endless plane.

The pattern is run, and its population is noted at every generation. That is cheap, and says which costly test is
worth making.

Whenever the population is what it was at the start, the cells are compared with the first ones. If they are the same,
the pattern is a still life, an oscillator or a spaceship.

At ever longer intervals, the later half of the populations is examined:

- If it grows evenly, `growth.py` looks for a gun or a puffer.
- If it is level, `settling/ash.py` tries to prove that only separate objects are left, which will never meet. Those
  objects are then run backwards, to find the first generation at which there was nothing else.

Those tests use some words of their own. The *core* of a gun or a puffer is its repeating part, and *ash* is what a
pattern has settled into. A *window* is a run of generations for which a pattern is watched, to see which parts repeat.
Its length is a whole number of *beats*, and under most rules a beat is 12 generations.

A pattern that passes no test before the time runs out, or that grows too large, is given up.
"""

import math
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tca.objects.cycles.cycle import MAX_CELLS_STEPPED, find_cycle
from tca.objects.cycles.periods import find_steady_growth
from tca.objects.identify.growth import find_gun_or_puffer
from tca.objects.identify.identity import Identity, commonest_first
from tca.objects.identify.time_limit import TimeLimit
from tca.objects.pause import GivenUpError, Pause
from tca.objects.settling.ash import Ash, Recogniser
from tca.objects.settling.parts import SHORT_WINDOW_BEATS, WINDOW_BEATS, split_into_parts
from tca.objects.settling.soup_runners import beat_of, soup_runner_for
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.world import PatternWorld

FIRST_TEST_AGE = 48
"""The generations before the first test. Each later test comes when the pattern is half as old again."""
LAST_TEST_AGE = 2**21
"""The generations after which a pattern is only watched for its own return."""
MAX_TESTED_WORK = 2**21
"""The most work that a test may take: the live cells, times the rule's range for each axis after the first.

A larger pattern is only watched for its return.
"""
MAX_COMPARED_POPULATION = 2**25
"""The most live cells that are listed, to watch for the pattern's return."""
TESTED_PLACE_BITS = 52
"""The bits that a place may need, summed over the axes. The tests pack each place into one integer."""
MAX_POPULATION_GAIN = 2**18
"""The live cells that a pattern may gain. One that has gained more, and has doubled, is given up."""
MAX_NOTED_POPULATION = 2**62
"""The value at which noted populations are capped, so that they fit in 64 bits."""
MAX_DETAILED_BOX = 2**25
"""The cells in the box of a periodic pattern, past which it gets only its period and its speed."""
MAX_DETAILED_PERIOD = 2**20
"""The period past which a pattern gets only its period and its speed."""
MAX_LEVEL_DRIFT = 0.02
"""The share by which the mean population may change from one quarter of a run to the next, and count as level."""
WINDOWS_PER_AGE = 8
"""The age of a pattern divided by the longest window for which it is watched, which keeps the tests cheap."""
SLOW_SHIP_GENERATIONS_PER_CELL = 16
"""The pace that is allowed for a slow ship, which may cross the starting pattern and wreck a gun or a puffer."""
SLICE_SECONDS = 0.05
"""The time for which a world is stepped between two checks of the time limit."""


def identify_endless(world: PatternWorld, time_limit: TimeLimit) -> Identity:
    """Run a pattern until it is identified. This advances the world, and raises `GivenUpError` if it never is."""
    return _EndlessRun(world, time_limit).identify()


class _EndlessRun:
    """One pattern while it is being identified. Its *age* is the number of generations since that began."""

    def __init__(self, world: PatternWorld, time_limit: TimeLimit) -> None:
        self._world = world
        self._start = world.copy()
        self._time_limit = time_limit
        self._rule = world.rule
        self._recogniser = Recogniser(self._rule, time_limit.check)

    def identify(self) -> Identity:
        world = self._world
        start = self._start
        first_population = start.population
        if not first_population:
            return Identity("dies", settled_at=world.generation)
        first_cells = start.live_cells() if first_population <= MAX_COMPARED_POPULATION else None
        max_population = first_population + max(first_population, MAX_POPULATION_GAIN)
        watched_population = min(first_population, MAX_NOTED_POPULATION)
        populations_by_age = array("q", [watched_population])
        population = first_population
        next_test_age = FIRST_TEST_AGE
        while True:
            self._time_limit.check()
            if population > max_population:
                raise GivenUpError
            age = world.generation - start.generation
            # This steps the world towards the next test, but stops early if it has the watched population.
            new_populations = world.step_with_populations(max(1, next_test_age - age), watched_population)
            population = int(new_populations[-1])
            if not population:
                generations_alive = age + 1 + int(np.count_nonzero(new_populations))
                return Identity("dies", settled_at=start.generation + generations_alive)
            age += len(new_populations)
            if age <= LAST_TEST_AGE:
                populations_by_age.extend(new_populations.clip(0, MAX_NOTED_POPULATION).tolist())

            if first_cells and population == first_population and age % self._rule.steps_in_cycle == 0:
                displacement = self._displacement_if_returned(first_cells)
                if displacement is not None:
                    return self._describe_periodic(age, displacement)
            if age >= next_test_age and world.generation % self._rule.steps_in_cycle == 0:
                is_testable = age <= LAST_TEST_AGE and self._is_small_enough_to_test()
                if is_testable and (identity := self._test(np.array(populations_by_age))):
                    return identity
                next_test_age = age * 3 // 2

    def _advance(self, world: PatternWorld, steps: int, pause: Pause | None = None) -> None:
        """Step a world in short slices, and call `pause` between them. By default, that checks the time limit."""
        pause = pause or self._time_limit.check
        steps -= world.advance(steps, SLICE_SECONDS)
        while steps:
            pause()
            steps -= world.advance(steps, SLICE_SECONDS)

    # Patterns that repeat from the start

    def _displacement_if_returned(self, first_cells: tuple[Array, Array]) -> tuple[int, ...] | None:
        """Return how far the pattern has moved, if it has its first cells again and will run as it did, or None."""
        bounds = self._world.bounds
        first_bounds = self._start.bounds
        if bounds.size != first_bounds.size or not all(map(np.array_equal, first_cells, self._world.live_cells())):
            return None
        displacement = tuple(new - old for new, old in zip(bounds.origin, first_bounds.origin, strict=True))
        has_moved_by_whole_blocks = all(distance % self._rule.stride == 0 for distance in displacement)
        return displacement if has_moved_by_whole_blocks else None

    def _describe_periodic(self, period: int, displacement: tuple[int, ...]) -> Identity:
        """Work out a periodic pattern's details, unless it is too large to follow as an array or the time runs out."""
        start = self._start
        rule = self._rule
        box = start.bounds
        why_no_details = "it is too large to follow through every phase"
        if (
            box.volume <= MAX_DETAILED_BOX
            and period <= MAX_DETAILED_PERIOD
            and box.volume * period <= MAX_CELLS_STEPPED
        ):
            # It is moved to near the origin, but keeps its place within a 2x2 block.
            shape = Pattern.of_trimmed(start.region(box), tuple(place % 2 for place in box.origin))
            # Under a rule that takes several steps in turn, the period so far is a multiple of their number. A block
            # under a rule of three steps seems to have period 3, and only its cycle shows that it is a still life.
            # So then the cycle is followed to its end, and the limit on time only reports progress.
            may_be_shorter = rule.steps_in_cycle > rule.background_period
            pause = self._time_limit.report if may_be_shorter else self._time_limit.check
            try:
                if cycle := find_cycle(shape, rule, math.lcm(period, rule.steps_in_cycle), start.generation, pause):
                    period = cycle.period
                    displacement = cycle.displacement
                    return Identity.of(cycle, self._time_limit.check)
            except GivenUpError:
                why_no_details = "the time ran out; give it more seconds"
        return replace(Identity.moving(period, displacement), why_no_apgcode=why_no_details)

    # The tests that are made now and then

    def _is_small_enough_to_test(self) -> bool:
        ndim = self._rule.ndim
        work = self._world.population * self._rule.reach ** (ndim - 1)
        max_side = 1 << (TESTED_PLACE_BITS // ndim)
        return 0 < work <= MAX_TESTED_WORK and max(self._world.bounds.size) < max_side

    def _test(self, populations: Array) -> Identity | None:
        """Make whichever test the populations so far suggest. `populations` is indexed by age."""
        population_period, gain = find_steady_growth(populations) or (0, 0)
        if gain > 0:
            return self._test_for_gun_or_puffer(population_period, age=len(populations) - 1)
        if population_period or _is_level(populations):
            return self._test_for_settling(population_period, populations)
        return None

    # Guns and puffers

    def _test_for_gun_or_puffer(self, growth_period: int, age: int) -> Identity | None:
        if not self._rule.is_uniform:  # The search tries moves of any length, and not only of whole blocks.
            return None
        identity = find_gun_or_puffer(self._world, growth_period, age, self._advance)
        if identity and self._keeps_growing(growth_period, age):
            return replace(identity, emits=self._find_emitted(identity))
        return None

    def _keeps_growing(self, growth_period: int, age: int) -> bool:
        """Test that the growth stays even, for as long as anything from the start could need to reach the core."""
        generations = 2 * age + SLOW_SHIP_GENERATIONS_PER_CELL * max(self._start.bounds.size)
        periods = 1 + generations // growth_period
        population_now = self._world.population
        future = self._world.copy()
        self._advance(future, growth_period)
        gain = future.population - population_now
        self._advance(future, periods * growth_period)
        return future.population == population_now + (periods + 1) * gain

    def _find_emitted(self, gun_or_puffer: Identity) -> dict[str, int] | None:
        """Count the objects that there are more of, one period later. The result is None if that cannot be told."""
        now = self._world
        with suppress(GivenUpError):
            later = now.copy()
            self._advance(later, gun_or_puffer.period or 1)
            objects_now, loose_now = self._count_objects(now.pattern, now.generation, SHORT_WINDOW_BEATS)
            objects_later, loose_later = self._count_objects(later.pattern, later.generation, SHORT_WINDOW_BEATS)
            if loose_later == loose_now:
                return commonest_first(objects_later - objects_now) or None
            # The loose cells have changed in number, as when a stream is too dense to be split from the core. So lay
            # the two patterns with their cores together, and count objects only in the cells by which they differ.
            moved = now.pattern.moved(gun_or_puffer.displacement or (0,) * self._rule.ndim)
            lost, loose_lost = self._count_objects(moved - later.pattern, now.generation, WINDOW_BEATS)
            gained, loose_gained = self._count_objects(later.pattern - moved, later.generation, WINDOW_BEATS)
            if not loose_lost and not loose_gained:
                return commonest_first(gained - lost) or None
        return None

    def _count_objects(self, cells: Pattern, generation: int, windows: Sequence[int]) -> tuple[Counter[str], int]:
        """Count a pattern's objects by apgcode, and also its loose cells, which are in no object."""
        parts = split_into_parts(cells, self._rule, generation, self._time_limit.check, windows)
        counts = Counter(specimen.apgcode for _, specimen in parts if specimen)
        loose_cells = sum(part.population for part, specimen in parts if not specimen)
        return counts, loose_cells

    # Patterns that settle

    def _test_for_settling(self, population_period: int, populations: Array) -> Identity | None:
        """Try to prove that the pattern has settled. `population_period` is 0 if the population has none."""
        age = len(populations) - 1
        beat = beat_of(self._rule)
        # A short window is quicker, but an object's period may be longer than that of its population.
        window_beats = {1 + age // WINDOWS_PER_AGE // beat}
        if population_period:
            window_beats.add(math.ceil(population_period / beat))
        for beats in sorted(window_beats):
            runner = soup_runner_for(self._rule, self._world.pattern, pause=self._time_limit.check)
            ash = self._recogniser.find_ash(runner.watch_window(beats * beat))
            if ash and ash.is_final:
                return self._describe_settled(ash, populations)
        return None

    def _describe_settled(self, ash: Ash, populations: Array) -> Identity:
        settling_age = self._find_settling_age(ash, populations)
        identity = Identity.settled(ash, self._start.generation + settling_age)
        if settling_age == 0 and identity.period:  # It is several objects that all move alike, so it is periodic.
            cycle = ash.clusters[0].cycle
            displacement = tuple(distance * identity.period // cycle.length for distance in cycle.shift)
            return replace(self._describe_periodic(identity.period, displacement), census=identity.census)
        return identity

    def _find_settling_age(self, ash: Ash, populations: Array) -> int:
        """Run the objects backwards, and return the first age at which there was nothing else.

        The answer is now certain, so this does not give up when the time runs out.
        """
        age_now = len(populations) - 1
        steps_from_now = np.arange(len(populations)) - age_now
        copies_by_cycle = Counter(cluster.cycle for cluster in ash.clusters)
        populations_of_objects = sum(
            copies * cycle.populations[steps_from_now % cycle.length] for cycle, copies in copies_by_cycle.items()
        )
        # It cannot have settled while its population differed from that of the objects. Usually it settled just after.
        last_different_age = int(np.flatnonzero(populations_of_objects != populations).max(initial=-1))
        earliest = last_different_age + 1
        world_at_earliest = self._start.copy()
        self._advance(world_at_earliest, earliest, self._time_limit.report)

        def had_settled_at(age: int) -> bool:
            world = world_at_earliest.copy()
            self._advance(world, age - earliest, self._time_limit.report)
            return _has_only_ash(world, ash, age - age_now)

        if had_settled_at(earliest):
            return earliest
        # A binary search, since once it has settled it stays so.
        return bisect_left(range(age_now), True, lo=earliest, key=had_settled_at)


def _is_level(populations: Array) -> bool:
    """Test whether the mean population is about the same in the last two quarters of a run."""
    _, _, third_quarter, last_quarter = np.array_split(populations, 4)
    drift = abs(last_quarter.mean() - third_quarter.mean())
    return bool(drift <= MAX_LEVEL_DRIFT * last_quarter.mean())


def _has_only_ash(world: PatternWorld, ash: Ash, step: int) -> bool:
    """Test whether a world has just the cells that the ash's clusters have, `step` generations from their finding."""
    shapes = [cluster.cycle.at(step) for cluster in ash.clusters]
    places = np.concatenate([shape.places + anchor for shape, anchor in zip(shapes, ash.anchors, strict=True)])
    states = np.concatenate([shape.states for shape in shapes])
    order = np.lexsort(places.T)
    world_places, world_states = world.live_cells()  # These count from the corner of the box round them.
    is_in_same_places = np.array_equal(places[order] - places.min(axis=0), world_places)
    return is_in_same_places and np.array_equal(states[order], world_states)
