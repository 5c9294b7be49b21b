"""Splits a periodic pattern into objects. Parts are one object if they touch, or change each other's future.

Each part is run alone beside the whole. Those that turn out to be one object are joined, until none are.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tca.objects.cycles.cycle import Cycle, cycle_of
from tca.objects.cycles.groups import groups_of
from tca.objects.cycles.specimen import Specimen
from tca.objects.pause import Pause
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.builders import grouped
from tca.sim.discrete.rule import CellRule

MOST_REMEMBERED, LARGEST_REMEMBERED = 8192, 256
"""Parts, and the live cells of one."""
MOST_PAIRS = 2**20
"""Of cells that are compared at a time."""


class Labelled(NamedTuple):
    """Live cells, each with the number of the part that it belongs to."""

    places: Array
    states: Array
    labels: Array

    def parts(self) -> list["Labelled"]:
        order = self.labels.argsort(kind="stable")
        places, states, labels = self.places[order], self.states[order], self.labels[order]
        ends = [0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]
        return [Labelled(places[a:b], states[a:b], labels[a:b]) for a, b in pairwise(ends)]

    def key(self, stride: int = 1) -> bytes:
        """The same for the same cells, some strides away. It is empty if they are too many to remember."""
        is_small = len(self.states) <= LARGEST_REMEMBERED
        return (self.places - (self.places[0] & -stride)).tobytes() + self.states.tobytes() if is_small else b""


class Splitter:
    """It remembers the parts that it has seen. All its cycles must begin at the same step of the rule's own."""

    def __init__(self, rule: CellRule, pause: Pause) -> None:
        self._rule = rule
        self._pause = pause
        self._specimens: dict[bytes, Specimen] = {}
        self._followers: dict[tuple[bytes, int], tuple[Array, Array]] = {}

    def objects_in(self, cycle: Cycle) -> list[Specimen]:
        return [specimen for _, specimen in self.parts_of(cycle)]

    def parts_of(self, cycle: Cycle) -> list[tuple[Labelled, Specimen]]:
        """The cells of each object, in the first phase."""
        places, states = cycle.first.places, cycle.first.states
        labels = self._touching(places, states)
        while labels.any() and (joined := self._joined(cycle, labels)).max() < labels.max():
            labels = joined
        whole = Labelled(places, states, labels)
        if not labels.any():
            return [(whole, Specimen.of(cycle))]
        return [(part, self._specimen(part, cycle)) for part in whole.parts()]

    def _touching(self, places: Array, states: Array) -> Array:
        """A number for each cell, from 0, which is the same for cells that touch."""
        if self._rule.is_hexagonal:
            places = np.column_stack([places[:, 0] - places[:, 1], places])
        return groups_of(places, states, (self._rule.reach,) * places.shape[1]).labels

    def _joined(self, cycle: Cycle, first_labels: Array) -> Array:
        """The labels of the first phase, numbered afresh after one turn of the cycle."""
        cells = Labelled(cycle.first.places, cycle.first.states, first_labels)
        owners = np.arange(first_labels.max() + 1)
        for step, whole in enumerate(cycle.later_phases()):
            places = whole.places
            states = whole.states
            while True:
                self._pause()
                apart = self._following(cells._replace(labels=owners[cells.labels]), cycle.generation + step)
                if np.array_equal(apart.places, places) and np.array_equal(apart.states, states):
                    break
                _join(owners, *self._interfering(cells, apart, whole))
            cells = apart
            _join(owners, cells.labels, self._touching(places, states))
            if not owners.any():
                return np.zeros_like(first_labels)
        # These are the same cells as at first, and the parts that they then belonged to may be others.
        _join(owners, np.concatenate([cells.labels, first_labels]), np.tile(np.arange(len(first_labels)), 2))
        return np.asarray(np.unique(owners, return_inverse=True)[1][first_labels])

    def _following(self, cells: Labelled, generation: int) -> Labelled:
        """What each part becomes by itself, in reading order."""
        parts = cells.parts()
        places, states = zip(*(self._follower(part, generation) for part in parts), strict=True)
        labels = np.repeat([part.labels[0] for part in parts], list(map(len, states)))
        together = np.concatenate(places)
        order = np.lexsort(together.T)
        return Labelled(together[order], np.concatenate(states)[order], labels[order])

    def _follower(self, part: Labelled, generation: int) -> tuple[Array, Array]:
        key = part.key(self._rule.stride), generation % self._rule.cycle
        corner = part.places[0] & -self._rule.stride
        if not (known := self._followers.get(key)):
            shape = self._rule.following(Pattern.listed(part.places - corner, part.states), generation)
            known = shape.places, shape.states
            if key[0] and len(self._followers) < MOST_REMEMBERED:
                self._followers[key] = known
        return known[0] + corner, known[1]

    def _interfering(self, before: Labelled, apart: Labelled, whole: Pattern) -> tuple[Array, Array]:
        """The labels round each cell that the parts get wrong by themselves, and the number of that cell."""
        listed = np.concatenate([np.column_stack(each[:2]) for each in (apart, (whole.places, whole.states))])
        cells, kinds = grouped(listed)
        surplus = np.bincount(kinds, np.where(np.arange(len(listed)) < len(apart.states), 1, -1))
        wrong = cells[surplus != 0, :-1][: 1 + MOST_PAIRS // len(before.states)]
        is_near = (np.abs(wrong[:, None] - before.places) <= self._rule.reach).all(axis=2)
        numbers, near = np.nonzero(is_near)
        return before.labels[near], numbers

    def _specimen(self, part: Labelled, whole: Cycle) -> Specimen:
        if not (specimen := self._specimens.get(key := part.key(self._rule.stride))):
            shape = Pattern.listed(part.places, part.states)
            cycle = cycle_of(shape, self._rule, whole.length, whole.generation, self._pause)
            assert cycle
            specimen = Specimen.of(cycle)
            if key and len(self._specimens) < MOST_REMEMBERED:
                self._specimens[key] = specimen
        return specimen


def _join(owners: Array, labels: Array, groups: Array) -> None:
    """Give one owner to all the labels that share a group. A part's owner is the least label in it."""
    while True:
        least = np.full(np.max(groups) + 1, len(owners))
        np.minimum.at(least, groups, own := owners[labels])
        if (least[groups] == own).all():
            return
        np.minimum.at(owners, own, least[groups])
        while (owners[owners] != owners).any():
            owners[:] = owners[owners]
