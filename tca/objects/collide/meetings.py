"""Lists the distinct ways in which two periodic patterns can meet.

A way is a course: an orientation, a lane and a timing. It is given as the two patterns, in the last generation before
they come near enough to touch one cell. Two courses are the same if those cells are, when turned or mirrored.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.objects.cycles.cycle import Cycle
from tca.objects.cycles.orientations import Orientation, image_of, orientations_of, turned
from tca.sim.arrays import Array, convolved
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.region import Region

LONGEST_SPAN, LONGEST_SIDE, MOST_WORK = 10_000, 1000, 2 * 10**9
"""The generations in which both come round; the cells along a side; and the offsets that are looked at."""
UNTURNED: Orientation = ((1, 0), (0, 1))


class Track(NamedTuple):
    """A periodic pattern in one orientation. It slides with its rule, so that every phase can begin a run."""

    phases: list[Pattern]
    shift: Array
    shapes: Array
    """A number for each phase, which is the same for the same cells anywhere."""
    corners: Array

    @classmethod
    def of(cls, cycle: Cycle, orientation: Orientation, numbers: dict[Pattern, int]) -> "Track":
        phases = [image_of(cycle.at(step), orientation, cycle.rule.stride) for step in range(cycle.length)]
        phases = [phase.moved((step * cycle.rule.slide,) * 2) for step, phase in enumerate(phases)]
        shift = np.array(turned(cycle.shift, orientation)) + cycle.length * cycle.rule.slide
        shapes = [numbers.setdefault(cycle.rule.near_origin(phase), len(numbers)) for phase in phases]
        corners = [phase.origin for phase in phases]
        return cls(phases, shift, np.array(shapes), np.array(corners))

    def at(self, steps: Array) -> tuple[Array, Array]:
        """The phase after each of these, and its corner."""
        turns, phases = np.divmod(steps, len(self.phases))
        return phases, self.corners[phases] + np.multiply.outer(turns, self.shift)


def meetings(ship: Cycle, target: Cycle) -> Iterator[Pattern]:
    """The target keeps its orientation. Some of these pass each other unharmed.

    A lead is how many phases the ship is ahead of the target.
    """
    rule = ship.rule
    orientations = orientations_of(rule)
    span = math.lcm(ship.length, target.length)
    sides = ship.sizes.max(axis=0) + target.sizes.max(axis=0) + 8 * rule.reach
    work = len(orientations) * ship.length * target.length * int(sides.prod())
    if span > LONGEST_SPAN or sides.max() > LONGEST_SIDE or work > MOST_WORK:
        raise TcaError("these patterns are too large, or their periods too long, to try every collision")
    numbers = dict[Pattern, int]()
    ships, targets = ({each: Track.of(cycle, each, numbers) for each in orientations} for cycle in (ship, target))
    square = Pattern.rectangle(Region.box(0, 0, 1, 1).grown(2 * rule.reach))
    near = Pattern.listed(np.concatenate([square.transformed(each).places for each in orientations]))
    still = targets[UNTURNED]
    zones = [convolved(phase.array > 0, near.array) > 0 for phase in still.phases]
    every = rule.slide or rule.cycle
    distinct = {frozenset(track.shapes[::every].tolist()): each for each, track in reversed(ships.items())}
    seen = set[int]()
    leads = range(0, math.gcd(ship.length, target.length), every)
    for orientation in distinct.values():
        track = ships[orientation]
        drift = track.shift * (span // ship.length) - still.shift * (span // target.length)
        if not drift.any():
            continue
        contacts = [_first_contacts(track, lead, still, zones, span, drift) for lead in leads]
        steps, offsets = map(np.concatenate, zip(*contacts, strict=True))
        lead = np.repeat(leads, [len(each) for each, _ in contacts])
        fits = ~(offsets % rule.stride).any(axis=1)
        steps, offsets, lead = steps[fits], offsets[fits], lead[fits]
        steps = (steps - 1) // every * every
        slid = lead[:, None] * rule.slide  # That part of an offset does not turn.
        moves = {each: (offsets + slid) @ np.transpose(each) - slid for each in orientations}
        images = (_keys(ships[_after(orientation, o)], steps + lead, moves[o], targets[o], steps) for o in orientations)
        keys, firsts = np.unique(np.min(list(images), axis=0), return_index=True)
        new = np.sort(firsts[[key not in seen for key in keys.tolist()]])
        seen.update(keys.tolist())
        (phases, corners), (own_phases, own_corners) = track.at((steps + lead)[new]), still.at(steps[new])
        corners += offsets[new] - own_corners + still.corners[own_phases]
        for phase, corner, own_phase in zip(phases.tolist(), corners.tolist(), own_phases.tolist(), strict=True):
            yield still.phases[own_phase] | track.phases[phase].moved_to(corner)


def _after(first: Orientation, second: Orientation) -> Orientation:
    (a, c), (b, d) = (turned(column, second) for column in zip(*first, strict=True))
    return (a, b), (c, d)


def _first_contacts(
    ship: Track, lead: int, target: Track, zones: list[Array], span: int, drift: Array
) -> tuple[Array, Array]:
    """For each course, a step and an offset of the ship at which it is first in the zone round the target.

    Offsets that differ by the `drift` of one `span` are one course, a span sooner or later.
    """
    (phases, corners), (own_phases, own_corners) = ship.at(np.arange(span) + lead), target.at(np.arange(span))
    margin = (len(zones[0]) - target.phases[0].bounds.height) // 2
    found = []
    for phase, own_phase, apart in zip(phases, own_phases, own_corners - corners - margin, strict=True):
        cells = ship.phases[phase].array[::-1, ::-1] > 0
        found.append(np.argwhere(convolved(cells, zones[own_phase]))[:, ::-1] + 1 - cells.shape[::-1] + apart)
    steps = np.repeat(np.arange(span), list(map(len, found)))
    offsets = np.concatenate(found)
    spans = offsets @ drift // (drift @ drift)
    courses = (offsets - np.outer(spans, drift)) @ (1, 2**32)
    order = np.argsort(steps + spans * span, kind="stable")
    firsts = order[np.unique(courses[order], return_index=True)[1]]
    return steps[firsts], offsets[firsts]


def _keys(ship: Track, ship_steps: Array, offsets: Array, target: Track, steps: Array) -> Array:
    """One number for each pair of shapes and the way from one to the other, whichever is named first."""
    (phases, corners), (own_phases, own_corners) = ship.at(ship_steps), target.at(steps)
    first, second = ship.shapes[phases], target.shapes[own_phases]
    apart = (corners + offsets - own_corners) @ (1, 2**13)
    return np.asarray(np.minimum((first << 18 | second) * 2**26 + apart, (second << 18 | first) * 2**26 - apart))
