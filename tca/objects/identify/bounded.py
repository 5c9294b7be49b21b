"""Identifies a world that has edges, or is a ring or a torus, by waiting until all its cells come back.

A hash of every generation is stored, until one comes up again. On a ring or a torus a pattern may come back in
another place, so the world is first *cut open* at its widest empty gap. That gives the same array wherever the
pattern has slid to, and the place of the cut shows how far it has moved.
"""

import hashlib
import math
import operator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import TypeAlias

import numpy as np

from tca.objects.cycles.cycle import find_cycle
from tca.objects.cycles.periods import divisors
from tca.objects.identify.identity import Identity, census_of
from tca.objects.pause import GivenUpError, Pause
from tca.objects.settling.ash import Cluster, Recogniser
from tca.objects.settling.soup_runners import beat_of
from tca.sim.arrays import Array
from tca.sim.discrete.engines.soup_runner import Envelope
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.grid import TORUS
from tca.sim.geometry.region import Region
from tca.sim.protocols import Discrete, Reversible

SlidingSides: TypeAlias = list[int | None]
"""An entry for each axis: its length if it wraps round, 0 if it is endless, or None if a pattern cannot slide on it."""

MAX_TIED_CUTS = 1024
"""The most ways to cut a torus open, all at equally wide gaps, that are compared. With more, it is cut at its edge."""
WRAP_MARGIN = 48
"""The cells by which an object may lie across the edge of a torus, and still be counted in the census."""
MAX_CENSUS_PERIOD = 256
"""The longest period that an object may have, and still be counted in the census."""


class _Snapshots:
    """The hash and the place of a world's cells at each step so far. Steps count from 0."""

    def __init__(self, sides: SlidingSides, reach: int) -> None:
        self._sides = sides
        self._reach = reach
        self.digests: list[bytes] = []
        self._origins: list[tuple[int, ...]] = []
        self._steps_by_state: dict[tuple[bytes, int], list[int]] = {}

    def add(self, cells: Array, origin: tuple[int, ...], turn: int) -> int | None:
        """Record the next step, and return the latest earlier step that it repeats, if there is one.

        `turn` is the step of the rule's own cycle, which must be the same too.
        """
        step = len(self.digests)
        digest = hashlib.blake2b(repr(cells.shape).encode() + cells.tobytes(), digest_size=16).digest()
        self.digests.append(digest)
        self._origins.append(origin)
        same_steps = self._steps_by_state.setdefault((digest, turn), [])
        for earlier in reversed(same_steps):
            if self.displacement(earlier, step) is not None:
                return earlier
        same_steps.append(step)
        return None

    def displacement(self, earlier: int, later: int) -> tuple[int, ...] | None:
        """Return how far the cells moved between two steps, or None if they differ or could not have got there."""
        if self.digests[earlier] != self.digests[later]:
            return None
        axes = zip(self._origins[earlier], self._origins[later], self._sides, strict=True)
        displacement = tuple(_shortest_way_round(end - start, side) for start, end, side in axes)
        is_within_light_speed = max(map(abs, displacement)) <= (later - earlier) * self._reach
        return displacement if is_within_light_speed else None

    def period_from(self, first: int, background_period: int) -> int:
        """Return the period of the cells, given that the last step repeats step `first`.

        Under a rule of several steps, the cells may come round before the rule does.
        """
        last = len(self.digests) - 1
        for period in divisors(last - first)[:-1]:
            if period % background_period == 0:
                displacements = {self.displacement(step, step + period) for step in range(first, last - period + 1)}
                if len(displacements) == 1 and None not in displacements:
                    return period
        return last - first


def identify_bounded(world: Discrete, pause: Pause) -> Identity:
    """Run a bounded world until it repeats, and say what it is. This advances the world."""
    rule = world.recipe.rule
    rule_cycle = rule.steps_in_cycle if isinstance(rule, CellRule) else 1
    background_period = rule.background_period if isinstance(rule, CellRule) else 1
    start = world.copy()
    sides = _sliding_sides(world)
    snapshots = _Snapshots(sides, world.reach)
    while True:
        cells, origin = _cut_open(world, sides)
        first_step = snapshots.add(cells, origin, world.generation % rule_cycle)
        if first_step is not None:
            break
        pause()
        world.step()

    settled_at = start.generation + first_step
    if len(set(snapshots.digests[first_step:])) == 1 and not cells.any():
        return Identity("dies", settled_at=settled_at)
    period = snapshots.period_from(first_step, background_period)
    displacement = snapshots.displacement(0, period) if first_step == 0 else None
    # There may be no time left for the details, and then the bare answer is given.
    if displacement is not None:
        with suppress(GivenUpError):
            return _describe_periodic(start, Pattern.of(cells, origin), period, displacement, pause)
        return Identity.moving(period, displacement)
    census = None
    with suppress(GivenUpError):
        census = _take_census(world, sides, pause)
    return Identity("settles", period, settled_at=settled_at, census=census)


def _shortest_way_round(distance: int, side: int | None) -> int:
    if not side:
        return int(distance)
    return int((distance + side // 2) % side - side // 2)


def _sliding_sides(world: Discrete) -> SlidingSides:
    """Find the axes along which every place is like every other, so that a pattern runs the same if it is moved."""
    if not isinstance(world, PatternWorld):  # Then it is a single row of cells.
        is_ring = world.recipe.values["edge"] == "wrap"
        return [world.recipe.size.width if is_ring else None]
    if not world.rule.is_uniform:
        return [None] * len(world.grid.size)
    is_torus = world.grid.kind == TORUS and not any(world.grid.shifts)
    return [side if is_torus or side == 0 else None for side in world.grid.size]


def _whole_state(world: Discrete) -> tuple[Array, tuple[int, ...]]:
    """Return all that a world's future depends on, as an array, and the place of its corner."""
    if isinstance(world, PatternWorld):
        spans = list(Region.centred(world.grid.size).spans)
        for axis, side in enumerate(world.grid.size):
            if side == 0:  # The axis is endless, so only the stretch with live cells is taken.
                spans[axis] = world.bounds.spans[axis]
        region = Region.of_spans(spans)
        return world.region(region), region.origin
    cells = world.cells()
    if isinstance(world, Reversible) and world.recipe.rule.reversible:
        # The future depends on the previous row too. It is packed into each cell as a second digit.
        world.reverse()
        cells = cells + world.states * world.cells()
        world.reverse()
    return cells, (0,)


def _cut_open(world: Discrete, sides: SlidingSides) -> tuple[Array, tuple[int, ...]]:
    """Return a world's state, rolled to begin after its widest gaps, and the place at which it then begins.

    Where several gaps are equally wide, the cut that gives the least bytes is chosen.
    """
    cells, origin = _whole_state(world)
    # Places are in the order (x, y), and an array's axes are in the opposite order.
    cuts_by_axis = [
        _ends_of_widest_gaps(cells, cells.ndim - 1 - axis) if side else [0] for axis, side in enumerate(sides)
    ]
    if math.prod(map(len, cuts_by_axis)) > MAX_TIED_CUTS:
        cuts_by_axis = [[0]] * cells.ndim
    candidates = ((_roll_to(cells, cut), cut) for cut in product(*cuts_by_axis))
    rolled, cut = min(candidates, key=lambda candidate: candidate[0].tobytes())
    return rolled, tuple(map(operator.add, origin, cut))


def _roll_to(cells: Array, place: tuple[int, ...]) -> Array:
    return np.roll(cells, [-distance for distance in reversed(place)], tuple(range(cells.ndim)))


def _ends_of_widest_gaps(cells: Array, array_axis: int) -> list[int]:
    """List the indices along an axis that wraps, at which live cells begin again after one of the widest gaps."""
    other_axes = tuple(axis for axis in range(cells.ndim) if axis != array_axis)
    occupied = np.flatnonzero(cells.any(axis=other_axes))
    length = cells.shape[array_axis]
    if len(occupied) in (0, length):
        return [0]
    gaps_before = np.diff(occupied, prepend=occupied[-1] - length)
    return list(occupied[gaps_before == gaps_before.max()].tolist())


def _describe_periodic(
    world: Discrete, shape: Pattern, period: int, displacement: tuple[int, ...], pause: Pause
) -> Identity:
    """Work out the details of a world that repeats from its start. This may advance the world.

    If it runs the same with no edges, it has all the details that it has there. Otherwise it has only its heat.
    """
    if isinstance(world, PatternWorld) and world.rule.has_objects:
        rule = world.rule
        cycle = find_cycle(shape, rule.with_grid(None), math.lcm(period, rule.steps_in_cycle), world.generation, pause)
        if cycle and cycle.period == period and cycle.displacement == displacement:
            identity = Identity.of(cycle, pause)
            # The range of rules was found on the endless plane. If the grid is so small that the pattern can see itself
            # round the back, it may well run differently there under the other rules of that range.
            needed_sides = cycle.sizes.max(axis=0) + 2 * rule.reach
            if any(0 < side < needed for side, needed in zip(world.grid.size, needed_sides, strict=True)):
                return replace(identity, min_rule=None, max_rule=None)
            return identity
    return replace(Identity.moving(period, displacement), heat=_measure_heat(world, period, pause))


def _measure_heat(world: Discrete, period: int, pause: Pause) -> float:
    """Step a world through one period, and return the mean number of cells that change in a generation."""
    changes = 0
    for _ in range(period):
        before = Pattern.of(*_whole_state(world))
        pause()
        world.step()
        after = Pattern.of(*_whole_state(world))
        box = before.bounds | after.bounds
        # The remainder drops the previous row of a reversible world.
        changes += int(np.count_nonzero(before.within(box) % world.states != after.within(box) % world.states))
    return changes / period


def _take_census(world: Discrete, sides: SlidingSides, pause: Pause) -> dict[str, int] | None:
    """Count the objects of a world that has settled, or return None if any could not stand alone on an endless plane.

    The world is watched for ever longer *windows* of generations. The cells that were ever alive in one fall into
    separate *clusters*, as `tca.objects.settling` explains. The count is made once the clusters that repeat account for
    all the world's cells. A torus is given a margin of cells from its far side, so that an object that lies across an
    edge is seen whole.
    """
    rule = world.recipe.rule
    if not isinstance(rule, CellRule) or not rule.has_objects or 0 in sides:
        return None
    recogniser = Recogniser(rule.with_grid(None), pause)
    world.step(-world.generation % rule.steps_in_cycle)  # A window begins where the rule's own cycle does.
    first_cells = world.cells()
    margins = [WRAP_MARGIN if side else 0 for side in sides]
    padding = [(margin, margin) for margin in reversed(margins)]
    padded_states = np.pad(first_cells, padding, "wrap")
    was_ever_alive = first_cells > 0
    window = beat_of(rule)
    for step in range(1, MAX_CENSUS_PERIOD + 1):
        pause()
        world.step()
        was_ever_alive |= world.cells() > 0
        if step == window:
            indices = np.argwhere(np.pad(was_ever_alive, padding, "wrap"))
            envelope = Envelope(window, indices[:, ::-1] - margins, padded_states[tuple(indices.T)])
            clusters = _repeating_clusters(recogniser, envelope, first_cells.shape[::-1])
            if sum(cluster.cycle.populations[0] for cluster in clusters) == np.count_nonzero(first_cells):
                return census_of(specimen for cluster in clusters for specimen in cluster.specimens)
            window *= 2
    return None


def _repeating_clusters(recogniser: Recogniser, envelope: Envelope, size: tuple[int, ...]) -> list[Cluster]:
    """List the clusters that repeat, and whose first cell is inside the world. The margin has only copies."""
    groups = recogniser.find_groups(envelope)
    anchors = envelope.places[groups.anchors]
    is_inside = ((anchors >= 0) & (anchors < size)).all(axis=1)
    has_live_cells = groups.anchors >= 0
    clusters = []
    for index in np.flatnonzero(is_inside & has_live_cells).tolist():
        if cluster := recogniser.recognise_cluster(envelope, groups, index):
            clusters.append(cluster)
    return clusters
