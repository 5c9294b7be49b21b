"""Identifies a world that has edges, or is a ring or a torus, by waiting until all its cells come back."""

import hashlib
import math
import operator
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np

from tca.objects.cycles.cycle import cycle_of
from tca.objects.cycles.periods import divisors
from tca.objects.identify.identity import Identity, census_of
from tca.objects.pause import GivenUpError, Pause
from tca.objects.settling.ash import Recogniser
from tca.objects.settling.soup_runners import beat_of
from tca.sim.arrays import Array
from tca.sim.discrete.engines.soup_runner import Envelope
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.protocols import Discrete, Reversible

MOST_TIES = 1024
"""Ways to cut a torus open that look equally good."""
MARGIN, LONGEST_WINDOW = 48, 256
"""For the census: how far an object may lie across an edge, and the longest period that it may have."""


def identify_bounded(world: Discrete, pause: Pause) -> Identity:
    rule = world.recipe.rule
    start = world.copy()
    sides = _sliding_sides(world)
    cycle, shortest = (rule.cycle, rule.background_period) if isinstance(rule, CellRule) else (1, 1)
    history: list[tuple[bytes, tuple[int, ...]]] = []
    seen: dict[tuple[bytes, int], list[int]] = {}

    def move(first: int, last: int) -> tuple[int, ...] | None:
        """Between two steps of the history. None unless the cells are the same, and could have got there."""
        (before, origin), (after, end) = history[first], history[last]
        way = tuple(map(_nearest, map(operator.sub, end, origin), sides))
        return way if before == after and max(map(abs, way)) <= (last - first) * world.reach else None

    while True:
        cells, origin = _cut_open(world, sides)
        last = len(history)
        digest = hashlib.blake2b(repr(cells.shape).encode() + cells.tobytes(), digest_size=16).digest()
        history.append((digest, origin))
        steps = seen.setdefault((digest, world.generation % cycle), [])
        if (first := next((step for step in reversed(steps) if move(step, last)), None)) is not None:
            break
        steps.append(last)
        pause()
        world.step()

    def repeats_after(period: int) -> bool:
        """Under a rule of several steps, the cells may come round before the rule does."""
        ways = {move(step, step + period) for step in range(first, last - period + 1)}
        return len(ways) == 1 and None not in ways

    period = next(steps for steps in divisors(last - first) if steps % shortest == 0 and repeats_after(steps))
    if len({history[step][0] for step in range(first, last)}) == 1 and not cells.any():
        return Identity("dies", settled_at=start.generation + first)
    way = move(0, period) if first == 0 else None
    found = Identity.moving(period, way) if way else Identity("settles", period, settled_at=start.generation + first)
    with suppress(GivenUpError):  # There may be no time for the details.
        found = (
            _periodic(start, Pattern.of(cells, origin), period, way, pause)
            if way
            else replace(found, census=_census(world, sides, pause))
        )
    return found


def _nearest(way: int, side: int | None) -> int:
    return int((way + side // 2) % side - side // 2 if side else way)


def _sliding_sides(world: Discrete) -> list[int | None]:
    """For each axis along which every place is like every other, its length, or 0 if it is endless."""
    if not isinstance(world, PatternWorld):
        return [world.recipe.size.width if world.recipe.values["edge"] == "wrap" else None]
    if not world.rule.is_uniform:
        return [None] * len(world.grid.size)
    is_torus = world.grid.kind == "T" and not any(world.grid.shifts)
    return [side if is_torus or not side else None for side in world.grid.size]


def _cells(world: Discrete) -> tuple[Array, tuple[int, ...]]:
    """All that the future depends on, and its corner."""
    if isinstance(world, PatternWorld):
        spans = Region.centred(world.grid.size).spans
        if not all(world.grid.size):
            spans = [own if own[1] > own[0] else used for own, used in zip(spans, world.bounds.spans, strict=True)]
        region = Region.of_spans(spans)
        return world.region(region), region.origin
    cells = world.cells()
    if isinstance(world, Reversible) and world.recipe.rule.reversible:
        world.reverse()
        cells = cells + world.states * world.cells()
        world.reverse()
    return cells, (0,)


def _cut_open(world: Discrete, sides: list[int | None]) -> tuple[Array, tuple[int, ...]]:
    """The same wherever the pattern has slid to. A ring or a torus is cut open at its widest gap."""
    cells, origin = _cells(world)
    axes = tuple(range(cells.ndim))
    cuts = [[0] if not side else _after_gaps(cells, cells.ndim - 1 - axis) for axis, side in enumerate(sides)]
    places = list(product(*cuts)) if math.prod(map(len, cuts)) <= MOST_TIES else [(0,) * cells.ndim]
    rolled = ((np.roll(cells, [-at for at in reversed(place)], axes), place) for place in places)
    cells, place = min(rolled, key=lambda pair: pair[0].tobytes())
    return cells, tuple(map(operator.add, origin, place))


def _after_gaps(cells: Array, axis: int) -> list[int]:
    used = np.flatnonzero(cells.any(axis=tuple(other for other in range(cells.ndim) if other != axis)))
    if len(used) in (0, cells.shape[axis]):
        return [0]
    gaps = np.diff(used, prepend=used[-1] - cells.shape[axis])
    return list(used[gaps == gaps.max()].tolist())


def _periodic(world: Discrete, shape: Pattern, period: int, way: tuple[int, ...], pause: Pause) -> Identity:
    """If it runs the same with no edges, it has all the details that it has there."""
    changes = 0
    if isinstance(world, PatternWorld) and (rule := world.rule).has_objects:
        sizes = world.grid.size
        cycle = cycle_of(shape, rule.on(None), math.lcm(period, rule.cycle), world.generation, pause)
        if cycle and (cycle.period, cycle.displacement) == (period, way):
            largest = cycle.sizes.max(axis=0)
            identity = Identity.of(cycle, pause)
            # In other rules, a pattern that can see itself round the back of its grid may well run differently.
            is_roomy = all(not side or side >= most + 2 * rule.reach for side, most in zip(sizes, largest, strict=True))
            return identity if is_roomy else replace(identity, min_rule=None, max_rule=None)
    for _ in range(period):
        before = Pattern.of(*_cells(world))
        pause()
        world.step()
        box = before.bounds | (after := Pattern.of(*_cells(world))).bounds
        changes += int(np.count_nonzero(before.within(box) % world.states != after.within(box) % world.states))
    return replace(Identity.moving(period, way), heat=changes / period)


def _census(world: Discrete, sides: list[int | None], pause: Pause) -> dict[str, int] | None:
    """None if any object could not stand by itself on an endless plane."""
    rule = world.recipe.rule
    if not isinstance(rule, CellRule) or not rule.has_objects or 0 in sides:
        return None
    recogniser = Recogniser(rule.on(None), pause)
    window = beat_of(rule)
    world.step(-world.generation % rule.cycle)
    first = world.cells()
    margins = [(MARGIN, MARGIN) if side else (0, 0) for side in reversed(sides)]
    states = np.pad(first, margins, "wrap")
    seen = first > 0
    corner = [low for low, _ in reversed(margins)]
    for step in range(1, LONGEST_WINDOW + 1):
        pause()
        world.step()
        seen |= world.cells() > 0
        if step == window:
            places = np.argwhere(np.pad(seen, margins, "wrap"))
            envelope = Envelope(window, places[:, ::-1] - corner, states[tuple(places.T)])
            groups = recogniser.groups(envelope)
            anchors = envelope.places[groups.anchors]
            is_inside = ((anchors >= 0) & (anchors < first.shape[::-1])).all(axis=1)
            inside = np.flatnonzero(is_inside & (groups.anchors >= 0)).tolist()
            clusters = [cluster for index in inside if (cluster := recogniser.cluster(envelope, groups, index))]
            cells = sum(cluster.cycle.populations[0] for cluster in clusters)
            if cells == np.count_nonzero(first):
                return census_of(specimen for cluster in clusters for specimen in cluster.specimens)
            window += window
    return None
