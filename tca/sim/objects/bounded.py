"""Identifies a world that has edges, or is a ring or a torus, by waiting until all its cells come back."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Patterned
from tca.sim.discrete.rule import CellRule
from tca.sim.objects.ash import Envelope, Recogniser
from tca.sim.objects.dishes import beat_of
from tca.sim.objects.identity import Identity, census_of
from tca.sim.objects.shapes import Shape, cycle_of
from tca.sim.protocols import Discrete, Reversible

MOST_TIES = 1024
"""Ways to cut a torus open that look equally good."""
MARGIN, LONGEST_WINDOW = 48, 256
"""For the census: how far an object may lie across an edge, and the longest period that it may have."""


def identify_bounded(world: Discrete, pause: Callable[[], None]) -> Identity:
    rule, start, sides = world.recipe.rule, world.copy(), _sliding_sides(world)
    cycle, reach = (rule.cycle, rule.reach) if isinstance(rule, CellRule) else (1, world.recipe.values["radius"])
    seen: dict[bytes, list[tuple[int, tuple[int, ...]]]] = {}
    while True:
        shape = _shape_of(world, sides)
        key = repr((shape.cells.shape, world.generation % cycle)).encode() + shape.cells.tobytes()
        sightings = seen.setdefault(hashlib.blake2b(key, digest_size=16).digest(), [])
        for generation, origin in reversed(sightings):
            period, way = world.generation - generation, tuple(map(_nearest, np.subtract(shape.origin, origin), sides))
            if max(map(abs, way)) > period * reach:  # Two parts that look alike have changed places.
                continue
            if not shape.cells.any() and period == cycle:
                return Identity("dies", settled_at=generation)
            if generation == start.generation:
                return _periodic(start, shape, period, way, pause)
            return Identity("settles", period, settled_at=generation, census=_census(world, sides, pause))
        sightings.append((world.generation, shape.origin))
        pause()
        world.step()


def _nearest(way: int, side: int | None) -> int:
    return int((way + side // 2) % side - side // 2 if side else way)


def _sliding_sides(world: Discrete) -> list[int | None]:
    """For each axis along which every place is like every other, its length, or 0 if it is endless."""
    if not isinstance(world, Patterned):
        return [world.recipe.size.width if world.recipe.values["edge"] == "wrap" else None]
    is_torus = world.grid.kind == "T" and not any(world.grid.shifts)
    return [side if is_torus or not side else None for side in world.grid.size]


def _cells(world: Discrete) -> tuple[Array, tuple[int, ...]]:
    """All that the future depends on, and its corner."""
    if isinstance(world, Patterned):
        region = world.array_region if all(world.grid.size) else world.bounds
        return world.region(region), region.origin
    cells = world.cells()
    if isinstance(world, Reversible) and world.recipe.rule.reversible:
        world.reverse()
        cells = cells + world.states * world.cells()
        world.reverse()
    return cells, (0,)


def _shape_of(world: Discrete, sides: list[int | None]) -> Shape:
    """The same wherever the pattern has slid to. A ring or a torus is cut open at its widest gap."""
    cells, origin = _cells(world)
    axes = tuple(range(cells.ndim))
    if 0 in sides:
        return Shape(cells, origin)
    cuts = [[0] if not side else _after_gaps(cells, cells.ndim - 1 - axis) for axis, side in enumerate(sides)]
    places = list(product(*cuts)) if math.prod(map(len, cuts)) <= MOST_TIES else [(0,) * cells.ndim]
    rolled = ((np.roll(cells, [-at for at in reversed(place)], axes), place) for place in places)
    return Shape(*min(rolled, key=lambda pair: pair[0].tobytes()))


def _after_gaps(cells: Array, axis: int) -> list[int]:
    used = np.flatnonzero(cells.any(axis=tuple(other for other in range(cells.ndim) if other != axis)))
    if len(used) in (0, cells.shape[axis]):
        return [0]
    gaps = np.diff(used, prepend=used[-1] - cells.shape[axis])
    return list(used[gaps == gaps.max()].tolist())


def _periodic(world: Discrete, shape: Shape, period: int, way: tuple[int, ...], pause: Callable[[], None]) -> Identity:
    """If it runs the same with no edges, it has all the details that it has there."""
    rule, changes = world.recipe.rule, 0
    if isinstance(rule, CellRule) and not rule.needs_edges:
        cycle = cycle_of(Shape.of(*shape), rule.on(None), period, world.generation)
        if cycle and (len(cycle.phases), cycle.shift) == (period, way):
            return Identity.of(cycle, rule.on(None))
    for _ in range(period):
        before = Shape(*_cells(world))
        pause()
        world.step()
        box = before.region | (after := Shape(*_cells(world))).region
        changes += int(np.count_nonzero(before.within(box) % world.states != after.within(box) % world.states))
    return replace(Identity.moving(period if changes else 1, way), heat=changes / period)


def _census(world: Discrete, sides: list[int | None], pause: Callable[[], None]) -> dict[str, int] | None:
    """None if any object could not stand by itself on an endless plane."""
    rule = world.recipe.rule
    if not isinstance(rule, CellRule) or rule.needs_edges or 0 in sides:
        return None
    recogniser, window = Recogniser(rule.on(None)), beat_of(rule)
    world.step(-world.generation % rule.cycle)
    first, margins = world.cells(), [(MARGIN, MARGIN) if side else (0, 0) for side in reversed(sides)]
    states, seen, corner = np.pad(first, margins, "wrap"), first > 0, [low for low, _ in reversed(margins)]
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
            cells = sum(np.count_nonzero(cluster.cycle.phases[0].cells) for cluster in clusters)
            if cells == np.count_nonzero(first):
                return census_of(specimen for cluster in clusters for specimen in cluster.specimens)
            window += window
    return None
