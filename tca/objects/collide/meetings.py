"""Lists the distinct ways in which a spaceship can meet another periodic pattern, its target.

A way is a *course*: an orientation of the ship, a lane and a timing. It is given as the two patterns in the last
generation before they come near enough to touch one cell. For each orientation of the ship:

1. Take each *lead*, which is how many phases the ship is ahead of the target.
2. Both patterns are in their first phases again after a *span* of generations, in which the ship has moved by a
   *drift* as seen from the target. At each step of one span, a convolution gives every *offset* of the ship that puts
   one of its cells in the target's *zone*: the cells that are near enough to share a neighbour with it.
3. Offsets that differ by whole drifts are one course, some spans sooner or later. Only its first contact is taken.
4. Two courses are the same if their cells are, when turned or mirrored or with the two patterns swapped. So each gets
   a key that is the least over all those images, and only the first course with each key is given.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.objects.cycles.cycle import Cycle
from tca.objects.cycles.orientations import UNTURNED, Orientation, composed, image_of, orientations_of, turned
from tca.sim.arrays import Array, convolved
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.region import Region

MAX_SPAN = 10_000
"""The most generations that the two patterns may take to come round together."""
MAX_SIDE = 1000
"""The most cells that the two patterns and the room round them may cover, along either axis."""
MAX_OFFSETS = 2 * 10**9
"""The most offsets that may have to be looked at, over all orientations and pairs of phases."""
ROOM_IN_REACHES = 8
"""The room that those limits allow round the two patterns, as a multiple of the rule's reach."""

# A course's key packs two shape numbers and an offset into one int64. The limits above make these fields wide enough.
SHAPE_BITS = 18
AXIS_BITS = 13
OFFSET_BITS = 2 * AXIS_BITS


class Track(NamedTuple):
    """A periodic pattern in one orientation.

    A rule *slides* if each of its steps is the last one moved diagonally, as with Margolus blocks. Under such a rule,
    each phase is moved to where it would be at generation 0, so that any can begin a run.
    """

    phases: list[Pattern]
    shift: Array
    """The distance that the pattern moves in going through all its phases."""
    shape_numbers: Array
    """A number for each phase, which is equal for equal cells anywhere, in this track or another."""
    corners: Array
    """The corner of each phase's box."""

    @classmethod
    def of(cls, cycle: Cycle, orientation: Orientation, numbers_by_shape: dict[Pattern, int]) -> "Track":
        """Turn a cycle. Any shape that `numbers_by_shape` lacks is added to it, with the next number."""
        rule = cycle.rule
        phases = []
        shape_numbers = []
        for step in range(cycle.length):
            slid = step * rule.slide
            phase = image_of(cycle.at(step), orientation, rule.stride).moved((slid, slid))
            phases.append(phase)
            shape_numbers.append(numbers_by_shape.setdefault(rule.near_origin(phase), len(numbers_by_shape)))
        shift = np.array(turned(cycle.shift, orientation)) + cycle.length * rule.slide
        return cls(phases, shift, np.array(shape_numbers), np.array([phase.origin for phase in phases]))

    def at(self, steps: Array) -> tuple[Array, Array]:
        """Return the index of the phase after each of these numbers of steps, and the corner of its box then."""
        rounds, phases = np.divmod(steps, len(self.phases))
        return phases, self.corners[phases] + np.multiply.outer(rounds, self.shift)


class Courses(NamedTuple):
    """Some courses of one track of the ship, as arrays with an entry for each."""

    steps: Array
    """The steps that the target has taken along its track."""
    leads: Array
    """The steps by which the ship is further along its own track than the target is."""
    offsets: Array
    """The (x, y) by which the ship's whole track is moved."""

    def only(self, chosen: Array) -> "Courses":
        return Courses(self.steps[chosen], self.leads[chosen], self.offsets[chosen])


def meetings(ship: Cycle, target: Cycle) -> Iterator[Pattern]:
    """Yield the two patterns together, just before each distinct meeting. The target keeps its orientation.

    Some of these only pass close by, and leave each other unharmed.
    """
    _refuse_if_too_large(ship, target)
    return _CourseFinder(ship, target).meetings()


def _refuse_if_too_large(ship: Cycle, target: Cycle) -> None:
    rule = ship.rule
    sides = ship.sizes.max(axis=0) + target.sizes.max(axis=0) + ROOM_IN_REACHES * rule.reach
    offset_count = len(orientations_of(rule)) * ship.length * target.length * int(sides.prod())
    if math.lcm(ship.length, target.length) > MAX_SPAN or sides.max() > MAX_SIDE or offset_count > MAX_OFFSETS:
        raise TcaError("these patterns are too large, or their periods too long, to try every collision")


class _CourseFinder:
    """The tracks of one ship and one target in every orientation, and the search for the courses between them."""

    def __init__(self, ship: Cycle, target: Cycle) -> None:
        rule = ship.rule
        self._rule = rule
        self._orientations = orientations_of(rule)
        self._span = math.lcm(ship.length, target.length)
        self._start_interval = rule.slide or rule.steps_in_cycle
        """The steps between the phases that can begin a run, which are those at the start of the rule's own cycle."""
        self._leads = range(0, math.gcd(ship.length, target.length), self._start_interval)

        numbers_by_shape: dict[Pattern, int] = {}
        self._ship_tracks = {turn: Track.of(ship, turn, numbers_by_shape) for turn in self._orientations}
        self._target_tracks = {turn: Track.of(target, turn, numbers_by_shape) for turn in self._orientations}
        self._target = self._target_tracks[UNTURNED]

        # Cells within twice the reach share a neighbour. The square is turned every way, so that zones are symmetric.
        square = Pattern.rectangle(Region.box(0, 0, 1, 1).grown(2 * rule.reach))
        nearby = Pattern.from_places(np.concatenate([square.transformed(turn).places for turn in self._orientations]))
        self._zones = [convolved(phase.array > 0, nearby.array) > 0 for phase in self._target.phases]
        self._zone_margin = (len(self._zones[0]) - self._target.phases[0].bounds.height) // 2

    def meetings(self) -> Iterator[Pattern]:
        keys_seen: set[int] = set()
        for orientation in self._distinct_ship_orientations():
            ship = self._ship_tracks[orientation]
            drift = self._distance_in_span(ship) - self._distance_in_span(self._target)
            if not drift.any():  # The two fly side by side, and never meet.
                continue
            courses = self._courses_before_contact(ship, drift)
            keys, first_indices = np.unique(self._symmetric_keys(orientation, courses), return_index=True)
            is_new = [key not in keys_seen for key in keys.tolist()]
            keys_seen.update(keys.tolist())
            yield from self._patterns_of(ship, courses.only(np.sort(first_indices[is_new])))

    def _distinct_ship_orientations(self) -> list[Orientation]:
        """List one orientation for each different set of phases. A glider's mirror image is only a later phase."""
        by_shapes = {}
        for orientation in reversed(self._orientations):  # So that the first of each set is the one that stays.
            shape_numbers = self._ship_tracks[orientation].shape_numbers[:: self._start_interval]
            by_shapes[frozenset(shape_numbers.tolist())] = orientation
        return list(by_shapes.values())

    def _distance_in_span(self, track: Track) -> Array:
        return track.shift * (self._span // len(track.phases))

    def _courses_before_contact(self, ship: Track, drift: Array) -> Courses:
        """Find every course of one track of the ship, each at the last step before contact that can begin a run."""
        steps_by_lead = []
        offsets_by_lead = []
        for lead in self._leads:
            steps, offsets = self._first_contacts(ship, lead, drift)
            steps_by_lead.append(steps)
            offsets_by_lead.append(offsets)
        contact_steps = np.concatenate(steps_by_lead)
        start_steps = (contact_steps - 1) // self._start_interval * self._start_interval
        leads = np.repeat(self._leads, [len(steps) for steps in steps_by_lead])
        offsets = np.concatenate(offsets_by_lead)
        is_by_whole_blocks = ~(offsets % self._rule.stride).any(axis=1)
        return Courses(start_steps, leads, offsets).only(is_by_whole_blocks)

    def _first_contacts(self, ship: Track, lead: int, drift: Array) -> tuple[Array, Array]:
        """Return a step and an offset for each course with this lead, at which the ship first enters the zone."""
        steps, offsets = self._all_contacts(ship, lead)
        # Take the whole drifts out of each offset. What is left names its course, and each drift is a span of time.
        # With a drift of (1, 1), a contact at offset (5, 3) is on the course of offset (1, -1), four spans later.
        spans = (offsets @ drift) // (drift @ drift)
        course_numbers = (offsets - np.outer(spans, drift)) @ (1, 2**32)
        earliest_first = np.argsort(steps + spans * self._span, kind="stable")
        _, first_of_each_course = np.unique(course_numbers[earliest_first], return_index=True)
        chosen = earliest_first[first_of_each_course]
        return steps[chosen], offsets[chosen]

    def _all_contacts(self, ship: Track, lead: int) -> tuple[Array, Array]:
        """Return every step of one span and offset at which the ship has a cell in the target's zone."""
        steps = np.arange(self._span)
        ship_phases, ship_corners = ship.at(steps + lead)
        target_phases, target_corners = self._target.at(steps)
        offsets_to_zone = target_corners - self._zone_margin - ship_corners
        offsets_by_step = []
        for ship_phase, target_phase, offset_to_zone in zip(ship_phases, target_phases, offsets_to_zone, strict=True):
            # Convolving with the ship turned by half a circle slides it over the zone. At index 0, the ship's last cell
            # is on the zone's first.
            flipped_ship = ship.phases[ship_phase].array[::-1, ::-1] > 0
            overlaps = np.argwhere(convolved(flipped_ship, self._zones[target_phase]))[:, ::-1]
            ship_size = flipped_ship.shape[::-1]
            offsets_by_step.append(overlaps + 1 - ship_size + offset_to_zone)
        return np.repeat(steps, list(map(len, offsets_by_step))), np.concatenate(offsets_by_step)

    def _symmetric_keys(self, ship_orientation: Orientation, courses: Courses) -> Array:
        """Give each course a key, which is equal for courses that are turns or reflections of each other."""
        slid = courses.leads[:, None] * self._rule.slide  # This part of an offset does not turn.
        keys_by_turn = []
        for turn in self._orientations:
            ship = self._ship_tracks[composed(ship_orientation, turn)]
            offsets = (courses.offsets + slid) @ np.transpose(turn) - slid
            keys_by_turn.append(_keys_of(ship, self._target_tracks[turn], courses._replace(offsets=offsets)))
        return np.asarray(np.min(keys_by_turn, axis=0))

    def _patterns_of(self, ship: Track, courses: Courses) -> Iterator[Pattern]:
        """Put the ship beside the target for each course. The target stays where that phase is in its first round."""
        target = self._target
        ship_phases, ship_corners = ship.at(courses.steps + courses.leads)
        target_phases, target_corners = target.at(courses.steps)
        corners = ship_corners + courses.offsets - target_corners + target.corners[target_phases]
        placings = zip(ship_phases.tolist(), corners.tolist(), target_phases.tolist(), strict=True)
        for ship_phase, corner, target_phase in placings:
            yield target.phases[target_phase] | ship.phases[ship_phase].moved_to(corner)


def _keys_of(ship: Track, target: Track, courses: Courses) -> Array:
    """Pack each course's two shapes and the way between them into one number, whichever of them is the ship."""
    ship_phases, ship_corners = ship.at(courses.steps + courses.leads)
    target_phases, target_corners = target.at(courses.steps)
    ship_shapes = ship.shape_numbers[ship_phases]
    target_shapes = target.shape_numbers[target_phases]
    target_to_ship = (ship_corners + courses.offsets - target_corners) @ (1, 1 << AXIS_BITS)
    ship_first = (((ship_shapes << SHAPE_BITS) | target_shapes) << OFFSET_BITS) + target_to_ship
    target_first = (((target_shapes << SHAPE_BITS) | ship_shapes) << OFFSET_BITS) - target_to_ship
    return np.asarray(np.minimum(ship_first, target_first))
