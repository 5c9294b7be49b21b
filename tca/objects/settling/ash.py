"""Proves that a pattern has settled, and says into what. The package's docstring explains the proof.

A *window* is the run of generations for which a pattern was watched, and its *envelope* is every cell that was alive in
that time. The envelope falls into *groups* that are too far apart to have affected each other. A group that repeats by
itself is a `Cluster`, and its *course* is a moving box that always holds it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tca.objects.cycles.cycle import MAX_CELLS_STEPPED, Cycle, find_cycle
from tca.objects.cycles.groups import Groups, groups_of
from tca.objects.cycles.separation import Splitter
from tca.objects.cycles.specimen import Specimen
from tca.objects.pause import Pause, never_stop
from tca.sim.arrays import Array
from tca.sim.discrete.engines.soup_runner import Envelope
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule
from tca.sim.jit.kernels import kernel

LOW, HIGH, VELOCITY = range(3)
"""The rows of a course: the first and last cells of its box at the start, and the box's cells per generation."""
COURSE_ROWS = 3
MAX_REMEMBERED_CLUSTERS = 8192
"""A `Recogniser` forgets all its clusters when it has so many, to bound its memory."""
MAX_CLUSTER_VOLUME = 2**24
"""A cluster whose box has more cells than this is not run, and is taken not to repeat."""
ROUNDING_MARGIN = 1e-6
"""A distance, in cells, that is added to the range of a meeting, so that rounding cannot hide one."""


class Cluster(NamedTuple):
    """Some cells that repeat by themselves, and that may be several objects lying close together.

    Its places count from its first live cell or, under a rule that works in blocks, from the corner of that block.
    """

    cycle: Cycle
    specimens: tuple[Specimen, ...]
    """The objects that it is made of."""
    period: int
    """The `length` of its cycle, which may be a multiple of the period of its cells."""
    is_moving: bool
    course: bytes
    """A moving box that always holds the cluster, as the bytes of an array of floats, indexed [row, axis].

    Joining bytes is the quickest way to make one table from the courses of many clusters.
    """

    @classmethod
    def of(cls, cycle: Cycle, splitter: Splitter) -> "Cluster":
        velocity = cycle.velocity
        # Take the steady motion out of each phase's box. What is left is how far the cluster strays from its course.
        lows = cycle.origins - np.outer(np.arange(cycle.length), velocity)
        highs = lows + cycle.sizes - 1
        course = np.array([lows.min(axis=0), highs.max(axis=0), velocity], float)
        specimens = tuple(splitter.objects_in(cycle))
        return cls(cycle, specimens, cycle.length, any(cycle.shift), course.tobytes())


class Ash(NamedTuple):
    """A pattern that consists of clusters that each repeat. It has settled if it `is_final`."""

    clusters: Sequence[Cluster]
    anchors: Array
    """The place of each cluster at the start of the window."""
    generations_until_meeting: float
    """The generations, from the start of the window, before any two clusters can meet. It is infinite if none will."""
    window: int
    """The generations for which the pattern was watched."""

    @property
    def is_final(self) -> bool:
        """Whether no two clusters will ever meet."""
        return self.generations_until_meeting == math.inf

    @property
    def specimens(self) -> list[Specimen]:
        """The objects of all the clusters."""
        return [specimen for cluster in self.clusters for specimen in cluster.specimens]


NO_ASH = Ash((), np.zeros((0, 2), np.int64), math.inf, 0)
"""What a pattern leaves when it dies out."""


class Recogniser:
    """Turns envelopes into ash under one rule.

    It remembers the clusters that it has seen, since soups leave the same few again and again.
    """

    def __init__(self, rule: CellRule, pause: Pause = never_stop, max_cells_stepped: int = MAX_CELLS_STEPPED) -> None:
        """Start with no clusters known. `max_cells_stepped` limits the work of seeing whether one repeats."""
        self.rule = rule
        self._pause = pause
        self._max_work = max_cells_stepped
        self._splitter = Splitter(rule, pause)
        self._clusters_by_hash: dict[int, Cluster] = {}

    def find_groups(self, envelope: Envelope) -> Groups:
        """Sort the cells of an envelope into groups that are too far apart to have affected each other."""
        groups = groups_of(envelope.places, envelope.states, (2 * self.rule.reach,) * self.rule.ndim)
        if not self.rule.is_uniform:
            # The same cells at another of the four places in their 2x2 block are another cluster.
            place_in_block = (envelope.places[groups.anchors] % 2) @ (1, 2)
            groups.hashes[:] += place_in_block
        return groups

    def recognise_cluster(self, envelope: Envelope, groups: Groups, index: int) -> Cluster | None:
        """Return one of the groups as a cluster, or None if it does not repeat within the window."""
        group_hash = int(groups.hashes[index])
        cluster = self._clusters_by_hash.get(group_hash)
        if cluster is None:
            cluster = self._run_alone(envelope, groups, index)
            if cluster is None:
                return None
            if len(self._clusters_by_hash) >= MAX_REMEMBERED_CLUSTERS:
                self._clusters_by_hash = {}
            self._clusters_by_hash[group_hash] = cluster
        return cluster if cluster.period <= envelope.window else None

    def _run_alone(self, envelope: Envelope, groups: Groups, index: int) -> Cluster | None:
        is_in_cluster = (groups.labels == index) & (envelope.states > 0)
        anchor = self._block_corners(envelope.places[groups.anchors[index]])
        places = envelope.places[is_in_cluster] - anchor
        if np.ptp(places, axis=0).prod(dtype=float) > MAX_CLUSTER_VOLUME:
            return None
        shape = Pattern.from_places(places, envelope.states[is_in_cluster])
        cycle = find_cycle(shape, self.rule, envelope.window, 0, self._pause, self._max_work)
        return Cluster.of(cycle, self._splitter) if cycle else None

    def _block_corners(self, places: Array) -> Array:
        """Round places down to multiples of the rule's stride, which is 1 or 2."""
        return places & -self.rule.stride

    def find_ash(self, envelope: Envelope) -> Ash | None:
        """Return the clusters of an envelope and when they may first meet, or None unless every one of them repeats."""
        groups = self.find_groups(envelope)
        clusters = []
        for index, group_hash in enumerate(groups.hashes.tolist()):
            # Nearly every cluster is known already, and looking it up here saves a census many calls.
            cluster = self._clusters_by_hash.get(group_hash) or self.recognise_cluster(envelope, groups, index)
            if cluster is None or cluster.period > envelope.window:
                return None
            clusters.append(cluster)
        anchors = self._block_corners(envelope.places.take(groups.anchors, axis=0))
        return Ash(clusters, anchors, self._time_to_meet(clusters, anchors, envelope.window), envelope.window)

    def _time_to_meet(self, clusters: list[Cluster], anchors: Array, window: int) -> float:
        if not clusters:
            return math.inf
        # This relies on the order of the fields of `Cluster`.
        _cycles, _specimens, periods, are_moving, courses = zip(*clusters, strict=True)
        if not any(are_moving):
            return math.inf
        course_table = np.frombuffer(bytearray().join(courses)).reshape(len(clusters), COURSE_ROWS, -1)
        return _first_meeting(course_table, anchors, np.array(periods), window, 2 * self.rule.reach)


@kernel
def _first_meeting(courses: Array, anchors: Array, periods: Array, window: int, distance: int) -> float:
    """Return the first generation, from the end of the window on, at which two courses come within `distance`."""
    first_meeting = math.inf
    ndim = anchors.shape[1]
    for ship in range(len(courses)):
        is_moving = False
        for axis in range(ndim):
            is_moving |= courses[ship, VELOCITY, axis] != 0
        if not is_moving:
            continue
        for other in range(len(courses)):
            # Two boxes are in range when they are so along every axis. Each axis narrows this span of generations.
            start = float(window)
            end = math.inf
            keeps_pace = True
            for axis in range(ndim):
                # The ship is in range along this axis while what it has gained on the other is between these two.
                apart = anchors[other, axis] - anchors[ship, axis]
                min_gain = apart + courses[other, LOW, axis] - courses[ship, HIGH, axis] - distance - ROUNDING_MARGIN
                max_gain = apart + courses[other, HIGH, axis] - courses[ship, LOW, axis] + distance + ROUNDING_MARGIN
                speed = courses[ship, VELOCITY, axis] - courses[other, VELOCITY, axis]
                if speed != 0:
                    keeps_pace = False
                    start = max(start, min(min_gain / speed, max_gain / speed))
                    end = min(end, max(min_gain / speed, max_gain / speed))
                elif not min_gain <= 0 <= max_gain:
                    end = -math.inf
            # If they keep pace and have come round together, the window has shown all that they do. That also covers a
            # ship and itself.
            joint_period = periods[ship] * periods[other] // math.gcd(periods[ship], periods[other])
            is_proved_safe = keeps_pace and joint_period <= window
            if start <= end and not is_proved_safe:
                first_meeting = min(first_meeting, start)
    return first_meeting
