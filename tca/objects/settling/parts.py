"""Splits any pattern into its objects, and finds the copies of one pattern in another.

A pattern is watched for a *window* of generations, which is counted in *beats*. Under most rules, a beat is 12
generations. The cells that are alive in that time fall into separate *clusters*, and each cluster that repeats is split
into objects.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from tca.errors import TcaError
from tca.objects.cycles.cycle import find_cycle
from tca.objects.cycles.groups import groups_of
from tca.objects.cycles.separation import LabelledCells, Splitter
from tca.objects.cycles.specimen import Specimen
from tca.objects.pause import Pause, never_stop
from tca.objects.settling.soup_runners import beat_of, soup_runner_for
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

Part: TypeAlias = tuple[Pattern, Specimen | None]
"""Some cells of a pattern, and the kind of object that they are, or None if they do not repeat."""

SHORT_WINDOW_BEATS = (10, 1)
"""The lengths, in beats, of the windows that tell apart objects that are about to meet."""
WINDOW_BEATS = (80, *SHORT_WINDOW_BEATS)
"""The lengths, in beats, of the windows in which a pattern is watched, in the order that they are tried."""
SPARK_WINDOW_BEATS = SHORT_WINDOW_BEATS[0]
MAX_SPARK_DISTANCE = 8
"""How far from a spaceship its dying sparks may lie, in multiples of the rule's reach."""

MAX_POPULATION = 2**22
"""The most live cells of a pattern that is taken apart or searched."""
MAX_BOX_VOLUME = 2**22
"""The most cells in the box of a cluster that is run alone, or of a pattern that is searched for."""
MAX_WORK_PER_CLUSTER = 10**7
"""How many cells may be stepped to see whether one cluster repeats."""
KEY_BITS = 60
"""The bits that the coordinates of a place share, when the place is packed into one integer to be sorted."""
KEY_WEIGHTS_2D = np.array([1, 2**32])
"""The weights of x and y that pack a 2D place into one integer, so that integers sort in reading order."""


def _checked_live_cells(cells: Pattern) -> tuple[Array, Array]:
    """List a pattern's live cells, counted from its origin, or raise if it is too large to take apart."""
    max_side = 1 << (KEY_BITS // cells.ndim)
    if cells.population > MAX_POPULATION or max(cells.bounds.size) > max_side:
        raise TcaError(f"a pattern to take apart has at most {MAX_POPULATION:,} live cells, and sides of {max_side:,}")
    return cells.live_cells()


def split_into_parts(
    cells: Pattern,
    rule: CellRule,
    generation: int = 0,
    pause: Pause = never_stop,
    windows: Sequence[int] = WINDOW_BEATS,
) -> list[Part]:
    """Split a pattern into its objects, and return them in the reading order of their boxes.

    Cells that repeat together for a long window are taken first, so that an oscillator keeps its loose parts. Objects
    that are about to meet are told apart in a shorter one. A last pass joins ships to the sparks that trail them.
    What never repeats comes in clusters.
    """
    remaining = Pattern.from_places(*_checked_live_cells(cells))  # The work is done with the pattern's origin at 0.
    finder = _ObjectFinder(rule, generation, pause)
    parts: list[Part] = []
    for window, distance in _passes(rule, windows):
        if not remaining.population:
            break
        objects, remaining = finder.take_objects(remaining, window, distance)
        parts += objects
    for cluster in _clusters(remaining.places, remaining.states, 2 * rule.reach):
        parts.append((Pattern.from_places(cluster.places, cluster.states), None))

    parts = [(part.moved(cells.origin), specimen) for part, specimen in parts]
    return sorted(parts, key=lambda part: part[0].origin[::-1])


def _passes(rule: CellRule, windows: Sequence[int]) -> list[tuple[int, int]]:
    """List each pass as the generations that it watches for, and the distance within which cells are one cluster."""
    if not rule.has_objects:
        return []
    beat = beat_of(rule)
    passes = [(beats * beat, 2 * rule.reach) for beats in windows]
    if rule.ndim == 2:
        passes.append((SPARK_WINDOW_BEATS * beat, MAX_SPARK_DISTANCE * rule.reach))
    return passes


class _ObjectFinder:
    """Takes the clusters that repeat out of patterns, which are all under one rule and at one generation."""

    def __init__(self, rule: CellRule, generation: int, pause: Pause) -> None:
        self._rule = rule
        self._generation = generation
        self._pause = pause
        self._splitter = Splitter(rule, pause)

    def take_objects(self, cells: Pattern, window: int, distance: int) -> tuple[list[Part], Pattern]:
        """Watch cells for a window. Return the objects of the clusters that repeat, and the cells that are left."""
        runner = soup_runner_for(self._rule, cells, self._pause, self._generation % self._rule.steps_in_cycle)
        envelope = runner.watch_window(window)
        origin_in_envelope = envelope.places[envelope.states > 0].min(axis=0)
        places = envelope.places - origin_in_envelope + cells.origin

        parts: list[Part] = []
        leftover_places = [places[:0]]
        leftover_states = [envelope.states[:0]]
        objects_by_shape: dict[bytes, list[tuple[LabelledCells, Specimen]]] = {}
        for cluster in _clusters(places, envelope.states, distance):
            shape_key = cluster.key()
            if not shape_key or shape_key not in objects_by_shape:  # A cluster with no key cannot be remembered.
                objects_by_shape[shape_key] = self._objects_in(cluster, window)
            objects = objects_by_shape[shape_key]
            first_cell = cluster.places[0]
            for part, specimen in objects:
                parts.append((Pattern.from_places(part.places + first_cell, part.states), specimen))
            if not objects:
                leftover_places.append(cluster.places)
                leftover_states.append(cluster.states)
        return parts, Pattern.from_places(np.concatenate(leftover_places), np.concatenate(leftover_states))

    def _objects_in(self, cluster: LabelledCells, window: int) -> list[tuple[LabelledCells, Specimen]]:
        """Return a cluster's objects, with places that count from its first cell, or none if it does not repeat."""
        shape = Pattern.from_places(cluster.places - cluster.places[0], cluster.states)
        if shape.bounds.volume > MAX_BOX_VOLUME:
            return []
        cycle = find_cycle(shape, self._rule, window, self._generation, self._pause, MAX_WORK_PER_CLUSTER)
        return self._splitter.parts_of(cycle) if cycle else []


def _clusters(places: Array, states: Array, distance: int) -> Iterator[LabelledCells]:
    """Yield the live cells of each cluster, in reading order. Cells of state 0 only serve to join others."""
    if not len(places):
        return
    labels = groups_of(places, states, (distance,) * places.shape[1]).labels
    reading_order = np.lexsort(places.T)
    live = reading_order[states[reading_order] > 0]
    yield from LabelledCells(places[live], states[live], labels[live]).parts()


def find_copies(part: Pattern, whole: Pattern, reach: int) -> list[tuple[int, ...]]:
    """Return the moves that put `part` on the same cells of `whole`, with no other cell in reach, in reading order."""
    if part.ndim != 2 or not 0 < part.bounds.volume <= MAX_BOX_VOLUME:
        raise TcaError(f"a pattern to find needs two dimensions, a live cell, and a box of at most {MAX_BOX_VOLUME:,}")
    places, states = _checked_live_cells(whole)
    keys = places @ KEY_WEIGHTS_2D

    # A copy must match in the part's live cells and in all the empty ones within reach of them.
    is_checked = part.mask_within_reach(reach)
    wanted_states = np.pad(part.array, reach)[is_checked]
    part_places, _ = part.live_cells()
    first_cell = part_places[0]
    key_offsets = (np.argwhere(is_checked)[:, ::-1] - reach - first_cell) @ KEY_WEIGHTS_2D

    # Any live cell of the whole may be the first cell of a copy. The live cells rule out the most, so they come first.
    candidates = np.arange(len(keys))
    for checked in np.argsort(wanted_states == 0, kind="stable"):
        checked_keys = keys[candidates] + key_offsets[checked]
        nearest = keys.searchsorted(checked_keys).clip(max=len(keys) - 1)
        found_states = np.where(keys[nearest] == checked_keys, states[nearest], 0)
        candidates = candidates[found_states == wanted_states[checked]]

    # The origins may be too large for numpy.
    (whole_x, whole_y), (part_x, part_y) = whole.origin, part.origin
    return [(x + whole_x - part_x, y + whole_y - part_y) for x, y in (places[candidates] - first_cell).tolist()]
