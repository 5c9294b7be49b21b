"""Splits a periodic pattern into objects. Parts are one object if they ever touch, or change each other's future.

The method is to guess small, and to merge when the guess proves wrong:

1. The first phase is cut into parts, which are its groups of touching cells. Each cell has its part's label.
2. Each part is stepped alone, and the results together are compared with the next phase of the whole. Wherever they
   differ, the parts round that cell affect each other. They are merged, and the step is tried again.
3. Parts that touch in the new phase are merged too, and the labels are carried on to the next step.
4. After a whole cycle the cells are as they began, but a part may have turned into another. Those two are merged.

A merge can spoil steps that were checked before it, so the cycle is repeated until it merges nothing.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tca.objects.cycles.cycle import Cycle, find_cycle
from tca.objects.cycles.groups import groups_of
from tca.objects.cycles.specimen import Specimen
from tca.objects.pause import Pause
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.pattern.builders import unique_rows
from tca.sim.discrete.rule import CellRule

MAX_CACHED_PARTS = 8192
"""The most parts in each of a splitter's caches."""
MAX_CACHED_POPULATION = 256
"""The most live cells that a part may have and be cached. Larger ones seldom come up twice."""
MAX_PAIRS = 2**20
"""The most pairs of cells whose distances are worked out at once. It bounds the memory that is used."""


class LabelledCells(NamedTuple):
    """Live cells, each with the number of the part that it belongs to."""

    places: Array
    states: Array
    labels: Array

    def parts(self) -> list["LabelledCells"]:
        """Split the cells by their labels. Within each part, they keep their order."""
        order = self.labels.argsort(kind="stable")
        places = self.places[order]
        states = self.states[order]
        labels = self.labels[order]
        label_changes = np.flatnonzero(np.diff(labels)) + 1
        spans = pairwise([0, *label_changes.tolist(), len(labels)])
        return [LabelledCells(places[start:end], states[start:end], labels[start:end]) for start, end in spans]

    def block_corner(self, stride: int) -> Array:
        """Return the place of the first cell, rounded down to a multiple of `stride`, which is a power of two.

        A rule's stride is the shortest move that leaves a pattern running the same. It is 2 under a rule of 2x2 blocks
        or of triangles, and otherwise 1.
        """
        corner: Array = self.places[0] & -stride
        return corner

    def key(self, stride: int = 1) -> bytes:
        """Return a key for caches, which is equal for equal cells that are any whole number of strides apart.

        The key is empty if there are too many cells to be worth caching.
        """
        if len(self.states) > MAX_CACHED_POPULATION:
            return b""
        return bytes((self.places - self.block_corner(stride)).tobytes() + self.states.tobytes())


class _MergedParts:
    """A record of which parts have been found to be one object: a union-find forest that works on whole arrays."""

    def __init__(self, part_count: int) -> None:
        self.leaders = np.arange(part_count)
        """The least label in the object that each part belongs to."""

    @property
    def is_one_object(self) -> bool:
        return not self.leaders.any()

    def merge(self, labels: Array, groups: Array) -> None:
        """Merge the parts `labels[i]` and `labels[j]` wherever `groups[i] == groups[j]`."""
        while True:
            leaders = self.leaders[labels]
            least_in_group = np.full(np.max(groups) + 1, len(self.leaders))
            np.minimum.at(least_in_group, groups, leaders)
            new_leaders = least_in_group[groups]
            if (new_leaders == leaders).all():
                return
            np.minimum.at(self.leaders, leaders, new_leaders)
            # A part whose leader has just got a leader of its own follows that one.
            while (self.leaders[self.leaders] != self.leaders).any():
                self.leaders = self.leaders[self.leaders]

    def relabel(self, labels: Array) -> Array:
        """Replace the labels of parts by those of their objects, which are numbered from 0 with no gaps."""
        _, object_numbers = np.unique(self.leaders, return_inverse=True)
        return np.asarray(object_numbers[labels])


class Splitter:
    """A splitter of cycles into objects under one rule, which caches the parts that it has seen.

    Because of those caches, all the cycles that it is given must begin at the same step of the rule's own cycle.
    """

    def __init__(self, rule: CellRule, pause: Pause) -> None:
        self._rule = rule
        self._pause = pause
        self._specimens: dict[bytes, Specimen] = {}
        """The kind of object that a part is, by the part's key."""
        self._successors: dict[tuple[bytes, int], tuple[Array, Array]] = {}
        """The places and states that a part has after one step, by its key and the step of the rule's cycle."""

    def objects_in(self, cycle: Cycle) -> list[Specimen]:
        return [specimen for _, specimen in self.parts_of(cycle)]

    def parts_of(self, cycle: Cycle) -> list[tuple[LabelledCells, Specimen]]:
        """Split a cycle into objects, and return the cells of each in the first phase, with its kind."""
        places = cycle.first.places
        states = cycle.first.states
        labels = self._label_touching(places, states)
        while labels.any():  # The labels count from 0, so this means that there are several parts.
            merged_labels = self._merge_over_cycle(cycle, labels)
            if merged_labels.max() == labels.max():
                break
            labels = merged_labels
        whole = LabelledCells(places, states, labels)
        if not labels.any():
            return [(whole, Specimen.of(cycle))]
        return [(part, self._specimen_of(part, cycle)) for part in whole.parts()]

    def _label_touching(self, places: Array, states: Array) -> Array:
        """Give each cell a number from 0, which is the same for cells that are in each other's neighbourhood."""
        if self._rule.is_hexagonal:  # A hexagon has a third axis, along which the distance is limited too.
            places = np.column_stack([places[:, 0] - places[:, 1], places])
        return groups_of(places, states, (self._rule.reach,) * places.shape[1]).labels

    def _merge_over_cycle(self, cycle: Cycle, first_labels: Array) -> Array:
        """Follow the parts once round the cycle, merging those that interact. Return the first phase's new labels."""
        cells = LabelledCells(cycle.first.places, cycle.first.states, first_labels)
        merged = _MergedParts(first_labels.max() + 1)
        for step, next_phase in enumerate(cycle.later_phases()):
            cells = self._step_and_merge(cells, next_phase, cycle.generation + step, merged)
            merged.merge(cells.labels, self._label_touching(cells.places, cells.states))
            if merged.is_one_object:
                return np.zeros_like(first_labels)
        # These are the same cells as at first, in the same order. Merge each one's old part with its new part.
        cell_numbers = np.arange(len(first_labels))
        merged.merge(np.concatenate([cells.labels, first_labels]), np.tile(cell_numbers, 2))
        return merged.relabel(first_labels)

    def _step_and_merge(
        self, cells: LabelledCells, next_phase: Pattern, generation: int, merged: _MergedParts
    ) -> LabelledCells:
        """Merge parts until stepping each alone gives `next_phase`, and return that phase with its labels."""
        next_places = next_phase.places
        next_states = next_phase.states
        while True:
            self._pause()
            stepped = self._step_parts_alone(cells._replace(labels=merged.leaders[cells.labels]), generation)
            if np.array_equal(stepped.places, next_places) and np.array_equal(stepped.states, next_states):
                return stepped
            merged.merge(*self._parts_round_errors(cells, stepped, next_phase))

    def _step_parts_alone(self, cells: LabelledCells, generation: int) -> LabelledCells:
        """Step each part as if the others were not there, and return all the new cells in reading order."""
        parts = cells.parts()
        places_by_part, states_by_part = zip(*[self._step_part(part, generation) for part in parts], strict=True)
        places = np.concatenate(places_by_part)
        states = np.concatenate(states_by_part)
        labels = np.repeat([part.labels[0] for part in parts], list(map(len, states_by_part)))
        order = np.lexsort(places.T)
        return LabelledCells(places[order], states[order], labels[order])

    def _step_part(self, part: LabelledCells, generation: int) -> tuple[Array, Array]:
        """Return the places and the states of the cells that one part becomes by itself."""
        part_key = part.key(self._rule.stride)
        cache_key = (part_key, generation % self._rule.steps_in_cycle)
        corner = part.block_corner(self._rule.stride)
        successor = self._successors.get(cache_key)
        if not successor:
            shape = self._rule.step_pattern(Pattern.from_places(part.places - corner, part.states), generation)
            successor = (shape.places, shape.states)
            if part_key and len(self._successors) < MAX_CACHED_PARTS:
                self._successors[cache_key] = successor
        places, states = successor
        return places + corner, states

    def _parts_round_errors(
        self, before: LabelledCells, stepped: LabelledCells, correct: Pattern
    ) -> tuple[Array, Array]:
        """Find the cells at which `stepped` differs from `correct`, and the parts of `before` in reach of each.

        Return the labels of those parts, and for each label the number of the wrong cell that it is near.
        """
        stepped_rows = np.column_stack([stepped.places, stepped.states])
        correct_rows = np.column_stack([correct.places, correct.states])
        all_rows = np.concatenate([stepped_rows, correct_rows])
        distinct_rows, row_numbers = unique_rows(all_rows)
        # A cell is right if it is in each list once, so that its counts cancel.
        signs = np.where(np.arange(len(all_rows)) < len(stepped_rows), 1, -1)
        is_wrong = np.bincount(row_numbers, signs) != 0
        wrong_places = distinct_rows[is_wrong, :-1]
        wrong_places = wrong_places[: 1 + MAX_PAIRS // len(before.states)]  # The rest are found on the next try.
        is_near = (np.abs(wrong_places[:, None] - before.places) <= self._rule.reach).all(axis=2)
        wrong_cell_numbers, near_cells = np.nonzero(is_near)
        return before.labels[near_cells], wrong_cell_numbers

    def _specimen_of(self, part: LabelledCells, whole: Cycle) -> Specimen:
        key = part.key(self._rule.stride)
        specimen = self._specimens.get(key)
        if not specimen:
            shape = Pattern.from_places(part.places, part.states)
            cycle = find_cycle(shape, self._rule, whole.length, whole.generation, self._pause)
            assert cycle  # The part has just been seen to repeat by itself.
            specimen = Specimen.of(cycle)
            if key and len(self._specimens) < MAX_CACHED_PARTS:
                self._specimens[key] = specimen
        return specimen
