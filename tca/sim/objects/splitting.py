"""Splits a periodic pattern into objects. Parts are one object if they touch, or change each other's future."""

from itertools import pairwise

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.rule import CellRule
from tca.sim.objects.grouping import groups_of
from tca.sim.objects.shapes import Cycle, Pause, Shape
from tca.sim.objects.specimen import Specimen

MOST_REMEMBERED, LARGEST_REMEMBERED = 8192, 1024
"""Parts, and the cells of one through all its phases."""


class Splitter:
    """It remembers the parts that have run alone. All its cycles must begin at the same step of the rule's own."""

    def __init__(self, rule: CellRule, pause: Pause) -> None:
        self._rule, self._pause = rule, pause
        self._known: dict[bytes, Specimen] = {}

    def objects_in(self, cycle: Cycle) -> list[Specimen]:
        rule, length = self._rule, len(cycle.phases)
        phases = [cycle.at(step) for step in range(length + 1)]
        listed = [phase.places for phase in phases]
        steps = np.repeat(np.arange(length + 1), list(map(len, listed)))
        cells = np.column_stack([np.concatenate(listed), steps])
        states = np.concatenate([phase.cells[phase.cells > 0] for phase in phases])
        labels = self._touching(cells, states)
        first, last = labels[: len(listed[0])], labels[-len(listed[0]) :]  # The same cells, one turn apart.
        while (differs := np.flatnonzero(first != last)).size:
            labels[labels == last[differs[0]]] = first[differs[0]]
        while True:
            order = labels.argsort(kind="stable")
            parts = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
            found = [self._alone(cells[part], states[part], cycle) for part in parts]
            if not (differences := [each for each in found if not isinstance(each, Specimen)]):
                return [each for each in found if isinstance(each, Specimen)]
            for place in differences:
                self._pause()
                joined = labels[(steps == place[-1]) & (np.abs(cells - place).max(axis=1) <= rule.reach)]
                labels[np.isin(labels, joined)] = joined[0]

    def _touching(self, cells: Array, states: Array) -> Array:
        """With time as one more axis, a cell touches its neighbours and the cells that it came from."""
        reaches = (self._rule.reach,) * self._rule.ndim
        if self._rule.is_hexagonal:
            cells, reaches = np.column_stack([cells[:, 0] - cells[:, 1], cells]), (*reaches, self._rule.reach)
        return groups_of(cells, states, (*reaches, 1)).labels

    def _alone(self, cells: Array, states: Array, whole: Cycle) -> Specimen | Array:
        """If the part runs differently without the rest, this gives the place and the step at which it does."""
        key = (cells - cells[0]).tobytes() + states.tobytes() if len(states) <= LARGEST_REMEMBERED else b""
        if key in self._known:
            return self._known[key]
        starts = np.flatnonzero(np.diff(cells[:, -1])) + 1
        phases = list(map(Shape.listed, np.split(cells[:, :-1], starts), np.split(states, starts)))
        for step, (phase, wanted) in enumerate(pairwise(phases)):
            self._pause()
            following = phase.following(self._rule, whole.generation + step)
            if following.offset_from(wanted) != (0,) * self._rule.ndim:
                box = following.region | wanted.region
                return np.append(np.argwhere(following.within(box) != wanted.within(box))[0, ::-1] + box.origin, step)
        specimen = Specimen.of(Cycle(phases[:-1], whole.shift, whole.generation), self._rule)
        if key and len(self._known) < MOST_REMEMBERED:
            self._known[key] = specimen
        return specimen
