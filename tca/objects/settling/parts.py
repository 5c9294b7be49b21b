"""Splits any pattern into its objects, and finds the copies of one pattern in another."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from tca.errors import TcaError
from tca.objects.cycles.cycle import cycle_of
from tca.objects.cycles.groups import groups_of
from tca.objects.cycles.separation import Labelled, Splitter
from tca.objects.cycles.specimen import Specimen
from tca.objects.pause import Pause, carry_on
from tca.objects.settling.soup_runners import beat_of, soup_runner_for
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

Part: TypeAlias = tuple[Pattern, Specimen | None]
"""Some cells, and their kind if they repeat."""
SHORT_WINDOWS = (10, 1)
WINDOWS = (80, *SHORT_WINDOWS)
"""In beats."""
MAX_SPARK_DISTANCE = 8
"""In the rule's reach: how far from a spaceship its dying sparks may lie."""
MOST_CELLS, MOST_WORK, LARGEST_BOX = 2**22, 10**7, 2**22


def _listed(cells: Pattern) -> tuple[Array, Array]:
    widest = 1 << 60 // cells.ndim
    if cells.population > MOST_CELLS or max(cells.bounds.size) > widest:
        raise TcaError(f"a pattern to take apart has at most {MOST_CELLS:,} live cells, and sides of {widest:,}")
    return cells.live_cells()


def parts_of(
    cells: Pattern, rule: CellRule, generation: int = 0, pause: Pause = carry_on, windows: Sequence[int] = WINDOWS
) -> list[Part]:
    """In the reading order of their boxes.

    Cells that repeat together for a long window are taken first, so that an oscillator keeps its loose parts. Objects
    that are about to meet are told apart in a shorter one. A last pass joins ships to the sparks that trail them.
    What never repeats comes in clusters.
    """
    rest = Pattern.listed(*_listed(cells))
    splitter = Splitter(rule, pause)
    parts = list[Part]()
    passes = [(beats * beat_of(rule), 2 * rule.reach) for beats in windows]
    if rule.ndim == 2:
        passes.append((SHORT_WINDOWS[0] * beat_of(rule), MAX_SPARK_DISTANCE * rule.reach))
    for window, distance in passes if rule.has_objects else ():
        if not rest.population:
            break
        envelope = soup_runner_for(rule, rest, pause, generation % rule.cycle).envelope(window)
        known = dict[bytes, list[tuple[Labelled, Specimen]]]()
        left = [Labelled(envelope.places[:0], envelope.states[:0], envelope.states[:0])]
        moved = envelope.places - envelope.places[envelope.states > 0].min(axis=0) + rest.origin
        for cluster in _clusters(moved, envelope.states, distance):
            corner = cluster.places[0]
            if not (key := cluster.key()) or key not in known:
                known[key] = _objects_in(cluster, splitter, rule, window, generation, pause)
            parts += [(Pattern.listed(part.places + corner, part.states), kind) for part, kind in known[key]]
            left += [] if known[key] else [cluster]
        places, states, _ = map(np.concatenate, zip(*left, strict=True))
        rest = Pattern.listed(places, states)
    parts += [(Pattern.listed(*cluster[:2]), None) for cluster in _clusters(rest.places, rest.states, 2 * rule.reach)]
    return sorted(((part.moved(cells.origin), kind) for part, kind in parts), key=lambda part: part[0].origin[::-1])


def _clusters(places: Array, states: Array, distance: int) -> Iterator[Labelled]:
    """The live cells of each, in reading order."""
    if len(places):
        labels = groups_of(places, states, (distance,) * places.shape[1]).labels
        order = np.lexsort(places.T)
        live = order[states[order] > 0]
        yield from Labelled(places[live], states[live], labels[live]).parts()


def _objects_in(
    cluster: Labelled, splitter: Splitter, rule: CellRule, window: int, generation: int, pause: Pause
) -> list[tuple[Labelled, Specimen]]:
    """Their places count from its first cell. There are none if it does not repeat."""
    shape = Pattern.listed(cluster.places - cluster.places[0], cluster.states)
    cycle = shape.bounds.volume <= LARGEST_BOX and cycle_of(shape, rule, window, generation, pause, MOST_WORK)
    return splitter.parts_of(cycle) if cycle else []


def copies_of(part: Pattern, whole: Pattern, reach: int) -> list[tuple[int, ...]]:
    """The moves that put `part` on the same cells of `whole`, with no other cell in reach. In reading order."""
    if part.ndim != 2 or not 0 < part.bounds.volume <= LARGEST_BOX:
        raise TcaError(f"a pattern to find needs two dimensions, a live cell, and a box of at most {LARGEST_BOX:,}")
    places, states = _listed(whole)
    weights = np.array([1, 2**32])
    keys = places @ weights
    around = part.zone(reach)
    offsets = (np.argwhere(around)[:, ::-1] - reach) @ weights
    wanted = np.pad(part.array, reach)[around]
    first = part.live_cells()[0][0]
    candidates = np.arange(len(keys))
    for index in np.argsort(wanted == 0, kind="stable"):
        looked_at = keys[candidates] - first @ weights + offsets[index]
        at = keys.searchsorted(looked_at).clip(max=len(keys) - 1)
        candidates = candidates[states[at] * (keys[at] == looked_at) == wanted[index]]
    moves = (places[candidates] - first).tolist()
    return [tuple(move + a - b for move, a, b in zip(each, whole.origin, part.origin, strict=True)) for each in moves]
