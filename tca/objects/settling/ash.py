"""Proves that a pattern has settled, and says into what.

The pattern is watched for a window of some generations. Its cells fall into clusters that never come near each
other in that time. If each cluster repeats by itself, and none will ever meet another, the pattern has settled.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tca.objects.cycles.cycle import MOST_WORK, Cycle, cycle_of
from tca.objects.cycles.groups import Groups, groups_of
from tca.objects.cycles.separation import Splitter
from tca.objects.cycles.specimen import Specimen
from tca.objects.pause import Pause, carry_on
from tca.sim.arrays import Array
from tca.sim.discrete.engines.soup_runner import Envelope
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.jit.kernels import kernel

LOW, HIGH, VELOCITY = range(3)
MOST_REMEMBERED = 8192


class Cluster(NamedTuple):
    """Its places count from its first live cell, or from the corner of the block that has it."""

    cycle: Cycle
    specimens: tuple[Specimen, ...]
    period: int
    is_moving: bool
    course: bytes
    """An array's: the corners of a box that always holds it, and the velocity of that box."""

    @classmethod
    def of(cls, cycle: Cycle, splitter: Splitter) -> "Cluster":
        velocity = cycle.velocity
        lows = cycle.origins - np.outer(np.arange(cycle.length), velocity)
        highs = lows + cycle.sizes - 1
        specimens = tuple(splitter.objects_in(cycle))
        course = np.array([lows.min(axis=0), highs.max(axis=0), velocity], float)
        return cls(cycle, specimens, cycle.length, any(cycle.shift), course.tobytes())


class Ash(NamedTuple):
    clusters: Sequence[Cluster]
    anchors: Array
    """The place of each."""
    meeting: float
    """The generations, from the start of the window, before any two can meet."""
    window: int

    @property
    def is_final(self) -> bool:
        return self.meeting == math.inf

    @property
    def specimens(self) -> list[Specimen]:
        return [specimen for cluster in self.clusters for specimen in cluster.specimens]


NO_ASH = Ash((), np.zeros((0, 2), np.int64), math.inf, 0)


class Recogniser:
    """It remembers the clusters that it has seen, since soups leave the same few again and again."""

    def __init__(self, rule: CellRule, pause: Pause = carry_on, most_work: int = MOST_WORK) -> None:
        """`most_work` is the cells that it steps for one cluster."""
        self._most_work = most_work
        self.rule = rule
        self._pause = pause
        self._splitter = Splitter(rule, pause)
        self._known: dict[int, Cluster] = {}

    def groups(self, envelope: Envelope) -> Groups:
        groups = groups_of(envelope.places, envelope.states, (2 * self.rule.reach,) * self.rule.ndim)
        if not self.rule.is_uniform:  # The same cells elsewhere in their block are another cluster.
            groups.hashes[:] += envelope.places[groups.anchors] % 2 @ (1, 2)
        return groups

    def cluster(self, envelope: Envelope, groups: Groups, index: int) -> Cluster | None:
        """None if that group does not repeat within the window."""
        if not (cluster := self._known.get(key := int(groups.hashes[index]))):
            own = (groups.labels == index) & (envelope.states > 0)
            places = envelope.places[own] - (envelope.places[groups.anchors[index]] & -self.rule.stride)
            if np.ptp(places, axis=0).prod(dtype=float) > 2**24:
                return None
            shape = Pattern.listed(places, envelope.states[own])
            if not (cycle := cycle_of(shape, self.rule, envelope.window, 0, self._pause, self._most_work)):
                return None
            if len(self._known) >= MOST_REMEMBERED:
                self._known = {}
            cluster = self._known[key] = Cluster.of(cycle, self._splitter)
        return cluster if cluster.period <= envelope.window else None

    def ash(self, envelope: Envelope) -> Ash | None:
        """None unless every cluster repeats."""
        groups = self.groups(envelope)
        clusters = []
        for index, key in enumerate(groups.hashes.tolist()):
            cluster = self._known.get(key) or self.cluster(envelope, groups, index)
            if not cluster or cluster.period > envelope.window:
                return None
            clusters.append(cluster)
        anchors = envelope.places.take(groups.anchors, axis=0) & -self.rule.stride
        meeting = math.inf
        if clusters:
            _, _, periods, are_moving, courses = zip(*clusters, strict=True)
            if any(are_moving):
                table = np.frombuffer(bytearray().join(courses)).reshape(len(clusters), 3, -1)
                meeting = _first_meeting(table, anchors, np.array(periods), envelope.window, 2 * self.rule.reach)
        return Ash(clusters, anchors, meeting, envelope.window)


@kernel
def _first_meeting(courses: Array, anchors: Array, periods: Array, window: int, distance: int) -> float:
    first = math.inf
    ndim = anchors.shape[1]
    for ship in range(len(courses)):
        moves = False
        for axis in range(ndim):
            moves |= courses[ship, VELOCITY, axis] != 0
        for other in range(len(courses) if moves else 0):
            start = float(window)
            end = math.inf
            keeps_pace = True
            for axis in range(ndim):
                apart = anchors[other, axis] - anchors[ship, axis]
                # The ship is in range along this axis while it has gained between `least` and `most` on the other.
                least = apart + courses[other, LOW, axis] - courses[ship, HIGH, axis] - distance - 1e-6
                most = apart + courses[other, HIGH, axis] - courses[ship, LOW, axis] + distance + 1e-6
                gain = courses[ship, VELOCITY, axis] - courses[other, VELOCITY, axis]
                if gain != 0:
                    start, end = max(start, min(least / gain, most / gain)), min(end, max(least / gain, most / gain))
                    keeps_pace = False
                elif not least <= 0 <= most:
                    end = -math.inf
            together = periods[ship] * periods[other] // math.gcd(periods[ship], periods[other])
            if start <= end and not (keeps_pace and together <= window):  # Then the window has shown all they do.
                first = min(first, start)
    return first
